from msgspec import structs

from console.engine.conditions import Raised
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Wait
from console.model.fields import Fields
from console.model.subscription import Subscription
from console.model.text import listing
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.resync import resync
from console.remedies.remedy import Case, remedy

_LINGERING = ("ResolutionFailed", "BundleUnpacking", "BundleUnpackFailed")
_RESYNC_SECONDS = 15


@remedy(
    "clear-condition",
    title="Have OLM look again at a condition that has outlived its cause",
    changes="Annotates the Subscription, which makes OLM resolve its namespace and write its conditions afresh. If OLM "
    "does not, as while a plan waits for approval, the condition is removed from the status. The spec does not change.",
    permissions=("patch subscriptions and their status",),
)
def clear_condition(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.facts.subscription)
    raised = [type for type in _LINGERING if subscription.raised(type)]
    if not raised:
        raise Refused(f"{subscription.key} has no such condition any longer.", *CHECK_AGAIN)
    cleared = tuple(Raised(subscription.ref, type, negated=True) for type in raised)
    document = view.document_of(subscription)
    conditions = Fields(document).at("status").each("conditions")
    others = [condition.raw for condition in conditions if condition.text("type") not in raised]
    why = "Only if OLM has not. It writes the condition again if it finds it true."
    return Plan(
        summary=f"{listing(raised)} goes from {subscription.name}, as its cause is gone. The operator is not touched.",
        steps=(
            resync(view, subscription, "OLM looks at a namespace again only when something in it changes."),
            Wait(cleared, _RESYNC_SECONDS, optional=True, why="OLM to drop the condition"),
            structs.replace(Patch.of(document, {"status": {"conditions": others}}, why), unless=cleared),
        ),
        lasting_fix="OLM still finds it true, or answers from a stale cache: restart catalog-operator's pod.",
    )
