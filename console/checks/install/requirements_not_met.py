from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace, csvs
from console.analysis.phases import failed_for, standing
from console.analysis.wording import because, excerpt, lines
from console.checks.causes import CATALOG_OPERATOR_DOWN, PLAN_FAULTS, of_group
from console.checks.check import Cause, Symptom, check
from console.model import kinds
from console.model.csv import Csv, Requirement
from console.model.kinds import Key, short_kind
from console.model.text import listing
from console.state.view import View

_MET = ("Present", "DeploymentFound")
_MOST_RULES = 3


@check(
    "requirements-not-met",
    title="A CSV is waiting for something that it requires",
    meaning="OLM starts an operator only when its CRDs, APIs, service accounts and their rights exist, and the "
    "cluster is new enough. What comes with the operator's own bundle is created once, by its plan: if it is "
    "deleted later, nothing brings it back.",
    not_when="Its plan is still creating these things, as at the start of every install.",
    cure="Install what it needs from elsewhere. If what is missing is its own, reinstall it (dance). If its plan "
    "failed, cure that.",
    needs=(kinds.CSV,),
)
def requirements_not_met(view: View) -> Iterator[Symptom]:
    for home, csv in csvs(view):
        unmet = [each for each in csv.requirements if each.status not in _MET]
        if not failed_for(csv, "RequirementsNotMet") and not (unmet and failed_for(csv, "")):
            continue
        foreign = [each for each in unmet if not _comes_with_bundle(csv, each)]
        claim = home.claims.get(csv.name)
        needs = listing(dict.fromkeys(map(_named, foreign or unmet)), most=3)
        yield Symptom(
            csv.ref,
            f"{csv.name} is {csv.phase} because it lacks {needs or 'something that OLM does not list'}.",
            evidence=lines(
                *(line for each in (*foreign, *unmet) for line in _described(view, csv, each)), standing(csv)
            ),
            related=(claim.ref,) if claim else (),
            remedies=("dance",) if claim and unmet and not foreign else (),
            advice=f"Its bundle does not bring {needs}, so a reinstall will not help." if foreign else "",
            original=csv.message,
            badge=f"{len(unmet)} unmet" if unmet else "unmet",
            since=csv.phase_since or csv.meta.created,
            grace=_grace(view, home, csv, only_its_own=not foreign),
            causes=(
                Cause(csv.key, (*PLAN_FAULTS, "replaces-cycle"), related=True),
                of_group(csv.key),
                *(Cause(Key(kinds.API_SERVICE, "", each.name), ("apiservice-unavailable",)) for each in foreign),
                *((CATALOG_OPERATOR_DOWN,) if home.is_being_installed(csv.name) else ()),
            ),
        )


def _grace(view: View, home: OperatorNamespace, csv: Csv, *, only_its_own: bool) -> float:
    if csv.phase == "Failed" or any(each.phase == "Succeeded" for each in csv.past):
        return timeouts.when_watching(view, timeouts.REACTION)
    if home.is_being_installed(csv.name):
        return timeouts.START
    planned = csv.name in home.plans_by_csv
    if only_its_own and (planned or csv.name in home.claims):
        return timeouts.STEP  # The CSV learns a moment late of what its plan created.
    if planned:
        return timeouts.when_watching(view, timeouts.REACTION)
    return timeouts.when_dated(view, csv.phase_since or csv.meta.created, timeouts.STEP)


def _comes_with_bundle(csv: Csv, requirement: Requirement) -> bool:
    return requirement.kind == kinds.SERVICE_ACCOUNT or requirement.name in (*csv.owned_crds, *csv.api_services)


def _named(requirement: Requirement) -> str:
    if "minKubeVersion" in requirement.message:
        return "a newer Kubernetes"
    what = f"{short_kind(requirement.kind)} {requirement.name}"
    if requirement.unsatisfied:
        return f"rights for {what}"
    return f"the new version of {what}" if "installed alongside" in requirement.message else what


def _described(view: View, csv: Csv, requirement: Requirement) -> Iterator[str]:
    key = Key(requirement.kind, csv.namespace, requirement.name)
    if key.kind == kinds.SERVICE_ACCOUNT and requirement.status == "NotPresent" and view.find(key):
        # OLM does not write the list again while the phase stays the same.
        yield f"OLM lists ServiceAccount {key.name} as NotPresent, but it exists now."
        return
    yield f"{short_kind(requirement.kind)} {requirement.name} is {requirement.status}{because(requirement.message)}"
    yield from (f"Not granted: {excerpt(rule)}" for rule in requirement.unsatisfied[:_MOST_RULES])
    if (more := len(requirement.unsatisfied) - _MOST_RULES) > 0:
        yield f"Not granted: {more} more."
