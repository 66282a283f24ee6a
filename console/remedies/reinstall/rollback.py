from console.engine.refusal import Refused
from console.operations.goals import RollbackGoal
from console.remedies.reinstall.dance import PERMISSIONS
from console.remedies.remedy import Case, remedy


@remedy(
    RollbackGoal.NAME,
    title="Go back to the version before the upgrade, and stay there",
    changes="As the dance, but subscribes to the earlier version, and leaves the Subscription Manual. Keeps the CRDs "
    "and custom resources. Deletes the Deployments, Services and Roles that only the newer version had.",
    permissions=(*PERMISSIONS, "get customresourcedefinitions; delete deployments, replicasets and endpointslices"),
    last_resort=True,
)
def rollback(case: Case) -> RollbackGoal:
    if (key := case.finding.facts.subscription) is None:
        raise Refused(f"{case.finding.object.key} has no Subscription, so nothing could install another version.")
    return RollbackGoal(key)
