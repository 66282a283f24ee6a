"""Secondary indexes, as in client-go: a function says under which values a record is found."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, Generic, TypeVar

from console.model.csv import Csv
from console.model.kinds import CSV, Key
from console.model.record import Record

R = TypeVar("R", bound=Record)
V = TypeVar("V", bound=Hashable)

# Copies are indexed apart from originals, so that a storm among thousands of them disturbs few checks.
COPY = "Copy"
_BY_KEY = attrgetter("meta.key")


@dataclass(frozen=True, eq=False)
class Index(Generic[R, V]):
    """The store builds it at its first use, and keeps it up to date from then on."""

    kinds: tuple[str, ...]
    values_of: Callable[[R], Iterable[V]]
    per_namespace: bool = False  # Each namespace has its own, and a lookup must name one.
    order: Callable[[R], Any] = _BY_KEY  # No two records may tie.

    @cached_property
    def object_kinds(self) -> frozenset[str]:
        return frozenset(CSV if kind == COPY else kind for kind in self.kinds)

    def buckets_of(self, record: R) -> set[Hashable]:
        values = self.values_of(record)
        return {(record.meta.key.namespace, value) for value in values} if self.per_namespace else set(values)


def index(
    *types: type[R], per_namespace: bool = False, order: Callable[[R], Any] = _BY_KEY
) -> Callable[[Callable[[R], Iterable[V]]], Index[R, V]]:
    return lambda values_of: Index(tuple(type.KIND for type in types), values_of, per_namespace, order)


def indexed_kind(record: Record) -> str:
    return COPY if isinstance(record, Csv) and record.is_copy else record.meta.key.kind


@cache
def by_namespace(*kinds: str) -> Index[Record, str]:
    return Index(kinds, lambda record: (record.meta.key.namespace,))


@cache
def by_key(*kinds: str) -> Index[Record, Key]:
    return Index(kinds, lambda record: (record.meta.key,))


@cache
def unfiltered(kind: str) -> Index[Record, None]:
    return Index((kind,), lambda _: (None,))


@cache
def by_owner(kind: str) -> Index[Record, Key]:
    return Index((kind,), lambda record: (owner.key for owner in record.meta.owners if owner.known))


BY_ORIGINAL: Index[Csv, Key] = Index((COPY,), lambda copy: (copy.original_key,))
