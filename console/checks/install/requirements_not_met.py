from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace
from console.analysis.phases import describe_phase, failed_for
from console.analysis.wording import because, excerpt, lines
from console.checks.causes import CATALOG_OPERATOR_DOWN, PLAN_FAULTS, of_group
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.csv import Csv, RequirementStatus
from console.model.facts import Facts
from console.model.kinds import Key, short_kind
from console.model.text import listing
from console.state.view import View

_MET = ("Present", "DeploymentFound")
_MOST_RULES = 3


@check(
    codes.REQUIREMENTS_NOT_MET,
    title="A CSV is waiting for something that it requires",
    meaning="OLM starts an operator only when its CRDs, APIs, service accounts and their permissions exist, and the "
    "cluster is new enough. What comes with the operator's own bundle is created once, by its plan: if it is "
    "deleted later, nothing brings it back.",
    not_when="Its plan is still creating these things, as at the start of every install.",
    fix="Install what it needs from elsewhere. If what is missing is its own, reinstall it (dance). If its plan "
    "failed, fix that.",
    needs=(kinds.CSV,),
    scope=NAMESPACES,
)
def requirements_not_met(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for csv in namespace.csvs.values():
        unmet = [requirement for requirement in csv.requirements if requirement.status not in _MET]
        if not failed_for(csv, "RequirementsNotMet") and not (unmet and failed_for(csv, "")):
            continue
        foreign = [requirement for requirement in unmet if not _comes_with_bundle(csv, requirement)]
        claim = namespace.claims.get(csv.name)
        needs = listing(dict.fromkeys(map(_named, foreign or unmet)), most=3)
        yield Symptom(
            csv.ref,
            f"{csv.name} is {csv.phase} because it lacks {needs or 'something that OLM does not list'}.",
            evidence=lines(
                *(line for requirement in (*foreign, *unmet) for line in _described(view, csv, requirement)),
                describe_phase(csv),
            ),
            related=(claim.ref,) if claim else (),
            facts=Facts(subscription=claim.key if claim else None, csv=csv.key, missing=tuple(_missing(csv, unmet))),
            remedies=("dance",) if claim and unmet and not foreign else (),
            advice=f"Its bundle does not bring {needs}, so a reinstall will not help." if foreign else "",
            original=csv.message,
            badge=f"{len(unmet)} unmet" if unmet else "unmet",
            since=csv.phase_since or csv.meta.created,
            grace=_grace(view, namespace, csv, only_its_own=not foreign),
            causes=(
                Cause(csv.key, (*PLAN_FAULTS, codes.REPLACES_CYCLE), related=True),
                of_group(csv.key),
                *(
                    Cause(Key(kinds.API_SERVICE, "", requirement.name), (codes.APISERVICE_UNAVAILABLE,))
                    for requirement in foreign
                ),
                *((CATALOG_OPERATOR_DOWN,) if namespace.is_being_installed(csv.name) else ()),
            ),
        )


def _missing(csv: Csv, unmet: list[RequirementStatus]) -> Iterator[Key]:
    for requirement in unmet:
        if requirement.status == "NotPresent":
            namespace = csv.namespace if requirement.kind == kinds.SERVICE_ACCOUNT else ""
            yield Key(requirement.kind, namespace, requirement.name)


def _grace(view: View, namespace: OperatorNamespace, csv: Csv, *, only_its_own: bool) -> float:
    if csv.phase == "Failed" or any(attempt.phase == "Succeeded" for attempt in csv.past):
        return timeouts.when_watching(view, timeouts.REACTION)
    if namespace.is_being_installed(csv.name):
        return timeouts.START
    planned = namespace.newest_plan(csv.name)
    if only_its_own and (planned or csv.name in namespace.claims):
        return timeouts.STEP  # The CSV learns a moment late of what its plan created.
    if planned:
        return timeouts.when_watching(view, timeouts.REACTION)
    return timeouts.when_dated(view, csv.phase_since or csv.meta.created, timeouts.STEP)


def _comes_with_bundle(csv: Csv, requirement: RequirementStatus) -> bool:
    return requirement.kind == kinds.SERVICE_ACCOUNT or requirement.name in (*csv.owned_crds, *csv.api_services)


def _named(requirement: RequirementStatus) -> str:
    if "minKubeVersion" in requirement.message:
        return "a newer Kubernetes"
    what = f"{short_kind(requirement.kind)} {requirement.name}"
    if requirement.unsatisfied:
        return f"permissions for {what}"
    return f"the new version of {what}" if "installed alongside" in requirement.message else what


def _described(view: View, csv: Csv, requirement: RequirementStatus) -> Iterator[str]:
    key = Key(requirement.kind, csv.namespace, requirement.name)
    if key.kind == kinds.SERVICE_ACCOUNT and requirement.status == "NotPresent" and view.find(key):
        # OLM does not write the list again while the phase stays the same.
        yield f"OLM lists ServiceAccount {key.name} as NotPresent, but it exists now."
        return
    yield f"{short_kind(requirement.kind)} {requirement.name} is {requirement.status}{because(requirement.message)}"
    yield from (f"Not granted: {excerpt(rule)}" for rule in requirement.unsatisfied[:_MOST_RULES])
    if (more := len(requirement.unsatisfied) - _MOST_RULES) > 0:
        yield f"Not granted: {more} more."
