"""Decides the next plan from a goal and the current state of the cluster.

The driver keeps no state and only reads. The command line, the console, a dry run, `fix` and `runs resume` all use
it, so they cannot disagree.
"""

from collections.abc import Callable

from console.engine.plan import Plan
from console.engine.progress import RunProgress
from console.engine.refusal import NothingToDo
from console.model import kinds
from console.operations import goals
from console.operations.apply.apply import next_for_apply
from console.operations.dance.dance import plan_dance
from console.operations.dance.finish import plan_finish, undo_finish
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.extension.driver import decide_for_extension
from console.operations.reinstall.undo import undo_reinstall
from console.operations.rollback.rollback import plan_reinstall, plan_rollback
from console.operations.settings.settings import plan_settings
from console.operations.uninstall.undo import undo_uninstall
from console.operations.uninstall.uninstall import plan_uninstall
from console.operations.upgrade.approval import next_for_approval
from console.operations.upgrade.upgrade import next_for_upgrade
from console.session.fresh import FreshView

# The operations that need their own undo, because reversing each step would not work.
_OWN_UNDO: dict[str, Callable[[RunProgress, FreshView], Plan]] = {
    goals.DanceGoal.NAME: undo_reinstall,
    goals.RollbackGoal.NAME: undo_reinstall,
    goals.ReinstallGoal.NAME: undo_reinstall,
    goals.FinishDanceGoal.NAME: undo_finish,
    goals.UninstallGoal.NAME: undo_uninstall,
}


def own_undo(plan: Plan) -> Callable[[RunProgress, FreshView], Plan] | None:
    """Return the planner for undoing a run that began with this plan, or None if reversing each step will do."""
    return None if plan.subject.kind == kinds.CLUSTER_EXTENSION else _OWN_UNDO.get(plan.remedy)


def decide(goal: goals.Goal, view: FreshView, so_far: SoFar) -> Decision:
    """Return the next plan or wait.

    Raises NothingToDo once the goal is reached, and Refused if it cannot be reached safely.
    """
    view = view.as_collected
    if goal.subject.kind == kinds.CLUSTER_EXTENSION:
        return decide_for_extension(goal, view, so_far)
    match goal:
        case goals.ApplyGoal():
            return next_for_apply(goal, view, so_far)
        case goals.UpgradeGoal():
            return next_for_upgrade(goal, view, so_far)
        case goals.ApproveGoal():
            return next_for_approval(goal, view, so_far)
        case _ if so_far.plans:  # The other operations have one plan.
            raise NothingToDo
        case goals.SettingsGoal():
            return NextPlan(plan_settings(goal, view))
        case goals.DanceGoal():
            return NextPlan(plan_dance(goal.subject, view.session.snapshot(), view))
        case goals.FinishDanceGoal():
            return NextPlan(plan_finish(goal.subject.namespace, view))
        case goals.RollbackGoal():
            return NextPlan(plan_rollback(goal.subject, view.session.snapshot(), view, goal.to))
        case goals.ReinstallGoal():
            return NextPlan(plan_reinstall(goal.subject, view.session.snapshot(), view, goal.to, goal.channel))
        case goals.UninstallGoal():
            return NextPlan(plan_uninstall(goal.subject, view.session.snapshot(), view))
