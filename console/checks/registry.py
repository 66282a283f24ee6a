"""Finds every check, so that adding one takes no more than its file."""

from collections.abc import Mapping
from functools import cache

from console import checks
from console.checks.check import Check
from console.model.discovery import declared_in, subpackages


@cache
def all_checks() -> Mapping[str, Check]:
    """By code, grouped by subject."""
    return {check.code: check for check in declared_in(Check, *subpackages(checks))}
