"""Finds every check, so that adding one takes no more than its file."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from console.checks import field, founding
from console.checks.check import Check


@cache
def all_checks() -> Mapping[str, Check]:
    """By code, the founding faults first."""
    return {
        found.code: found
        for package in (founding, field)
        for module in iter_modules(package.__path__, f"{package.__name__}.")
        for found in vars(import_module(module.name)).values()
        if isinstance(found, Check)
    }
