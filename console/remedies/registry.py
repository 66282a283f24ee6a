"""Finds every remedy, so that adding one takes no more than its file."""

from collections.abc import Mapping
from functools import cache

from console import remedies
from console.model.discovery import declared_in, subpackages
from console.remedies.remedy import Remedy


@cache
def all_remedies() -> Mapping[str, Remedy]:
    """Return every remedy by name, grouped by subject."""
    return {found.name: found for found in declared_in(Remedy, *subpackages(remedies))}
