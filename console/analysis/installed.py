"""Which objects stand for an operator. The header, `list` and the metrics all count these."""

from console.analysis.namespaces import OperatorNamespace, operator_namespace
from console.model import kinds
from console.model.csv import Csv
from console.model.operators import ClusterExtension
from console.state.indexes import by_namespace
from console.state.view import View, memoized


def unsubscribed_csvs(namespace: OperatorNamespace) -> list[Csv]:
    """Return the CSVs that no Subscription names and no other CSV replaces."""
    claims, successors = namespace.claims, namespace.successors
    return [csv for name, csv in namespace.csvs.items() if name not in claims and name not in successors]


def extensions_in(view: View, namespace: str | None) -> list[ClusterExtension]:
    return [found for found in view.all(ClusterExtension) if namespace in (None, found.install_namespace)]


@memoized
def operator_count(view: View, namespace: str | None) -> int:
    """Count the Subscriptions, the CSVs without one, and the ClusterExtensions."""
    names = [namespace] if namespace else view.values(by_namespace(kinds.SUBSCRIPTION, kinds.CSV))
    return sum(_count_in(view, name) for name in names) + len(extensions_in(view, namespace))


@memoized
def _count_in(view: View, name: str) -> int:
    namespace = operator_namespace(view, name)
    return len(namespace.subscriptions) + len(unsubscribed_csvs(namespace))
