from console.model.subscription import Subscription
from console.model.text import listing
from console.remedies.conditions import Raised
from console.remedies.parts.lookups import CHECK_AGAIN, existing
from console.remedies.parts.resync import resync
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, remedy
from console.remedies.steps import Wait

_LINGERING = ("ResolutionFailed", "BundleUnpacking", "BundleUnpackFailed")


@remedy(
    "clear-condition",
    title="Have OLM look again at a condition that has outlived its cause",
    changes="Annotates the Subscription, which makes OLM resolve its namespace and write its conditions afresh. Its "
    "spec does not change, and a condition that is still true stays.",
    permissions=("patch subscriptions",),
)
def clear_condition(case: Case) -> Plan:
    view = case.view
    subscription = existing(view, Subscription, case.finding.facts.subscription)
    raised = [type for type in _LINGERING if subscription.raised(type)]
    if not raised:
        raise Refused(f"{subscription.key} has no such condition any longer.", *CHECK_AGAIN)
    cleared = tuple(Raised(subscription.ref, type, negated=True) for type in raised)
    return Plan(
        summary=f"OLM resolves {subscription.namespace} again, and drops {listing(raised)} from {subscription.name} "
        "if its cause is gone. The operator is not touched.",
        steps=(
            resync(view, subscription, "OLM looks at a namespace again only when something in it changes."),
            Wait(cleared, 60, hold=3, why="OLM to drop the condition"),
        ),
        lasting_fix="OLM still finds it true, or answers from a stale cache: restart catalog-operator's pod.",
    )
