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
    meaning="ResolutionFailed and BundleUnpackFailed stay until OLM next resolves the namespace, which can be many "
    "minutes after their cause has gone, also after an ordinary upgrade. Dashboards and GitOps tools then show the "
    "Subscription as degraded.",
    not_when="The objects bear the condition out, or the operator is not installed.",
    fix="Nothing needs doing, unless an upgrade waits: then make OLM resolve the namespace again (clear-condition).",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=NAMESPACES,
)
def stale_condition(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for resolution in reported_resolutions(view, namespace):
        if resolution.contradiction:
            # A catalog's return makes OLM resolve again by itself.
            lingers = bool(resolution.error.installed or resolution.error.unreferenced)
            yield from _note(view, resolution.affected, "ResolutionFailed", resolution.contradiction, lingers=lingers)
    if (unpacking := reported_unpacking(view, namespace)) and not unpacking.suspects:
        yield from _note(
            view, unpacking.affected, unpacking.condition.type, "No bundle waits to be unpacked.", lingers=True
        )


def _note(
    view: View, affected: list[Subscription], type: str, contradiction: str, *, lingers: bool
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
        remedies=("clear-condition",) if lingers or behind else (),
        advice=f"OLM has not resolved the namespace since, so the upgrade of {behind} waits. Any write to a "
        "Subscription makes it resolve again."
        if behind
        else "Nothing needs doing: OLM clears it when it next resolves the namespace.",
        original=condition.message,
        badge="stale condition",
        grace=timeouts.when_watching(view, timeouts.START),
    )
