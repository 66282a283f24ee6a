"""Having OLM run an InstallPlan, for the first time or again."""

from collections.abc import Iterable

import msgspec

from console.engine.conditions import in_phase
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model import kinds
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.subscription import InstallPlan
from console.session.fresh import FreshView


def completion(plan: InstallPlan) -> Wait:
    why = "the InstallPlan to complete (OLM retries a failing step for one minute)"
    return Wait((in_phase(plan.ref, "Complete"),), 90, why=why)


def retry(view: FreshView, plan: InstallPlan) -> tuple[Patch, Wait]:
    # Return the steps that run a failed InstallPlan again. The start time is cleared, or OLM would not retry errors.
    status = {"phase": "Installing", "startTime": None, "message": None, "conditions": None}
    why = "OLM runs an InstallPlan only while its phase is Installing."
    return Patch.of(view.document_of(plan), {"status": status}, why), completion(plan)


def require_bundles(view: FreshView, plan: InstallPlan, places: Iterable[int]) -> None:
    """Refuse if the ConfigMap that holds the manifests of these steps is gone. It is deleted with its catalog."""
    steps = Fields(view.document_of(plan)).at("status").each("plan")
    for manifest in {steps[place].at("resource").text("manifest") for place in places}:
        if (key := _config_map(manifest)) and view.absent(key):
            raise Refused(
                f"{key}, which held the manifests of InstallPlan {plan.name}, no longer exists.",
                "OLM unpacks the bundle again only for a new InstallPlan. Reinstall the operator with "
                "olmconsole dance.",
            )


def _config_map(manifest: str) -> Key | None:
    try:
        reference = Fields(msgspec.json.decode(manifest))
    except msgspec.DecodeError:
        return None
    key = Key(kinds.CONFIG_MAP, reference.text("namespace"), reference.text("name"))
    return key if reference.text("catalogSourceName") else None
