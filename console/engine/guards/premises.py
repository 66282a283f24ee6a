"""The reasons for a delete must still hold when it is sent, which may be days after it was planned."""

from console.engine.conditions import Exists, Gone, PlanCondition
from console.engine.documents import absence
from console.engine.guards.guard import GuardedStep, guard
from console.engine.refusal import Refused
from console.engine.steps import Delete


@guard(Delete)
def premises_still_hold(step: Delete, at: GuardedStep) -> None:
    cluster, premises = at.view.session.source.cluster, at.progress.plan.premises
    # Before the first write, the plan as a whole is held against the cluster.
    if not (cluster and premises and at.progress.done) or absence(step.target, at.view.document(step.target.key)):
        return
    for premise in premises:
        if not _is_changed_by_plan(premise, at) and (fault := premise.unmet(cluster)):
            raise Refused(
                f"The cluster has changed since the plan was made, so {step.target.key} was not deleted: {fault}.",
                "Undo the run, then start it again.",
            )


def _is_changed_by_plan(premise: PlanCondition, at: GuardedStep) -> bool:
    """A step checks by itself that its object is the planned one, and may already have changed it."""
    if not isinstance(premise, Exists | Gone):
        return False
    written = (step for step in at.progress.done if step is not at.step)
    steps = at.progress.steps.values() if type(premise) is Exists else written
    return any((target := step.subject()) and target.key == premise.target.key for step in steps)
