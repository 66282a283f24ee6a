"""What a check is run once for. An event runs it again only for the subjects that depend on that event."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, cast

from console.analysis.namespaces import OperatorNamespace, operator_namespace
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import OperatorCondition, OperatorGroup
from console.model.record import Record
from console.model.subscription import InstallPlan, Subscription
from console.model.workloads import Deployment
from console.olm.v0.condition_name import owning_csv
from console.olm.v1.ownership import extension_of
from console.state import indexes
from console.state.indexes import index
from console.state.view import View

R = TypeVar("R", bound=Record)
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Scope(Generic[T]):
    keys: Callable[[View], frozenset[Hashable]]
    subject: Callable[[View, Any], T | None] = lambda view, key: key  # With None, the check is not run.


def fixed(*subjects: str) -> Scope[str]:
    return Scope(lambda view: frozenset(subjects))


def each(*types: type[R]) -> Scope[R]:
    """Every object of these kinds. For CSVs, the originals alone."""
    objects = indexes.by_key(*(type.KIND for type in types))
    return Scope(lambda view: view.values(objects), lambda view, key: cast(R, view.find(key)))


@index(Subscription, Csv, InstallPlan, OperatorGroup, OperatorCondition, Deployment)
def _by_operator_namespace(record: Record) -> list[str]:
    unrelated = isinstance(record, Deployment) and not (
        record.labelled_csv or owning_csv(record) or extension_of(record)
    )
    return [] if unrelated else [record.namespace]


NAMESPACES: Scope[OperatorNamespace] = Scope(lambda view: view.values(_by_operator_namespace), operator_namespace)
COPIED_ORIGINALS: Scope[Key] = Scope(lambda view: view.values(indexes.BY_ORIGINAL))
CLUSTER = fixed("the cluster")
