"""Finds what the modules of a package declare."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import TypeVar

Declared = TypeVar("Declared")


def declared_in(type: type[Declared], *packages: ModuleType) -> Iterator[Declared]:
    for package in packages:
        for module in iter_modules(package.__path__, f"{package.__name__}."):
            yield from (value for value in vars(import_module(module.name)).values() if isinstance(value, type))


def subpackages(package: ModuleType) -> list[ModuleType]:
    modules = iter_modules(package.__path__, f"{package.__name__}.")
    return [import_module(module.name) for module in modules if module.ispkg]
