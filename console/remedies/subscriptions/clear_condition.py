from msgspec import structs

from console.engine.conditions import Raised
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model import codes, kinds
from console.model.fields import Fields
from console.model.subscription import Subscription
from console.model.text import listing
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.resync import resync
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_LINGERING = ("ResolutionFailed", "BundleUnpacking", "BundleUnpackFailed")
_RESYNC_SECONDS = 15


@remedy(
    "clear-condition",
    title="Clear a Subscription condition whose cause is gone",
    changes="Annotates the Subscription, so that OLM resolves the namespace and updates the conditions. If OLM does "
    "not (for example, while an InstallPlan waits for approval), removes the condition from the status. The "
    "spec is not changed.",
    fixes=(codes.STALE_CONDITION,),
    permissions=(requires("patch", kinds.SUBSCRIPTION), requires("patch", kinds.SUBSCRIPTION, status=True)),
)
def clear_condition(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.facts.subscription)
    raised = [type for type in _LINGERING if subscription.raised(type)]
    if not raised:
        raise Refused(f"{subscription.key} no longer has that condition.", *CHECK_AGAIN)
    cleared = tuple(Raised(subscription.ref, type, negated=True) for type in raised)
    document = view.document_of(subscription)
    conditions = Fields(document).at("status").each("conditions")
    others = [condition.raw for condition in conditions if condition.text("type") not in raised]
    why = "Runs only if OLM has not cleared the condition. OLM sets it again if it is still true."
    return Plan(
        summary=f"Clear {listing(raised)} from Subscription {subscription.name}, because the cause is gone. The "
        "operator is not affected.",
        steps=(
            resync(view, subscription, "OLM processes a namespace again only when something in it changes."),
            Wait(cleared, _RESYNC_SECONDS, optional=True, why="OLM to clear the condition"),
            structs.replace(Patch.of(document, {"status": {"conditions": others}}, why), unless=cleared),
        ),
        lasting_fix="Either the condition is still true, or OLM is using a stale cache. Restart the pod of "
        "catalog-operator.",
    )
