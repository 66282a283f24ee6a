"""What a reinstall promised to keep, for when somebody else approves its InstallPlan before it has been edited."""

from collections.abc import Collection, Sequence
from typing import Self

from msgspec import Struct

from console.engine.conditions import Unchanged
from console.engine.documents import absence, content_of
from console.engine.steps.context import StepContext
from console.engine.steps.plan_edits import PlanEdits, carried_by, object_of
from console.model import kinds
from console.model.fields import Fields, Json
from console.model.subscription import InstallPlan
from console.model.text import listing


class Kept(Struct, frozen=True, omit_defaults=True):
    unchanged: Unchanged
    content: Json | None = None  # To put back.

    @classmethod
    def of(cls, document: Json, *, restorable: bool = True) -> Self:
        return cls(Unchanged.of(document), content_of(document) if restorable else None)

    def restoring(self, document: Json | None) -> Json | None:
        if not document or not self.content or absence(self.unchanged.target, document):
            return None
        # A merge patch removes only the keys that it names.
        return {
            part: dict.fromkeys(Fields(content_of(document)[part]).raw) | self.content[part] for part in self.content
        }


def repair_overwrites(
    plan: InstallPlan, ours: Collection[str], edits: PlanEdits, kept: Sequence[Kept], context: StepContext
) -> str:
    """Puts back what the plan has overwritten, and says what was harmed. Empty if nothing was."""
    changed = [item for item in kept if item.unchanged.unmet(context.cluster)]
    for item in changed:
        context.patch(item.unchanged.target.key, item.restoring)
    restored = [item.unchanged.target.key for item in changed if not item.unchanged.unmet(context.cluster)]
    lost = [key for item in changed if (key := item.unchanged.target.key) not in restored]
    compared = {item.unchanged.target.key for item in kept}
    # OLM marks an object that it has overwritten as Present. A ServiceAccount's pull secrets have a step of their own.
    existed = (object_of(step.kind, step.name, plan.namespace) for step in plan.steps if step.status == "Present")
    promised = (key for key in dict.fromkeys(existed) if key.kind in edits.keep or key.name in edits.keep_crds)
    unknown = [key for key in promised if key not in compared and key.kind != kinds.SERVICE_ACCOUNT]
    harm = []
    if restored:
        harm.append(f"OLM overwrote {listing(map(str, restored))}, and olmconsole restored the previous content.")
    if lost:
        harm.append(f"OLM overwrote {listing(map(str, lost))}, and the previous content could not be restored.")
    if any(key.kind == kinds.CRD for key in (*restored, *lost)):
        harm.append(
            "Custom resources that were written in the meantime may have lost fields that the bundle's schema does "
            "not have."
        )
    if unknown:
        harm.append(f"OLM may have reset {listing(map(str, unknown))} to the bundle's content.")
    if others := sorted(carried_by(plan) - set(ours)):
        harm.append(f"The InstallPlan also installed {listing(others)}.")
    return f"Another user or tool approved {plan.key} before olmconsole could edit it. {' '.join(harm)}" if harm else ""
