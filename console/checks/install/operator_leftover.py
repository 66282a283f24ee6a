from collections import defaultdict
from collections.abc import Collection, Iterator

from console.analysis import timeouts
from console.analysis.packages import package_labels
from console.analysis.wording import lines
from console.checks.check import Symptom, check
from console.checks.scopes import each
from console.model import codes, kinds, names
from console.model.csv import Csv
from console.model.findings import Severity
from console.model.names import component_labels
from console.model.operators import Operator
from console.model.record import Record, Ref
from console.model.subscription import Subscription
from console.model.text import count, listing
from console.olm.v0.copies import component_label
from console.state.indexes import index
from console.state.view import View

_INSTALL_KINDS = (kinds.SUBSCRIPTION, kinds.CSV)


@check(
    codes.OPERATOR_LEFTOVER,
    severity=Severity.INFO,
    title="An Operator object remains after its operator was uninstalled",
    meaning="OLM keeps an Operator object while any object has its label, and creates it again if it is deleted. After "
    "an uninstall, those objects are usually the CRDs, which OLM leaves on purpose. This does no harm.",
    not_when="The operator has a Subscription or a CSV.",
    fix="To remove the Operator object, remove its label from the listed objects and then delete it. Do not delete the "
    "CRDs: that deletes every resource of their kinds.",
    needs=(kinds.OPERATOR, kinds.SUBSCRIPTION, kinds.CSV),
    scope=each(Operator),
)
def operator_leftover(view: View, operator: Operator) -> Iterator[Symptom]:
    label, namespace = names.COMPONENT_PREFIX + operator.name, operator.name.rpartition(".")[2]
    if operator.deleting or _is_in_use(view, label):
        return
    present = [key for key in operator.components if key.kind not in _INSTALL_KINDS or not view.absent(key)]
    proven = operator.components or all(view.is_complete(kind, namespace) for kind in _INSTALL_KINDS)
    if not proven or any(key.kind in _INSTALL_KINDS for key in present):
        return
    by_kind = defaultdict(list)
    for key in present:
        by_kind["CRD" if key.kind == kinds.CRD else key.kind].append(key.path)
    kept = listing(count(len(paths), kind) for kind, paths in by_kind.items())
    since = view.last_change(operator.key)
    yield Symptom(
        operator.ref,
        f"Operator {operator.name} has no Subscription or CSV, and "
        f"{f'remains because of {kept}' if kept else 'lists no component'}.",
        evidence=lines(
            *(f"{kind}: {listing(paths)}." for kind, paths in by_kind.items()), f"The label that links them is {label}."
        ),
        related=tuple(Ref(key) for key in present),
        advice=_advice(by_kind.keys()),
        badge="leftover",
        since=since,
        grace=timeouts.when_watching(view, timeouts.STEP) if kept else timeouts.STEP,
    )


def _advice(kept_by: Collection[str]) -> str:
    if kinds.DEPLOYMENT in kept_by:
        return "Its Deployment may still be running unmanaged. If you create the Subscription again, OLM adopts it."
    if kept_by:
        return "To remove the Operator, remove its label from these objects and then delete it. Never delete the CRDs."
    return "The Operator object can be deleted."


@index(Subscription, Csv)
def _by_label(record: Record) -> Iterator[str]:
    yield from component_labels(record.meta.labels)
    if isinstance(record, Subscription):
        yield component_label(record.package, record.namespace)
    elif isinstance(record, Csv):
        yield from package_labels(record)


def _is_in_use(view: View, label: str) -> bool:
    # A Subscription in a re-create loop is mostly absent, but its operator was not uninstalled.
    return bool(view.lookup(_by_label, label)) or any(
        label in _by_label.values_of(last) and view.within(departures[-1].time, timeouts.STEP)
        for departures, last in view.repeatedly_departed(kinds.SUBSCRIPTION)
    )
