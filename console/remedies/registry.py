"""Finds every remedy, so that adding one takes no more than its file."""

from collections.abc import Mapping
from functools import cache

from console.model.discovery import declared_in
from console.remedies import dance, field, founding
from console.remedies.remedy import Remedy


@cache
def all_remedies() -> Mapping[str, Remedy]:
    """By name, those for the founding faults first."""
    return {found.name: found for found in declared_in(Remedy, founding, field, dance)}
