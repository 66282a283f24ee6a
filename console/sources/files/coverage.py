"""How much of each kind some files hold. They do not say what was asked for, so it is inferred."""

from collections import defaultdict
from collections.abc import Iterator

from console.model import kinds, names
from console.model.events import Covered, Read
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, known_kind
from console.model.parsing import RECORD_TYPES

# People add these from the catalogs' namespace to a dump of their own namespace.
_FROM_ELSEWHERE = (kinds.CATALOG_SOURCE, kinds.PACKAGE_MANIFEST)

KindScope = tuple[str, str | None]  # A kind, in one namespace or in all.


class FileCoverage:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._namespaces_of: dict[str, set[str]] = defaultdict(set)
        self._namespaces: set[str] = set()
        self._listed: set[KindScope] = set()
        self._damaged: dict[KindScope, str] = {}
        self._truncated = ""
        self.folders: set[str] | None = None  # A must-gather speaks only of the namespaces that it has a folder for.

    def note_some(self, kind: str) -> None:
        """Some objects of this kind are here, with no promise of the rest."""
        self._seen.add(kind)

    def note(self, document: Json) -> None:
        """An object from a listing of its kind."""
        fields = Fields(document)
        kind, metadata = known_kind(fields.text("apiVersion"), fields.text("kind")), fields.at("metadata")
        if kind is None:
            return
        self._seen.add(kind.name)
        namespace = metadata.text("namespace") if kind.namespaced else ""
        if kind.name == kinds.PACKAGE_MANIFEST:
            namespace = fields.at("status").text("catalogSourceNamespace") or namespace
        if namespace or not kind.namespaced:
            self._namespaces_of[kind.name].add(namespace)
        elsewhere = kind.name in _FROM_ELSEWHERE or names.CATALOG_POD in metadata.at("labels").raw
        if namespace and kind.name in RECORD_TYPES and not elsewhere:
            self._namespaces.add(namespace)

    def listed(self, kind: str, namespace: str | None) -> None:
        """A file that is known to list the kind there, even if it is empty."""
        self._seen.add(kind)
        self._listed.add((kind, namespace))

    def damaged(self, kind: str, namespace: str | None, why: str) -> None:
        self._seen.add(kind)
        self._damaged[kind, namespace] = why

    def truncated(self, why: str) -> None:
        """Anything may be missing, but for what a whole file lists."""
        self._truncated = why

    @property
    def empty(self) -> bool:
        return self._seen.isdisjoint(RECORD_TYPES)

    def entries(self) -> dict[KindScope, tuple[Read, str]]:
        whole = set(self._listed)
        for kind, namespaces in self._namespaces_of.items():
            if not self._truncated and (kind, None) not in self._damaged:
                everywhere = len(self._namespaces) > 1
                if not KINDS[kind].namespaced or (everywhere and self.folders is None):
                    whole.add((kind, None))
                else:
                    whole |= {(kind, name) for name in namespaces.union(self.folders or () if everywhere else ())}
        return (
            {(kind, None): (Read.PARTIAL, self._truncated) for kind in self._seen}
            | dict.fromkeys(whole, (Read.COMPLETE, ""))
            | {place: (Read.PARTIAL, why) for place, why in self._damaged.items()}
        )


def merged_coverage(time: float, *coverages: FileCoverage) -> Iterator[Covered]:
    """A place is complete if any of them has it whole."""
    tables = [coverage.entries() for coverage in coverages]
    places = {place for table in tables for place in table if place[0] in RECORD_TYPES}
    for kind, namespace in sorted(places, key=lambda place: (place[0], place[1] or "")):
        said = [entry for table in tables if (entry := table.get((kind, namespace), table.get((kind, None))))]
        status, detail = next((entry for entry in said if entry[0] is Read.COMPLETE), said[0])
        yield Covered(time, kind, namespace, status, detail)
