"""The plan that moves a ClusterExtension to one other version, and what must hold before it."""

from console.analysis.extensions import deployments_of, extension_state
from console.analysis.operators import Health
from console.analysis.timeouts import INSTALL_TIMEOUT
from console.engine.conditions import Equals, RolledOut
from console.engine.plan import Plan, Promise
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.engine.steps.set_version import VERSION_PATH, SetVersion
from console.engine.version_losses import VersionLosses, version_losses
from console.model.commands import Command, olmconsole
from console.model.fields import Json
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.olm.v1.overrides import PREFLIGHT, restoring_patch
from console.operations.decision import SoFar
from console.operations.lookups import existing
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.session.fresh import FreshView

_READY_TIMEOUT = 120.0


def installed_extension(view: FreshView, key: Key) -> ClusterExtension:
    extension = existing(view, ClusterExtension, key)
    if not extension.installed_bundle:
        raise Refused(f"{key} has not installed any version.", "To find out why, run:", check_command(extension))
    return extension


def check_command(extension: ClusterExtension) -> Command:
    return olmconsole("check", "-n", extension.install_namespace)


def until_healthy(view: FreshView, extension: ClusterExtension, so_far: SoFar) -> Wait | None:
    """Return None if the installed version works. Raises Refused if it does not, so that no hop hides a bad one."""
    state = extension_state(view.partial, extension.key)
    if state is None or state.health is Health.WORKING or (state.health is not Health.STUCK and not view.live):
        return None
    if state.health is Health.PROGRESSING:
        ready = [RolledOut(found.key) for found in deployments_of(view.partial, extension)]
        wait = Wait(tuple(ready), _READY_TIMEOUT, why=f"{extension.key} to be healthy")
        if wait.why not in so_far.given_up:
            return wait
    raise Refused(
        f"The installed version of {extension.key} is not healthy. {state.reason}",
        "If the next version is the fix, add --ignore-blockers. To find the cause, run:",
        check_command(extension),
    )


def plan_version(
    view: FreshView, extension: ClusterExtension, step: SetVersion, summary: str, stable_for: float = 0
) -> Plan:
    """Return the plan for the step, which succeeds once the pin has stayed and the operator works."""
    key, version, wanted = extension.key, step.version, extension.version_range
    found = losses_of(view, step)
    questions = []
    if found.unread:
        questions.append(f"The bundle of {version} was not read, so it was not checked. {found.unread} Continue?")
    notice = (
        f"The version of {key} was {wanted or 'not set'}, and is now pinned to one exact version. OLM v1 will not "
        "upgrade it automatically."
    )
    reverted = f"Something has changed the version of {key} from {version}. {CHANGE_THE_SOURCE}"
    return Plan(
        summary=summary,
        steps=(step,),
        checked=() if found.losses or found.unread or not view.live else ("No custom resource is deleted or pruned.",),
        warnings=revert_warnings(view, extension),
        questions=tuple(questions),
        risks=tuple(f"{loss.cause} Continue anyway?" for loss in found.losses),
        accepted=tuple(loss.id for loss in found.losses),
        healthy=(key,),
        promises=(Promise(Equals(extension.ref, VERSION_PATH, (version,)), reverted),),
        verify_timeout=INSTALL_TIMEOUT,
        hold=stable_for,
        success=f"{key} is at {version}, and is healthy.",
        notice="" if wanted in (extension.installed_version, version) else notice,
        stage="hop",
        lease_namespace=extension.install_namespace,
    )


def losses_of(view: FreshView, step: SetVersion) -> VersionLosses:
    """A file holds only some of the resources, so its preview reports what was not checked instead."""
    if not view.live:
        return VersionLosses()
    return view.once(version_losses, step.subject().key, step.version, step.channels, PREFLIGHT in step.overrides)


def plan_settings_patch(view: FreshView, extension: ClusterExtension, changes: Json, summary: str) -> Plan:
    """Return a plan for a change to the spec that installs no other version."""
    return Plan(
        summary=summary,
        steps=(Patch.of(view.document_of(extension), changes, "", title=summary.rstrip(".")),),
        warnings=revert_warnings(view, extension),
        stage="preparation",
        lease_namespace=extension.install_namespace,
    )


def plan_restoring(view: FreshView, extension: ClusterExtension) -> Plan | None:
    """Return a plan that turns the checks on again that a killed run has left off, if there are any."""
    changes = restoring_patch(extension)
    summary = f"Restore the safety checks of {extension.key} that an earlier run turned off."
    return plan_settings_patch(view, extension, changes, summary) if changes else None
