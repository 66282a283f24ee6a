from collections.abc import Iterator

from console.analysis import phases, timeouts
from console.analysis.backlog import allowing_for_backlog
from console.analysis.namespaces import OperatorNamespace
from console.analysis.operators import subscription_of
from console.analysis.reinstall import offer_dance
from console.analysis.resolutions import Resolution, resolutions_in
from console.analysis.rollback import offer_rollback, replaced_csv_obstacle
from console.analysis.wording import lines
from console.checks.causes import OLM_OPERATOR_DOWN, PLAN_FAULTS, of_csv
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import latest
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.subscription import Subscription
from console.olm.v0.replacement import chain
from console.state.view import View


@check(
    codes.UPGRADE_STUCK,
    title="An upgrade has stopped halfway",
    meaning="The old CSV stays Replacing until the new CSV succeeds. Until then, OLM sees two versions of one "
    "package, reports that the old CSV is not referenced by a subscription, and installs nothing else in the "
    "namespace. Another finding usually gives the cause.",
    not_when="The upgrade began less than five minutes ago (OLM's install timeout), and nothing has failed.",
    fix="Fix the root cause that the finding points to, or go back to the old version (rollback). If the new CSV no "
    "longer exists, delete the old one (delete-replaced-csv).",
    needs=(kinds.CSV,),
    scope=NAMESPACES,
    stops_operator=True,
)
def upgrade_stuck(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    resolutions = [resolution for resolution in resolutions_in(view, namespace) if resolution.has_two_versions]
    for csv in namespace.csvs.values():
        if csv.name in namespace.successors or csv.phase in ("Succeeded", "Deleting"):
            continue
        older = chain(csv, namespace.csvs)[1:]
        if csv.phase == "Replacing":
            yield _without_successor(view, namespace, csv)
        elif older:
            yield _by_the_chain(view, namespace, csv, older, resolutions)
    for resolution in resolutions:
        yield from _from_resolution_error(view, resolution)


def _without_successor(view: View, namespace: OperatorNamespace, csv: Csv) -> Symptom:
    """As after a rollback by hand: OLM never takes a CSV out of Replacing."""
    subscription, successor = subscription_of(namespace, csv), namespace.ref(kinds.CSV, csv.message.rpartition(" ")[2])
    gone = view.is_complete(kinds.CSV, namespace.name)
    return Symptom(
        csv.ref,
        f"CSV {csv.name} is still Replacing, but its replacement {'no longer exists' if gone else 'was not read'}.",
        evidence=lines(phases.describe_phase(csv), gone and "OLM will not run this CSV again, and will not delete it."),
        related=(subscription.ref,) if subscription else (),
        facts=Facts(subscription=subscription.key if subscription else None, csv=csv.key),
        remedies=_remedies_without_successor(view, csv, subscription) if gone else (),
        advice=f"Delete CSV {csv.name}. OLM then creates a new InstallPlan for its Subscription. "
        "Approve that plan if the Subscription is Manual."
        if gone
        else "",
        badge="no successor",
        since=timeouts.known_or_now(view, latest(csv.phase_since, view.last_change(successor.key))),
        grace=timeouts.STEP if gone else timeouts.INSTALL_TIMEOUT,
        causes=(Cause(csv.key, (codes.REPLACES_CYCLE,), related=True), OLM_OPERATOR_DOWN),
    )


def _remedies_without_successor(view: View, csv: Csv, subscription: Subscription | None) -> tuple[str, ...]:
    blocked = replaced_csv_obstacle(view, csv, subscription)
    return offer_dance(view, subscription) if blocked else ("delete-replaced-csv",)


def _by_the_chain(
    view: View, namespace: OperatorNamespace, csv: Csv, older: list[Csv], resolutions: list[Resolution]
) -> Symptom:
    claim = next(filter(None, (namespace.claims.get(other.name) for other in (csv, *older))), None)
    members = {other.name for other in (csv, *older)}
    error = next((resolution for resolution in resolutions if members.intersection(resolution.error.installed)), None)
    return Symptom(
        csv.ref,
        f"The upgrade from {older[-1].name} to {csv.name} is stuck: the new CSV is {csv.phase or 'not started'}.",
        evidence=lines(
            *map(phases.describe_phase, (csv, *older)),
            error and 'OLM\'s message "not referenced by a subscription" is a result of this, not the cause.',
        ),
        related=tuple(record.ref for record in (*older, claim) if record),
        facts=Facts(subscription=claim.key if claim else None, csv=csv.key),
        remedies=offer_rollback(view, csv) if _has_failed(view, namespace, csv) else (),
        original=error.message if error else "",
        badge="stuck",
        since=timeouts.known_or_now(view, phases.unsettled_since(csv)),
        grace=allowing_for_backlog(view, timeouts.INSTALL_TIMEOUT),
        causes=(
            *of_csv(csv),
            Cause(csv.key, PLAN_FAULTS, related=True),
            Cause(csv.key, (codes.UNEXPLAINED_FAILURE,)),
            *(Cause(other.key, (codes.REPLACES_CYCLE, codes.REQUIREMENTS_NOT_MET)) for other in older),
            OLM_OPERATOR_DOWN,
        ),
    )


def _has_failed(view: View, namespace: OperatorNamespace, csv: Csv) -> bool:
    """Every upgrade passes through this check, and few need a way back."""
    plan = namespace.newest_plan(csv.name)
    if phases.failure(csv) or (plan and plan.phase == "Failed"):
        return True
    held_back = csv.reason == "OperatorConditionNotUpgradeable"
    return not held_back and not view.within(phases.unsettled_since(csv), timeouts.INSTALL_TIMEOUT)


def _from_resolution_error(view: View, resolution: Resolution) -> Iterator[Symptom]:
    """Where the CSVs were not read."""
    namespace, error = resolution.namespace, resolution.error
    old = error.unreferenced[0]
    new = next(name for name in error.installed if name != old)
    refs = namespace.ref(kinds.CSV, new), namespace.ref(kinds.CSV, old)
    if new in namespace.csvs or any(view.absent(ref.key) for ref in refs):
        return
    yield Symptom(
        refs[0],
        f"The upgrade from {old} to {new} has not finished: both CSVs are installed.",
        evidence=lines(*error.plain(), "The new CSV was not read, so the cause is not known."),
        related=(refs[1], resolution.suspects[0]),
        advice=f"Look at the phase of {new} and at its pods. Do not reinstall the operator before you know the cause.",
        original=resolution.message,
        since=resolution.since,
        grace=timeouts.when_watching(view, timeouts.INSTALL_TIMEOUT),
        causes=(Cause(refs[0].key, (*PLAN_FAULTS, codes.DEPLOYMENT_NOT_READY), related=True),),
    )
