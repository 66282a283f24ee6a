"""A Deployment of a ClusterExtension that is not ready. The pod's problem is found as it is for a CSV."""

from msgspec import structs

from console.analysis.extensions import is_down
from console.analysis.rollouts import Rollouts, is_serving
from console.analysis.wording import lines
from console.checks.check import Symptom
from console.checks.workloads.not_ready import from_pods
from console.model.commands import olmconsole, operator_arguments
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.workloads import Deployment, ReplicaSet
from console.state.view import View

_WHERE_TO_CHANGE = (
    "OLM v1 reverts edits to the Deployment. To change the pod, use another version of the operator, or "
    "spec.config.inline.deploymentConfig of the ClusterExtension if this OLM v1 supports it."
)


def of_extension(view: View, rollouts: Rollouts, deployment: Deployment, key: Key) -> Symptom | None:
    extension = view.get(ClusterExtension, key)
    if deployment.deleting or (extension.deleting if extension else view.absent(key)):
        return None
    symptom = from_pods(view, rollouts, deployment, None, where_to_change=_WHERE_TO_CHANGE)
    if symptom is None or extension is None:
        return symptom
    down = is_down(view, extension)
    # An old pod that still serves shows that this began with a change to the Deployment.
    upgraded = is_serving(deployment) or any(
        found.revisions[-1:] > (1,) for found in view.owned_by(ReplicaSet, deployment.key)
    )
    can_go_back = upgraded and not extension.is_rolling_out
    rollback = "If this began with an upgrade, a rollback returns to the previous version."
    return structs.replace(
        symptom,
        message=f"{symptom.message} The operator is down." if down else symptom.message,
        evidence=lines(
            *symptom.evidence,
            extension.raised("Installed")
            and f"{key} says Installed=True, which means only that OLM v1 has applied {extension.installed_bundle}.",
        ),
        related=(*symptom.related, extension.ref),
        operator_down=down,
        advice=" ".join(lines(symptom.advice, can_go_back and rollback)),
        commands=(*symptom.commands, *([olmconsole("rollback", *operator_arguments(key))] if can_go_back else [])),
    )
