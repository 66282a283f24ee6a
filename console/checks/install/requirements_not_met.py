from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.namespaces import OperatorNamespace
from console.analysis.phases import describe_phase, failed_for
from console.analysis.reinstall import dance_obstacle, offer_dance
from console.analysis.requirements import (
    account_left_behind,
    comes_with_bundle,
    error_of,
    is_unestablished,
    other_account_owner,
    unmet_requirements,
)
from console.analysis.reruns import lost_objects
from console.analysis.wording import because, excerpt, lines
from console.checks.causes import CATALOG_OPERATOR_DOWN, PLAN_FAULTS, of_group
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.commands import Command, kubectl
from console.model.csv import Csv, RequirementStatus
from console.model.facts import Facts
from console.model.kinds import Key, short_kind
from console.model.record import Ref
from console.model.text import listing
from console.olm.messages import Origin, read_message
from console.state.view import View

_MOST_RULES = 3


@check(
    codes.REQUIREMENTS_NOT_MET,
    title="A CSV is waiting for something that it requires",
    meaning="OLM starts an operator only when its CRDs, APIs, ServiceAccounts and permissions exist, and the cluster's "
    "version is new enough. The objects in the operator's own bundle are created once, by its InstallPlan. If one is "
    "deleted later, OLM does not create it again.",
    not_when="The InstallPlan is still creating these objects, as it is at the start of every install.",
    fix="If something outside the bundle is missing, install it. If one of the operator's own objects is missing, "
    "create it again (restore-from-plan) or reinstall the operator (dance). If the InstallPlan failed, fix that first.",
    needs=(kinds.CSV,),
    scope=NAMESPACES,
    stops_operator=True,
)
def requirements_not_met(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for csv in namespace.csvs.values():
        unmet = unmet_requirements(csv)
        if not failed_for(csv, "RequirementsNotMet") and not (unmet and failed_for(csv, "")):
            continue
        if left := account_left_behind(view, namespace, csv):
            yield _account_left_behind(view, csv, left)
            continue
        foreign = [requirement for requirement in unmet if not comes_with_bundle(csv, requirement)]
        claim = namespace.claims.get(csv.name)
        needs = listing(dict.fromkeys(map(_named, foreign or unmet)), most=3)
        account, other = other_account_owner(view, namespace, csv) or ("", None)
        why = (
            f"its ServiceAccount {account} is owned by another operator, {other.name}"
            if other
            else f"it lacks {needs or 'something that OLM does not list'}"
        )
        its_own = bool(unmet) and not foreign and not other
        remedies = _remedies(view, namespace, csv) if its_own else ()
        by_hand, commands = _by_hand(view, namespace, csv) if its_own and not remedies else ("", ())
        yield Symptom(
            csv.ref,
            f"{csv.name} is {csv.phase} because {why}.",
            evidence=lines(
                *(line for requirement in (*foreign, *unmet) for line in _described(view, csv, requirement)),
                describe_phase(csv),
            ),
            related=(claim.ref,) if claim else (),
            facts=Facts(
                subscription=claim.key if claim else None,
                csv=csv.key,
                plan=plan.key if (plan := namespace.newest_plan(csv.name)) else None,
            ),
            remedies=remedies,
            advice=f"{_advice(csv, foreign, other)} {by_hand}".rstrip(),
            commands=commands,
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


def _account_left_behind(view: View, csv: Csv, account: Key) -> Symptom:
    patch = '{"metadata":{"ownerReferences":null}}'
    return Symptom(
        csv.ref,
        f"{csv.name} is {csv.phase} because ServiceAccount {account.name} is still owned only by {csv.replaces}.",
        evidence=(
            describe_phase(csv),
            "Its InstallPlan is Complete, so OLM will not change the ServiceAccount's owner.",
        ),
        related=(Ref(account),),
        facts=Facts(csv=csv.key),
        advice="Remove the ServiceAccount's owner references. OLM accepts a ServiceAccount that no CSV owns, and it is "
        "then not deleted with the old CSV.",
        commands=(kubectl("patch", "serviceaccount", account.name, "-n", csv.namespace, "--type=merge", "-p", patch),),
        original=csv.message,
        badge="account",
        since=view.last_change(csv.key, account),
        grace=timeouts.when_watching(view, timeouts.REACTION),
    )


def _remedies(view: View, namespace: OperatorNamespace, csv: Csv) -> tuple[str, ...]:
    """Return the remedies for a CSV that lacks only what its own plan creates, unless that plan has failed."""
    plan = namespace.newest_plan(csv.name)
    if plan and plan.phase == "Failed":
        return ()
    restore = ("restore-from-plan",) if plan and plan.phase == "Complete" and lost_objects(view, csv, plan) else ()
    return (*restore, *offer_dance(view, namespace.claims.get(csv.name)))


def _by_hand(view: View, namespace: OperatorNamespace, csv: Csv) -> tuple[str, tuple[Command, ...]]:
    """Return the manual steps for when OLM has pruned the plan and a reinstall is ruled out."""
    claim, unmet = namespace.claims.get(csv.name), unmet_requirements(csv)
    if namespace.newest_plan(csv.name) or not claim or not (obstacle := dance_obstacle(view, claim)):
        return "", ()
    accounts = [key for key in _missing(csv, unmet) if key.kind == kinds.SERVICE_ACCOUNT]
    if len(accounts) == len(unmet):
        where = ("-n", csv.namespace)
        create = (kubectl("create", "serviceaccount", key.name, *where) for key in accounts)
        restart = (kubectl("rollout", "restart", f"deployment/{found.name}", *where) for found in csv.deployments)
        advice = "Create the ServiceAccount again, with any pull secrets that it had. Then restart the Deployment."
        return advice, (*create, *restart)
    return f"A reinstall would restore it, but is not possible: {obstacle.cause} {obstacle.instead}", obstacle.commands


def _advice(csv: Csv, foreign: list[RequirementStatus], other: Key | None) -> str:
    if other:
        return (
            f"OLM lets only one CSV own a ServiceAccount, so reinstalling {csv.name} would only move the fault to "
            f"{other.name}. Install one of the two in another namespace, or use a version with its own ServiceAccount."
        )
    if unserved := [requirement.name for requirement in foreign if is_unestablished(requirement)]:
        return (
            f"CRD {listing(unserved)} exists but is not established, most often because another CRD in its group has "
            "the same kind or short name. Its NamesAccepted condition says which. A reinstall will not help."
        )
    for requirement in foreign:
        # A missing CRD is named below, with the others that the bundle does not contain.
        if (reading := read_message(requirement.message, Origin.CSV)) and reading.id != "crd-missing":
            return reading.advice
    needs = listing(dict.fromkeys(map(_named, foreign)), most=3)
    if needs:
        return f"The bundle does not contain {needs}, so a reinstall will not help. Install what provides it."
    return "OLM will not restore the missing object by itself, because it never runs an InstallPlan twice."


def _missing(csv: Csv, unmet: list[RequirementStatus]) -> Iterator[Key]:
    for requirement in unmet:
        if requirement.status == "NotPresent":
            namespace = csv.namespace if requirement.kind == kinds.SERVICE_ACCOUNT else ""
            yield Key(requirement.kind, namespace, requirement.name)


def _grace(view: View, namespace: OperatorNamespace, csv: Csv, *, only_its_own: bool) -> float:
    if csv.phase == "Failed" or any(attempt.phase == "Succeeded" for attempt in csv.past):
        return timeouts.when_watching(view, timeouts.REACTION)
    if namespace.is_being_installed(csv.name):
        return allowing_for_backlog(view, timeouts.INSTALL_TIMEOUT)
    planned = namespace.newest_plan(csv.name)
    if planned and any(map(view.absent, _missing(csv, unmet_requirements(csv)))):
        return timeouts.STEP  # The objects bear it out, so no backlog excuses it.
    if only_its_own and (planned or csv.name in namespace.claims):
        return allowing_for_backlog(view, timeouts.STEP)  # The CSV learns late of what its plan created.
    if planned:
        return allowing_for_backlog(view, timeouts.when_watching(view, timeouts.REACTION))
    return timeouts.when_dated(view, csv.phase_since or csv.meta.created, timeouts.STEP)


def _named(requirement: RequirementStatus) -> str:
    if error_of(requirement) == "kubernetes-too-old":
        return "a new enough version of Kubernetes"
    what = f"{short_kind(requirement.kind)} {requirement.name}"
    if requirement.unsatisfied:
        return f"permissions for {what}"
    return f"the new version of {what}" if error_of(requirement) == "crd-not-updated" else what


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
