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
    why = "the plan to complete (OLM tries a failing step for a minute)"
    return Wait((in_phase(plan.ref, "Complete"),), 90, why=why)


def retry(view: FreshView, plan: InstallPlan) -> tuple[Patch, Wait]:
    # With its old start time, OLM would give up at the first error.
    status = {"phase": "Installing", "startTime": None, "message": None, "conditions": None}
    why = "OLM carries out a plan only in this phase."
    return Patch.of(view.document_of(plan), {"status": status}, why), completion(plan)


def require_bundles(view: FreshView, plan: InstallPlan, places: Iterable[int]) -> None:
    """The steps at these places may only point at their manifests, in a ConfigMap that goes with its catalog."""
    steps = Fields(view.document_of(plan)).at("status").each("plan")
    for manifest in {steps[place].at("resource").text("manifest") for place in places}:
        if (key := _config_map(manifest)) and view.absent(key):
            raise Refused(
                f"{key}, which held the manifests of {plan.name}, is gone.",
                "Only a new plan unpacks the bundle again: reinstall the operator (dance).",
            )


def _config_map(manifest: str) -> Key | None:
    try:
        reference = Fields(msgspec.json.decode(manifest))
    except msgspec.DecodeError:
        return None
    key = Key(kinds.CONFIG_MAP, reference.text("namespace"), reference.text("name"))
    return key if reference.text("catalogSourceName") else None
