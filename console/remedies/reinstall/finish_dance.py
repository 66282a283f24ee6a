from console.model import codes
from console.operations.goals import FinishDanceGoal
from console.remedies.reinstall.dance import PERMISSIONS
from console.remedies.remedy import Case, remedy


@remedy(
    FinishDanceGoal.NAME,
    title="Finish an interrupted reinstall or rollback, from any machine",
    changes="Creates the Subscription again from the run's record on the cluster. If the CSV still exists, links the "
    "Subscription to it, which undoes the run. Otherwise approves the InstallPlan that installs the CSV. Then "
    "removes the temporary copies and the pin.",
    fixes=(codes.DANCE_UNFINISHED,),
    permissions=PERMISSIONS,
)
def finish_dance(case: Case) -> FinishDanceGoal:
    return FinishDanceGoal(case.finding.object.key)
