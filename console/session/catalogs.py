"""Where a session finds the content of a catalog: in what --catalog gave, or else on the cluster."""

import threading
from collections.abc import Sequence
from typing import NamedTuple

from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.olm.catalog import CatalogContent, VisibleCatalog
from console.source import Source

IMAGE_PREFIX = "docker://"


class CatalogArgument(NamedTuple):
    source: str  # As in GivenCatalog.
    place: str  # A path, or an image after IMAGE_PREFIX.


class GivenCatalog(NamedTuple):
    source: str  # The name of the catalog that it stands for, with or without the namespace. Empty for any.
    content: CatalogContent


def stand_in(given: Sequence[GivenCatalog], key: Key) -> CatalogContent | None:
    """Of several, the first that has a package is used for it."""
    named = [content for source, content in given if source and source in (key.name, key.path)]
    contents = named or [content for source, content in given if not source]
    if len(contents) < 2:
        return next(iter(contents), None)
    packages = {name: package for content in reversed(contents) for name, package in content.packages.items()}
    return CatalogContent(contents[0].name, packages)


class CatalogReads:
    """A `ContentOf` that reads each catalog at most once. Any number of threads can use it."""

    def __init__(self, source: Source, given: Sequence[GivenCatalog] = ()) -> None:
        self._source = source
        self._given = given
        self._locks: dict[Key, threading.Lock] = {}
        self._contents: dict[Key, CatalogContent] = {}
        self.failures: dict[Key, str] = {}

    def __call__(self, catalog: VisibleCatalog) -> CatalogContent:
        key = catalog.key
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._contents and key not in self.failures:
                try:
                    self._contents[key] = stand_in(self._given, key) or self._read(catalog)
                except CannotProceed as error:
                    name = key if key.name else f"the {key.kind}s{f' in {key.namespace}' if key.namespace else ''}"
                    self.failures[key] = f"Could not read the contents of {name}. {error.message.rstrip('.')}."
        if key in self.failures:
            raise CannotProceed(self.failures[key])
        return self._contents[key]

    def _read(self, catalog: VisibleCatalog) -> CatalogContent:
        if (reader := self._source.catalogs) is None:
            raise CannotProceed("The input does not contain them. Provide the catalog with --catalog.")
        if catalog.record is None:
            raise CannotProceed(f"You do not have permission to list {catalog.key.kind}s in that namespace.")
        return reader.read(catalog.record)
