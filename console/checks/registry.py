"""Finds every check, so that adding one takes no more than its file."""

from collections.abc import Mapping
from functools import cache

from console.checks import field, founding
from console.checks.check import Check
from console.model.discovery import declared_in


@cache
def all_checks() -> Mapping[str, Check]:
    """By code, the founding faults first."""
    return {check.code: check for check in declared_in(Check, founding, field)}
