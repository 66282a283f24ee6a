from console.engine.refusal import Refused
from console.model import codes, kinds
from console.operations.goals import RollbackGoal
from console.remedies.permissions import requires
from console.remedies.reinstall.dance import PERMISSIONS
from console.remedies.remedy import Case, remedy


@remedy(
    RollbackGoal.NAME,
    title="Roll back to the previous version, and stay on it",
    changes="Works like `dance`, but subscribes to the earlier version and leaves the Subscription with Manual "
    "approval. CRDs and custom resources are kept. Deployments, Services and Roles that only the newer version "
    "used are deleted.",
    fixes=(codes.DEPLOYMENT_NOT_READY, codes.UPGRADE_STUCK),
    permissions=(
        *PERMISSIONS,
        requires(
            "delete",
            kinds.DEPLOYMENT,
            kinds.REPLICA_SET,
            kinds.ENDPOINT_SLICE,
            note="those that only the newer version used",
        ),
    ),
    last_resort=True,
)
def rollback(case: Case) -> RollbackGoal:
    if (key := case.finding.facts.subscription) is None:
        raise Refused(f"{case.finding.object.key} has no Subscription, so OLM cannot install another version.")
    return RollbackGoal(key)
