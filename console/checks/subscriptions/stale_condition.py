from collections.abc import Iterator

from console.analysis import timeouts
from console.analysis.catalogs import is_behind
from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import reported_resolutions
from console.analysis.unpacking import reported_unpacking
from console.analysis.wording import describe_condition
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.facts import Facts
from console.model.findings import Severity
from console.model.subscription import Subscription
from console.model.text import listing
from console.state.view import View


@check(
    codes.STALE_CONDITION,
    severity=Severity.INFO,
    title="A Subscription still shows a failure that is over",
    meaning="The conditions ResolutionFailed and BundleUnpackFailed stay until OLM next resolves the namespace. That "
    "can be many minutes after the cause is gone, even after a normal upgrade. Until then, dashboards and GitOps "
    "tools show the Subscription as degraded.",
    not_when="The objects confirm the condition, or the operator is not installed.",
    fix="No action is needed, unless an upgrade is waiting. In that case, make OLM resolve the namespace again "
    "(clear-condition).",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=NAMESPACES,
)
def stale_condition(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for resolution in reported_resolutions(view, namespace):
        if resolution.contradiction:
            # A catalog's return makes OLM resolve again by itself.
            needs_clearing = bool(resolution.error.installed or resolution.error.unreferenced)
            yield from _note(
                view, resolution.affected, "ResolutionFailed", resolution.contradiction, needs_clearing=needs_clearing
            )
    if (unpacking := reported_unpacking(view, namespace)) and not unpacking.suspects:
        yield from _note(
            view,
            unpacking.affected,
            unpacking.condition.type,
            "No bundle is waiting to be unpacked.",
            needs_clearing=True,
        )


def _note(
    view: View, affected: list[Subscription], type: str, contradiction: str, *, needs_clearing: bool
) -> Iterator[Symptom]:
    """One for the namespace, as OLM writes the condition on all its Subscriptions."""
    installed = [subscription for subscription in affected if subscription.installed_csv]
    if not installed or not (condition := installed[0].condition(type)):
        return
    subscription, *others = installed
    behind = listing(found.name for found in installed if is_behind(view, found))
    yield Symptom(
        subscription.ref,
        f"The condition {type} on Subscription {listing(found.name for found in installed)} is out of date. "
        f"{contradiction}",
        evidence=(describe_condition(condition),),
        related=tuple(other.ref for other in others),
        facts=Facts(subscription=subscription.key),
        remedies=("clear-condition",) if needs_clearing or behind else (),
        advice=f"OLM has not resolved the namespace since then, so the upgrade of {behind} is waiting. Any change "
        "to a Subscription makes OLM resolve the namespace again."
        if behind
        else "No action is needed. OLM clears the condition when it next resolves the namespace.",
        original=condition.message,
        badge="stale condition",
        grace=timeouts.when_watching(view, timeouts.START),
    )
