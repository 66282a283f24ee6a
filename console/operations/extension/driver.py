"""The driver's decisions for a goal whose subject is a ClusterExtension."""

from console.engine.refusal import NothingToDo, Refused
from console.operations import goals
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.extension.apply import next_for_extension_apply
from console.operations.extension.rollback import plan_extension_rollback
from console.operations.extension.uninstall import plan_extension_uninstall
from console.operations.extension.upgrade import next_for_extension_upgrade
from console.session.fresh import FreshView


def decide_for_extension(goal: goals.Goal, view: FreshView, so_far: SoFar) -> Decision:
    match goal:
        case goals.ApplyGoal():
            return next_for_extension_apply(goal, view, so_far)
        case goals.UpgradeGoal():
            return next_for_extension_upgrade(goal, view, so_far)
        case _ if so_far.plans:
            raise NothingToDo
        case goals.RollbackGoal():
            return plan_extension_rollback(goal.subject, goal.to, view)
        case goals.UninstallGoal():
            return NextPlan(plan_extension_uninstall(goal.subject, view.session.snapshot(), view))
    raise Refused(
        f"{goal.subject} belongs to OLM v1, and {goal.NAME} works only on a Subscription of OLM v0.",
        "For a ClusterExtension, use upgrade (with --channel to change the channel), rollback, uninstall or apply.",
    )
