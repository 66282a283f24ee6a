"""The driver for one operator of `apply`: its Subscription first, and then each hop to exactly the wanted CSV."""

from console.analysis.operators import operator_state
from console.analysis.resolver_input import subscribed_operator
from console.engine.plan import Plan
from console.engine.refusal import NothingToDo
from console.model.clock import format_age
from console.model.subscription import InstallPlan, Subscription
from console.operations.apply.hops import next_hop, plan_replanning, plan_unpinning
from console.operations.apply.lost_channel import plan_source
from console.operations.apply.subscription import plan_prerequisites, plan_spec, plan_subscribing
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.goals import ApplyGoal
from console.operations.pins import pins_in
from console.operations.upgrade.approval import INSTALL_TIMEOUT
from console.operations.upgrade.waits import finish_last_hop, until_working
from console.session.fresh import FreshView


def next_for_apply(goal: ApplyGoal, view: FreshView, so_far: SoFar) -> Decision:
    subscription = view.get(Subscription, goal.subject)
    if subscription is None:
        return NextPlan(plan_subscribing(goal, view, so_far))
    if goal.source_only:
        return NextPlan(plan_source(goal, subscription, view, so_far))
    if plan := plan_prerequisites(goal, view, so_far):
        return NextPlan(plan)
    installed = subscribed_operator(view, subscription).installed
    pins = (pin for pin in pins_in(view, subscription.namespace) if pin.package == subscription.package)
    if installed and (used := [pin for pin in pins if installed.name in (pin.starting_csv, goal.csv)]):
        return NextPlan(plan_unpinning(used, view))
    if _has_lost_its_plan(subscription, view) and (plan := plan_replanning([subscription], so_far)):
        return NextPlan(plan)
    if plan := plan_spec(goal, subscription, view, so_far) or _health_gate(goal, view, so_far):
        return NextPlan(plan)
    if decision := finish_last_hop(subscription, view, so_far):
        return decision
    if installed and (wait := until_working(goal.subject, view, so_far)):
        return wait
    if installed and installed.name == goal.csv:
        raise NothingToDo("" if so_far.plans else f"{goal.subject} is at {installed.title}.")
    return next_hop(goal, subscription, view, so_far)


def _has_lost_its_plan(subscription: Subscription, view: FreshView) -> bool:
    """A run that was killed may have deleted that InstallPlan, or have taken this operator out of it."""
    if not (subscription.plan and subscription.current_csv and view.absent(subscription.csv_keys[-1])):
        return False
    plan = view.get(InstallPlan, subscription.plan.key)
    return plan is None or subscription.current_csv not in plan.csv_names


def _health_gate(goal: ApplyGoal, view: FreshView, so_far: SoFar) -> Plan | None:
    """Returns a plan that only watches a new version, if OLM or an interrupted run has installed it unwatched."""
    state = operator_state(view.partial, goal.subject)
    if state is None or (csv := state.csv) is None or any(csv.key in plan.healthy for plan in so_far.plans):
        return None
    if csv.phase == "Succeeded" and not view.within(csv.phase_since, goal.gate.stable_for):
        return None
    stable = format_age(goal.gate.stable_for)
    return Plan(
        summary=f"Wait until {csv.name} has been healthy for {stable}.",
        steps=(),
        healthy=(goal.subject, csv.key),
        verify_timeout=INSTALL_TIMEOUT,
        hold=goal.gate.stable_for,
        success=f"{csv.name} has been healthy for {stable}.",
        upgraded=(goal.subject,) if csv.replaces and csv.name in goal.previewed else (),
    )
