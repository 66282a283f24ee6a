"""The order of work: an operator comes after those that it requires."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from console.olm.bundle import Bundle, depends_on

T = TypeVar("T")


def providers_first(bundles: Mapping[T, Collection[Bundle]]) -> list[T]:
    """Returns the keys in their own order, except that providers move ahead. A cycle keeps its order."""
    needs = {
        key: {other for other in bundles if other != key and _needs(bundles[key], bundles[other])} for key in bundles
    }
    ordered: list[T] = []
    while left := [key for key in bundles if key not in ordered]:
        ordered.append(next((key for key in left if needs[key].issubset(ordered)), left[0]))
    return ordered


def independent_groups(bundles: Mapping[T, Collection[Bundle]]) -> list[list[T]]:
    """Groups the keys that share an API, and so a CRD, or that require one another."""
    apis = {
        key: {(api.group, api.kind) for bundle in found for api in bundle.provides} for key, found in bundles.items()
    }
    packages = {key: {bundle.package for bundle in found} for key, found in bundles.items()}

    def are_related(one: T, other: T) -> bool:
        shared = apis[one] & apis[other] or packages[one] & packages[other]
        return bool(shared) or _needs(bundles[one], bundles[other]) or _needs(bundles[other], bundles[one])

    groups: list[list[T]] = []
    for key in bundles:
        related = [group for group in groups if any(are_related(key, other) for other in group)]
        groups = [*(group for group in groups if group not in related), [*(k for g in related for k in g), key]]
    return [providers_first({key: bundles[key] for key in bundles if key in group}) for group in groups]


def _needs(dependents: Collection[Bundle], providers: Collection[Bundle]) -> bool:
    return any(depends_on(dependent, provider) for dependent in dependents for provider in providers)
