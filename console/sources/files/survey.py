"""What files vouch for. Nothing in them says what was asked for, so it is inferred from what they hold."""

from collections import defaultdict
from collections.abc import Iterator

from console.model import kinds, names
from console.model.events import Covered, Read
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, known_kind
from console.model.parsing import RECORD_TYPES

# People add these from the catalogs' namespace to a dump of their own namespace.
_FROM_ELSEWHERE = (kinds.CATALOG_SOURCE, kinds.PACKAGE_MANIFEST)

Place = tuple[str, str | None]  # A kind, in one namespace or in all.


class Survey:
    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._vouched: dict[str, set[str]] = defaultdict(set)
        self._spread: set[str] = set()
        self._listed: set[Place] = set()
        self._damaged: dict[Place, str] = {}
        self._ruined = ""

    def glimpse(self, kind: str) -> None:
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
            self._vouched[kind.name].add(namespace)
        elsewhere = kind.name in _FROM_ELSEWHERE or names.CATALOG_POD in metadata.at("labels").raw
        if namespace and kind.name in RECORD_TYPES and not elsewhere:
            self._spread.add(namespace)

    def listed(self, kind: str, namespace: str | None) -> None:
        """A file that is known to list the kind there, even if it is empty."""
        self._seen.add(kind)
        self._listed.add((kind, namespace))

    def damaged(self, kind: str, namespace: str | None, why: str) -> None:
        self._seen.add(kind)
        self._damaged[kind, namespace] = why

    def ruined(self, why: str) -> None:
        """Anything may be missing, but for what a whole file lists."""
        self._ruined = why

    @property
    def empty(self) -> bool:
        return self._seen.isdisjoint(RECORD_TYPES)

    def entries(self) -> dict[Place, tuple[Read, str]]:
        whole = set(self._listed)
        for kind, namespaces in self._vouched.items():
            if not self._ruined and (kind, None) not in self._damaged:
                everywhere = len(self._spread) > 1 or not KINDS[kind].namespaced
                whole |= {(kind, None)} if everywhere else {(kind, each) for each in namespaces}
        return (
            {(kind, None): (Read.PARTIAL, self._ruined) for kind in self._seen}
            | dict.fromkeys(whole, (Read.COMPLETE, ""))
            | {place: (Read.PARTIAL, why) for place, why in self._damaged.items()}
        )


def coverage(time: float, *surveys: Survey) -> Iterator[Covered]:
    """A place is complete if any of the surveys has it whole."""
    tables = [survey.entries() for survey in surveys]
    places = {place for table in tables for place in table if place[0] in RECORD_TYPES}
    for kind, namespace in sorted(places, key=lambda place: (place[0], place[1] or "")):
        said = [entry for table in tables if (entry := table.get((kind, namespace), table.get((kind, None))))]
        status, detail = next((entry for entry in said if entry[0] is Read.COMPLETE), said[0])
        yield Covered(time, kind, namespace, status, detail)
