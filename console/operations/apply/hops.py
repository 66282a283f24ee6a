"""The next hop towards an exact version: have OLM plan it, and then approve it."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec import structs

from console.analysis.pending import is_unapproved, pending_plan
from console.analysis.resolver_input import namespace_state
from console.engine.conditions import Equals, Exists, Raised, in_phase
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.engine.steps.replan import replanning
from console.model import kinds
from console.model.commands import olmconsole
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.operator import Hop, Pick, RouteEnd
from console.olm.v0.exact_routes import route_to
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.goals import ApplyGoal
from console.operations.lookups import existing
from console.operations.pins import pinned_subscriptions, pinning, pins_in, unpinning, without_pins
from console.operations.upgrade.approval import INSTALL_TIMEOUT, plan_approval
from console.session.fresh import FreshView

_MOST_RESYNCS = 3
_FAILURES = ("BundleUnpackFailed", "ResolutionFailed")


def next_hop(goal: ApplyGoal, subscription: Subscription, view: FreshView, so_far: SoFar) -> Decision:
    pending = pending_plan(view, subscription)
    if pending and pending.approved:
        created = Exists(Ref(Key(kinds.CSV, pending.namespace, subscription.current_csv)))
        why = f"OLM to complete {pending.key}"
        wait = Wait((created,), INSTALL_TIMEOUT, fails_if=(in_phase(pending.ref, "Failed"),), why=why)
        return _unless_timed_out(wait, subscription, so_far)
    hop = _choose_hop(goal, subscription, view)
    wanted, pins = hop.subscribed_csvs, pins_in(view, subscription.namespace)
    members = [existing(view, Subscription, key) for key in wanted]
    if stale := [pin for pin in pins if pin.starting_csv not in wanted.values()]:
        return NextPlan(plan_unpinning(stale, view))
    pinned = {pin.package for pin in pins}
    if hop.pinned and (unpinned := [member for member in members if member.package not in pinned]):
        if not any(other.manual for other in view.all(Subscription, subscription.namespace)):
            raise _refusal(
                subscription, f"{goal.subject} has Automatic approval, so OLM would upgrade it past {goal.csv}."
            )
        return NextPlan(_plan_pinning(hop, unpinned, view))
    is_planned = all(member.current_csv == wanted[member.key] for member in members)
    if pending and is_planned and is_unapproved(pending) and _csvs(hop) <= set(pending.csv_names):
        return _approval(goal, hop, subscription, pending, view)
    return _until_planned(hop, members, view, so_far)


def _choose_hop(goal: ApplyGoal, subscription: Subscription, view: FreshView) -> Hop:
    state = namespace_state(without_pins(view, subscription.namespace).partial, subscription.namespace)
    route = route_to(state, view.catalogs, goal.subject, goal.csv, lambda _, bundle: bundle.name in goal.previewed)
    if route.end is RouteEnd.UNKNOWN and subscription.current_csv == goal.csv:  # OLM's own plan shows the way.
        return Hop(Pick(Bundle(goal.csv), subscription.catalog, subscription.channel, goal.subject))
    if not route.place_of(goal.csv):
        raise _refusal(subscription, f"{goal.subject} cannot be upgraded to {goal.csv}. {route.reason}")
    if unseen := sorted(_csvs(route.hops[0]).difference(goal.previewed)):
        cause = f"The next hop of {goal.subject} would install {listing(unseen)}, which the plan did not show."
        raise Refused(cause, "The catalog or the cluster has changed. Run the command again to see the new plan.")
    return route.hops[0]


def _csvs(hop: Hop) -> set[str]:
    return {pick.bundle.name for pick in hop.picks}


def _plan_pinning(hop: Hop, members: Sequence[Subscription], view: FreshView) -> Plan:
    return Plan(
        summary=f"Create a temporary Subscription that asks for {hop.bundle.name}, because OLM would otherwise skip "
        "that version.",
        steps=tuple(pinning(view, member, hop.subscribed_csvs[member.key]) for member in members),
        premises=pinned_subscriptions(view, members[0].namespace, (member.package for member in members)),
        stage="pin",
        success=f"Requested {hop.bundle.name} from OLM.",
    )


def plan_unpinning(pins: Sequence[Subscription], view: FreshView) -> Plan:
    return Plan(
        summary="Delete the temporary Subscription that an earlier run has left.",
        steps=tuple(unpinning(view, pins)),
        premises=pinned_subscriptions(view, pins[0].namespace, (pin.package for pin in pins)),
        stage="resync",
    )


def _approval(goal: ApplyGoal, hop: Hop, subscription: Subscription, pending: InstallPlan, view: FreshView) -> NextPlan:
    plan, preview = plan_approval(pending, goal.gate, view, only=subscription, keep=_csvs(hop))
    wants_pin = goal.manifest is not None and "startingCSV" in goal.manifest["spec"]
    if wants_pin and hop.bundle.name == goal.csv != subscription.starting_csv:
        why = "Updates startingCSV, so that OLM installs this version if the operator is ever reinstalled."
        update = Patch.of(view.document_of(subscription), {"spec": {"startingCSV": goal.csv}}, why)
        plan = structs.replace(plan, steps=(update, *plan.steps))
    return NextPlan(plan, preview)


def _until_planned(hop: Hop, members: Sequence[Subscription], view: FreshView, so_far: SoFar) -> Decision:
    """OLM does not plan again for a Subscription that waits, even if its plan is the wrong one or is gone."""
    own, wanted = members[0], hop.subscribed_csvs
    plan = view.get(InstallPlan, own.plan.key) if own.plan else None
    if plan and not plan.phase:
        written = Equals(plan.ref, ("status", "phase"), ("",), negated=True)
        return _unless_timed_out(Wait((written,), why=f"OLM to finish preparing {plan.key}"), own, so_far)
    is_planned = all(member.current_csv == wanted[member.key] for member in members)
    if (is_planned or not hop.pinned) and (replan := plan_replanning(members, so_far)):
        return NextPlan(replan)
    if is_planned:
        raise _refusal(own, f"{own.key} names {own.current_csv}, but no InstallPlan installs it.")
    # Any other answer of OLM's also ends the wait, so that a wrong plan is noticed at once.
    changed = Equals(own.ref, ("status", "currentCSV"), (own.current_csv,), negated=True)
    planned = tuple(Equals(member.ref, ("status", "currentCSV"), (wanted[member.key],)) for member in members)
    wait = Wait(
        planned if own.current_csv == hop.bundle.name else (changed,),
        INSTALL_TIMEOUT,
        fails_if=tuple(Raised(own.ref, type) for type in _FAILURES),
        why=f"OLM to create an InstallPlan for {hop.bundle.name}",
    )
    return _unless_timed_out(wait, own, so_far)


def plan_replanning(subscriptions: Sequence[Subscription], so_far: SoFar) -> Plan | None:
    """Returns None unless one of them waits for an InstallPlan."""
    own = subscriptions[0]
    if not (steps := replanning(subscriptions, [found.plan for found in subscriptions if found.plan])):
        return None
    if len(list(takewhile(lambda earlier: earlier.stage == "resync", reversed(so_far.plans)))) >= _MOST_RESYNCS:
        raise _refusal(
            own,
            f"OLM keeps creating an InstallPlan for {own.current_csv} that differs from the plan that you confirmed.",
        )
    summary = f"The InstallPlan that {own.key} waits for is gone or out of date. Ask OLM for a new one."
    return Plan(summary=summary, steps=tuple(steps), stage="resync")


def _unless_timed_out(wait: Wait, subscription: Subscription, so_far: SoFar) -> Wait:
    if wait.why not in so_far.given_up:
        return wait
    raised = next(filter(None, map(subscription.raised, (*_FAILURES, "InstallPlanFailed"))), None)
    reported = f" OLM reports {raised.type}: {raised.message or raised.reason}" if raised else ""
    raise _refusal(subscription, f"Stopped waiting for {wait.why}.{reported}")


def _refusal(subscription: Subscription, cause: str) -> Refused:
    return Refused(cause, "To see the state of its namespace, run:", olmconsole("check", "-n", subscription.namespace))
