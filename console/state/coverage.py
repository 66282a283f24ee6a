"""What was and was not read. Unknown is neither healthy nor missing."""

from console.model.events import Covered, Read


class Coverage:
    def __init__(self) -> None:
        self._entries: dict[str, dict[str | None, Covered]] = {}
        self.stale_kinds: frozenset[str] = frozenset()

    def copy(self) -> "Coverage":
        coverage = Coverage()
        coverage._entries = {kind: dict(entries) for kind, entries in self._entries.items()}
        coverage.stale_kinds = self.stale_kinds
        return coverage

    def apply(self, covered: Covered) -> None:
        entries = self._entries.setdefault(covered.kind, {})
        entries[covered.namespace] = covered
        general = entries.get(None)
        # A namespace that is no longer followed needs no entry, or churn would grow this for ever.
        repeats = general and (general.status, general.detail) == (covered.status, covered.detail)
        if covered.namespace and repeats and covered.status is not Read.COMPLETE:
            del entries[covered.namespace]
        if covered.status is Read.STALE or covered.kind in self.stale_kinds:
            self.stale_kinds = frozenset(entry.kind for entry in self.stale())

    def status(self, kind: str, namespace: str | None = None) -> Read:
        """A namespace's own entry wins over the one for all namespaces."""
        entries = self._entries.get(kind, {})
        entry = entries.get(namespace or None) or entries.get(None)
        return entry.status if entry else Read.NOT_COLLECTED

    def is_complete(self, kind: str, namespace: str | None = None) -> bool:
        """Whether an object that is not in the store is not in the cluster either."""
        places = [namespace] if namespace else [None, *self._entries.get(kind, ())]
        return all(self.status(kind, place) in (Read.COMPLETE, Read.NOT_INSTALLED) for place in places)

    def entries(self, kind: str) -> list[Covered]:
        return sorted(self._entries.get(kind, {}).values(), key=lambda entry: entry.namespace or "")

    def stale(self) -> list[Covered]:
        return [entry for kind in self._entries for entry in self._entries[kind].values() if entry.status is Read.STALE]
