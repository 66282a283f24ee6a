"""One Manual Subscription holds back all the upgrades of its namespace, and deleting it would release them."""

from console.analysis.approval import released_by
from console.engine.guards.guard import GuardedStep, guard
from console.engine.refusal import Refused
from console.engine.steps import Delete, Patch, Subscribe
from console.model import kinds
from console.model.commands import olmconsole
from console.model.fields import Fields
from console.model.text import listing


@guard(Delete)
def neighbours_stay_held(step: Delete, at: GuardedStep) -> None:
    key = step.target.key
    if key.kind != kinds.SUBSCRIPTION or any(later.target.key == key for later in at.later(Subscribe)):
        return
    patches = (Fields(patch.changes).at("spec") for patch in at.pending_earlier(Patch))
    if any(spec.text("installPlanApproval") == "Manual" for spec in patches):
        return
    leaving = {key, *(earlier.target.key for earlier in at.pending_earlier(Delete))}
    if released := released_by(at.view.partial, key.namespace, leaving):
        raise Refused(
            f"{key} is the last Subscription with Manual approval in its namespace. If it is deleted, OLM "
            f"upgrades {listing(other.name for other in released)} automatically.",
            "Set another Subscription to Manual first:",
            olmconsole("set", released[0].name, "-n", key.namespace, "--approval", "Manual"),
        )
