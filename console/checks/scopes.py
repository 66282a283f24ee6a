"""What a check is run once for. An event runs it again only for the subjects that depend on that event."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

from console.model.record import Record
from console.state import indexes
from console.state.view import View

R = TypeVar("R", bound=Record)
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Scope(Generic[T]):
    keys: Callable[[View], frozenset[Hashable]]
    subject: Callable[[View, Any], T | None] = lambda view, key: key  # With None, the check is not run.


def fixed(*subjects: str) -> Scope[str]:
    return Scope(lambda view: frozenset(subjects))


def each(type: type[R]) -> Scope[R]:
    """Every object of this kind. For CSVs, the originals alone."""
    return _objects(type.KIND)


@cache
def _objects(kind: str) -> Scope[Any]:
    return Scope(lambda view: view.values(indexes.by_key(kind)), View.find)


CLUSTER = fixed("the cluster")
