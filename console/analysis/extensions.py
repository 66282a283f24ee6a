"""A ClusterExtension's workloads, and whether it works. Its condition Installed says nothing about its pods."""

from console.analysis.operators import Health, OperatorState
from console.analysis.rollouts import Rollouts, is_serving, is_settled, replicas
from console.analysis.wording import because
from console.model import kinds
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.record import Condition, Ref
from console.model.workloads import Deployment
from console.olm.messages import Reading, read_message
from console.olm.messages.known_error import Origin
from console.olm.v1.ownership import extension_of
from console.state.view import View


def deployments_of(view: View, extension: ClusterExtension) -> list[Deployment]:
    deployments = view.all(Deployment, extension.install_namespace) if extension.install_namespace else ()
    return [found for found in deployments if extension_of(found) == extension.key and not found.deleting]


def namespace_ref(extension: ClusterExtension) -> Ref:
    """Return its install namespace. As a related object, that makes -n report the finding."""
    return Ref(Key(kinds.NAMESPACE, "", extension.install_namespace))


def read_error(extension: ClusterExtension) -> Reading | None:
    """Return the cause of the error that the extension reports, if the table of known errors has it."""
    if extension.error is None:
        return None
    # Progressing may only say that OLM retries, and Installed then has the error.
    installed = extension.condition("Installed")
    conditions = [extension.error, *([installed] if installed and installed.status == "Unknown" else [])]
    known = {"namespace": extension.install_namespace}
    readings = [read_message(condition.message, Origin.EXTENSION, **known) for condition in conditions]
    return next((reading for reading in readings if reading and reading.conclusive), readings[0])


def rollout_conditions(extension: ClusterExtension) -> list[tuple[str, Condition]]:
    """Return the conditions Available that are not True, each with the name of its revision."""
    return [
        (revision.name, condition)
        for revision in extension.revisions
        for condition in revision.conditions
        if condition.type == "Available" and not condition.true
    ]


def is_down(view: View, extension: ClusterExtension) -> bool:
    """Return whether it provably does not run. An old version that still serves counts as running."""
    if deployments := deployments_of(view, extension):
        return any(found.has_status and not found.available and not is_serving(found) for found in deployments)
    return any(found.false for found in extension.conditions if found.type in ("Installed", "Available"))


def extension_state(view: View, key: Key) -> OperatorState | None:
    """Return None if the extension was not read, or is being deleted."""
    extension = view.get(ClusterExtension, key)
    if extension is None or extension.deleting:
        return None
    health, reason = _health(view, extension)
    return OperatorState(None, None, health, is_down(view, extension), reason)


def _health(view: View, extension: ClusterExtension) -> tuple[Health, str]:
    rollouts, lagging = Rollouts(view), ""
    for deployment in deployments_of(view, extension):
        if is_settled(deployment) and deployment.observed_generation >= deployment.meta.generation:
            continue
        if problem := rollouts.problem(deployment):
            return Health.STUCK, f"The pod of {deployment.key} {problem.what}."
        if refusal := rollouts.refusal(deployment):
            return Health.STUCK, f"The API server refuses the pod of {deployment.key}{because(refusal.message)}"
        lagging = replicas(deployment)
    if not extension.is_observed:
        return Health.PROGRESSING, f"OLM has not processed the latest change to {extension.key} yet."
    if extension.error and (extension.is_rolling_out or not extension.installed_bundle):
        return Health.STUCK, f"OLM cannot install {extension.key}{because(extension.error.message)}"
    if lagging or extension.is_rolling_out or not extension.installed_bundle:
        return Health.PROGRESSING, lagging or f"{extension.key} is still rolling out."
    if not view.is_complete(kinds.DEPLOYMENT, extension.install_namespace):
        return Health.UNKNOWN, f"The Deployments of {extension.key} were not read."
    return Health.WORKING, ""
