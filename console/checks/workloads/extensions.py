"""A Deployment of a ClusterExtension that is not ready. The pod's problem is found as it is for a CSV."""

from msgspec import structs

from console.analysis import timeouts
from console.analysis.deployment_edits import describe_write
from console.analysis.extensions import deployments_of, is_down
from console.analysis.rollouts import Rollouts, is_serving, replicas
from console.analysis.wording import lines
from console.checks.check import Symptom
from console.checks.workloads.not_ready import from_pods
from console.model.commands import kubectl, olmconsole, operator_arguments
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.workloads import Deployment, ReplicaSet
from console.state.view import View

_WHERE_TO_CHANGE = (
    "OLM v1 reverts edits to the Deployment. To change the pod, use another version of the operator, or "
    "spec.config.inline.deploymentConfig of the ClusterExtension if this OLM v1 supports it."
)
# For the known errors of a pod whose usual next step names an object of OLM v0.
_ADVICE_BY_ERROR = {
    "forbidden": "Grant that permission to the account, with a role and a binding of your own. OLM v1 grants only "
    "what the bundle declares, and reverts edits to the roles that it created.",
    "runs-as-root": "A restart will not help, and OLM v1 reverts edits to the Deployment. Use another version of the "
    "operator.",
    "certificate-secret-missing": "Check that the issuer of the certificate works. OLM v1 gets it from cert-manager, "
    "or from the service CA on OpenShift.",
}


def of_extension(view: View, rollouts: Rollouts, deployment: Deployment, key: Key) -> Symptom | None:
    extension = view.get(ClusterExtension, key)
    if deployment.deleting or (extension.deleting if extension else view.absent(key)):
        return None
    if extension and not deployment.desired and not any(found.desired for found in deployments_of(view, extension)):
        return _scaled_to_zero(view, deployment, extension)
    symptom = from_pods(
        view, rollouts, deployment, None, where_to_change=_WHERE_TO_CHANGE, advice_by_error=_ADVICE_BY_ERROR
    )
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


def _scaled_to_zero(view: View, deployment: Deployment, extension: ClusterExtension) -> Symptom:
    """Only when no Deployment of the extension has replicas: some bundles ship one with none, and scale it up later."""
    write = deployment.scaled_by
    return Symptom(
        deployment.ref,
        f"Deployment {deployment.name} is scaled to zero, so {extension.key} has no pod. The operator is down.",
        evidence=lines(replicas(deployment), write and f"The number of replicas was set by {describe_write(write)}."),
        related=(extension.ref,),
        operator_down=True,
        advice="Scale the Deployment up, unless someone stopped the operator on purpose.",
        commands=(kubectl("scale", "-n", deployment.namespace, f"deployment/{deployment.name}", "--replicas=1"),),
        badge="scaled to 0",
        since=write.time if write else None,
        grace=timeouts.when_watching(view, timeouts.REACTION),
    )
