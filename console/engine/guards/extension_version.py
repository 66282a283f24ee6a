"""A ClusterExtension's version is not moved if that loses data which the user has not agreed to lose."""

from console.engine.guards.guard import GuardedStep, guard
from console.engine.refusal import Refused
from console.engine.steps.set_version import SetVersion
from console.engine.version_losses import version_losses
from console.model.commands import olmconsole
from console.model.operators import ClusterExtension
from console.olm.v1.overrides import PREFLIGHT


@guard(SetVersion)
def loses_no_data(step: SetVersion, at: GuardedStep) -> None:
    extension = at.view.get(ClusterExtension, step.subject().key)
    if extension is None or not at.view.live or (extension.installed_version == step.version and not extension.error):
        return
    refuse_while_rolling_out(extension, step.version)
    found = at.view.once(version_losses, extension.key, step.version, step.channels, PREFLIGHT in step.overrides)
    for loss in found.losses:
        if loss.id not in at.progress.plan.accepted:
            raise Refused(loss.cause, loss.instead, *loss.commands)


def refuse_while_rolling_out(extension: ClusterExtension, version: str) -> None:
    if extension.is_rolling_out and extension.version_range != version:
        raise Refused(
            f"A revision of {extension.key} is still rolling out, and OLM v1 acts on no other version until that "
            "has succeeded.",
            "To see what the revision waits for, run:",
            olmconsole("check", "-n", extension.install_namespace),
        )
