from console.operations.goals import FinishDanceGoal
from console.remedies.reinstall.dance import PERMISSIONS
from console.remedies.remedy import Case, remedy


@remedy(
    FinishDanceGoal.NAME,
    title="End a dance or a rollback that has stopped, from any machine",
    changes="Creates the Subscription again from the run's note on the cluster. Links it to its CSV if that is still "
    "there, which undoes the run, and otherwise approves the plan that installs it. Removes the bridge and the pin.",
    permissions=PERMISSIONS[:-1],
)
def finish_dance(case: Case) -> FinishDanceGoal:
    return FinishDanceGoal(case.finding.object.key)
