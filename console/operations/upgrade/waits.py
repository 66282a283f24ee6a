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


def _unless_given_up(wait: Wait, view: FreshView, so_far: SoFar) -> Wait | None:
    return wait if view.live and wait.why not in so_far.given_up else None


def _blamed_csv(view: FreshView, subscription: Subscription) -> Key | None:
    """The CSV that a hop in its namespace has replaced, if the failure to resolve is about that one."""
    failed = subscription.raised("ResolutionFailed")
    for csv in view.all(Csv, subscription.namespace) if failed else ():
        if failed and csv.replaces and f"{csv.replaces} exists and is not referenced" in failed.message:
            return csv.key._replace(name=csv.replaces)
    return None


def finish_last_hop(subscription: Subscription, view: FreshView, so_far: SoFar) -> Decision | None:
    """No namespace resolves while a replaced CSV is in it, and OLM may not try again once that has gone."""
    blamed = _blamed_csv(view, subscription)
    if blamed is None or not view.live or pending_plan(view, subscription):
        return None
    if not view.absent(blamed):
        return _unless_given_up(Wait((Gone(Ref(blamed)),), _LONGEST, why=f"OLM to remove {blamed}"), view, so_far)
    resynced = bool(so_far.plans) and so_far.plans[-1].stage == "resync"
    resolved = (Raised(subscription.ref, "ResolutionFailed", negated=True),)
    wait = Wait(resolved, _RESOLVING if resynced else _MOMENT, why="OLM to resolve the namespace again")
    if (waiting := _unless_given_up(wait, view, so_far)) or resynced:
        return waiting
    summary = "OLM last tried to resolve while an old CSV was there, and failed. Have it try again."
    step = resync(view, subscription, "Any write puts it on OLM's queue.")
    success = "OLM has been asked to resolve the namespace again."
    return NextPlan(Plan(summary=summary, steps=(step,), stage="resync", success=success))


def until_working(key: Key, view: FreshView, so_far: SoFar, *or_else: Command) -> Wait | None:
    """None if it works. So a second `upgrade` neither passes the bad hop that stopped the first, nor calls it done."""
    state = operator_state(view.partial, key)
    if state is None or state.health is Health.WORKING or (state.health is Health.UNKNOWN and not view.live):
        return None
    # After an upgrade, a CSV with webhooks passes through Pending again while OLM rotates its certificate.
    if state.health is Health.PROGRESSING and (csv := state.csv):
        deployments = (Key(kinds.DEPLOYMENT, csv.namespace, declared.name) for declared in csv.deployments)
        working = (in_phase(csv.ref, "Succeeded"), *map(RolledOut, deployments))
        if wait := _unless_given_up(Wait(working, _RESOLVING, why=f"{csv.name} to be ready"), view, so_far):
            return wait
    not_working = "is not ready yet" if state.health is Health.PROGRESSING else "does not work"
    instead = "Fix that first or, if this upgrade is the fix, approve it:" if or_else else "See why:"
    check = olmconsole("check", "-n", key.namespace)
    raise Refused(f"The installed version of {key.name} {not_working}. {state.reason}", instead, check, *or_else)


def until_planned(subscription: Subscription, view: FreshView, so_far: SoFar, *, expected: bool) -> Wait | None:
    """None once OLM has had its time and has found no upgrade. `expected` if it probably will find one."""
    ref, unpacking = subscription.ref, subscription.raised("BundleUnpacking")
    planned: PlanCondition = Equals(ref, ("status", "currentCSV"), (subscription.installed_csv,), negated=True)
    if subscription.current_csv != subscription.installed_csv and subscription.plan:
        planned = Equals(subscription.plan, ("status", "phase"), ("", "Complete"), negated=True)
    failures = tuple(Raised(ref, type) for type in ("BundleUnpackFailed", "ResolutionFailed"))
    why = f"OLM to unpack the next bundle of {ref.key.name}" if unpacking else f"OLM's next plan for {ref.key.name}"
    timeout = _LONGEST if unpacking else _RESOLVING if expected else _MOMENT
    if wait := _unless_given_up(Wait((planned,), timeout, fails_if=failures, why=why), view, so_far):
        return wait
    raised = map(subscription.raised, ("BundleUnpackFailed", "ResolutionFailed", "BundleUnpacking"))
    if problem := next(filter(None, raised), None):
        cause = f"OLM has made no plan for {ref.key}. {problem.type}: {problem.message or problem.reason}"
        raise NoInstallPlan(cause, "See why:", olmconsole("check", "-n", ref.key.namespace))
    return None
