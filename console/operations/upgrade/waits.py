"""What OLM must do between two hops, and the resync that it sometimes needs for that."""

from console.analysis.operators import Health, operator_state
from console.analysis.pending import pending_plan
from console.engine.conditions import Equals, Gone, PlanCondition, Raised, RolledOut, in_phase
from console.engine.plan import Plan
from console.engine.refusal import NoInstallPlan, Refused
from console.engine.steps import Wait
from console.model import kinds
from console.model.commands import Command, olmconsole
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import Subscription
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.resync import resync
from console.session.fresh import FreshView

_MOMENT, _RESOLVING = 15.0, 120.0
_LONGEST = 600.0  # OLM gives a bundle ten minutes to unpack.


def _unless_timed_out(wait: Wait, view: FreshView, so_far: SoFar) -> Wait | None:
    return wait if view.live and wait.why not in so_far.given_up else None


def _blamed_csv(view: FreshView, subscription: Subscription) -> Key | None:
    """Return the replaced CSV that the namespace's resolution failure is about, if any."""
    failed = subscription.raised("ResolutionFailed")
    for csv in view.all(Csv, subscription.namespace) if failed else ():
        if failed and csv.replaces and f"{csv.replaces} exists and is not referenced" in failed.message:
            return csv.key._replace(name=csv.replaces)
    return None


def finish_last_hop(subscription: Subscription, view: FreshView, so_far: SoFar) -> Decision | None:
    """Wait for OLM to delete the replaced CSV and resolve again.

    A namespace does not resolve while that CSV exists, and OLM may not retry by itself.
    """
    blamed = _blamed_csv(view, subscription)
    if blamed is None or not view.live or pending_plan(view, subscription):
        return None
    if not view.absent(blamed):
        return _unless_timed_out(Wait((Gone(Ref(blamed)),), _LONGEST, why=f"OLM to remove {blamed}"), view, so_far)
    resynced = bool(so_far.plans) and so_far.plans[-1].stage == "resync"
    resolved = (Raised(subscription.ref, "ResolutionFailed", negated=True),)
    wait = Wait(
        resolved, _RESOLVING if resynced else _MOMENT, why="OLM to resolve the Subscriptions in the namespace again"
    )
    if (waiting := _unless_timed_out(wait, view, so_far)) or resynced:
        return waiting
    summary = "Make OLM resolve the namespace again. Its last attempt failed because the old CSV still existed."
    step = resync(view, subscription, "Any change to the Subscription makes OLM process it again.")
    success = "OLM has been asked to resolve the namespace again."
    return NextPlan(Plan(summary=summary, steps=(step,), stage="resync", success=success))


def until_working(key: Key, view: FreshView, so_far: SoFar, *or_else: Command) -> Wait | None:
    """Return None if the operator is healthy, or else wait or refuse.

    This stops a second `upgrade` from going past a failed hop, or calling it done.
    """
    state = operator_state(view.partial, key)
    if state is None or state.health is Health.WORKING or (state.health is Health.UNKNOWN and not view.live):
        return None
    # After an upgrade, a CSV with webhooks passes through Pending again while OLM rotates its certificate.
    if state.health is Health.PROGRESSING and (csv := state.csv):
        deployments = (Key(kinds.DEPLOYMENT, csv.namespace, declared.name) for declared in csv.deployments)
        working = (in_phase(csv.ref, "Succeeded"), *map(RolledOut, deployments))
        if wait := _unless_timed_out(Wait(working, _RESOLVING, why=f"{csv.name} to be ready"), view, so_far):
            return wait
    not_working = "is not ready yet" if state.health is Health.PROGRESSING else "is not healthy"
    instead = (
        "Fix the operator first. If this upgrade is the fix, approve it directly:"
        if or_else
        else "To find out why, run:"
    )
    check = olmconsole("check", "-n", key.namespace)
    raise Refused(f"The installed version of {key.name} {not_working}. {state.reason}", instead, check, *or_else)


def until_planned(subscription: Subscription, view: FreshView, so_far: SoFar, *, expected: bool) -> Wait | None:
    """Return a wait for OLM's next InstallPlan, or None once OLM has had time and found no upgrade.

    `expected` means that it will probably find one.
    """
    ref, unpacking = subscription.ref, subscription.raised("BundleUnpacking")
    planned: PlanCondition = Equals(ref, ("status", "currentCSV"), (subscription.installed_csv,), negated=True)
    if subscription.current_csv != subscription.installed_csv and subscription.plan:
        planned = Equals(subscription.plan, ("status", "phase"), ("", "Complete"), negated=True)
    failures = tuple(Raised(ref, type) for type in ("BundleUnpackFailed", "ResolutionFailed"))
    why = (
        f"OLM to unpack the next bundle of {ref.key.name}"
        if unpacking
        else f"OLM to create the next InstallPlan for {ref.key.name}"
    )
    timeout = _LONGEST if unpacking else _RESOLVING if expected else _MOMENT
    if wait := _unless_timed_out(Wait((planned,), timeout, fails_if=failures, why=why), view, so_far):
        return wait
    raised = map(subscription.raised, ("BundleUnpackFailed", "ResolutionFailed", "BundleUnpacking"))
    if problem := next(filter(None, raised), None):
        cause = f"OLM has not created an InstallPlan for {ref.key}. {problem.type}: {problem.message or problem.reason}"
        raise NoInstallPlan(cause, "To find out why, run:", olmconsole("check", "-n", ref.key.namespace))
    return None
