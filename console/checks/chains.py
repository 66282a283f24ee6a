"""Links each consequence to its cause. A change relinks only the findings that could depend on it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from console.checks.check import Cause, Check, Symptom
from console.model import codes
from console.model.kinds import Key

_ANY = "*"
_Term = tuple[Key, str, bool]  # An object, a code, and whether the object is only among the related.


class Candidate(NamedTuple):
    check: Check
    symptom: Symptom
    place: int = 0  # Its check's, in the registry.
    frozen: bool = False  # Its check cannot be trusted now, and this is what it last said.


def anywhere(kind: str, name: str = _ANY) -> Key:
    """For a Cause: the objects of this kind in any namespace, and of any name unless one is given."""
    return Key(kind, _ANY, name)


class Chains:
    """Over candidates by finding id. `kept` are those that no `unless` removes."""

    def __init__(self) -> None:
        self._candidates: dict[str, Candidate] = {}
        self._offers: dict[str, set[_Term]] = {}
        self._offering: dict[_Term, set[str]] = {}
        self._asking: dict[_Term, set[str]] = {}
        self._via: dict[str, str] = {}
        self.kept: dict[str, Candidate] = {}

    def update(self, changes: Mapping[str, Candidate | None], touched: Iterable[str] = ()) -> list[str]:
        """Returns the changed and the touched, and all that they may explain or remove."""
        affected = self._with_dependents({*changes, *touched})
        for id, candidate in changes.items():
            self._reindex(id, candidate)
        ordered = sorted(self._with_dependents(affected), key=self._order)
        for id in ordered:
            self._via.pop(id, None)
            self.kept.pop(id, None)
            if id in self._candidates and self._stands(id):
                self.kept[id] = self._candidates[id]
        for id in filter(self.kept.__contains__, ordered):
            kept = filter(self.kept.__contains__, self._matching(id, _causes(self.kept[id])))
            if cause := next((cause for cause in kept if id not in self.ancestry(cause)), None):
                self._via[id] = cause
        return ordered

    def ancestry(self, id: str) -> list[str]:
        """The direct cause first and the root last. Empty for a root."""
        causes = []
        while id in self._via:
            id = self._via[id]
            causes.append(id)
        return causes

    def _order(self, id: str) -> tuple[int, tuple[str, ...]]:
        candidate = self._candidates.get(id)
        return (candidate.place, candidate.symptom.object.key) if candidate else (-1, (id,))

    def _with_dependents(self, ids: set[str]) -> set[str]:
        waiting = list(ids)
        while waiting:
            for term in self._asking.keys() & self._offers.get(waiting.pop(), ()):
                waiting += self._asking[term] - ids
                ids |= self._asking[term]
        return ids

    def _reindex(self, id: str, candidate: Candidate | None) -> None:
        before, offered = self._candidates.pop(id, None), self._offers.pop(id, set())
        if candidate:
            same = before and before.symptom.related == candidate.symptom.related
            self._candidates[id], self._offers[id] = candidate, offered if same else _offers(candidate)
        for index, old, new in (
            (self._offering, offered, self._offers.get(id, set())),
            (self._asking, _asks(before), _asks(candidate)),
        ):
            for term in old - new:
                index[term].discard(id)
                if not index[term]:
                    del index[term]
            for term in new - old:
                index.setdefault(term, set()).add(id)

    def _stands(self, id: str, path: tuple[str, ...] = ()) -> bool:
        """One that is itself removed removes no other. Of two that remove each other, the later stays."""
        if id in path:
            return id == max(path[path.index(id) :], key=self._order)
        removers = self._matching(id, self._candidates[id].symptom.unless)
        return not any(self._stands(remover, (*path, id)) for remover in removers)

    def _matching(self, own_id: str, causes: tuple[Cause, ...]) -> Iterator[str]:
        for term in _terms(causes):
            if offering := self._offering.get(term):
                yield from sorted(offering - {own_id}, key=self._order)


def _causes(candidate: Candidate) -> tuple[Cause, ...]:
    """A reinstall deletes an operator's objects, so it explains any symptom on them until it has ended."""
    reinstalls = (codes.DANCE_UNFINISHED, codes.REPAIR_IN_PROGRESS)
    return Cause(candidate.symptom.object.key, reinstalls, related=True), *candidate.symptom.causes


def _terms(causes: Iterable[Cause]) -> Iterator[_Term]:
    for key, wanted, related in causes:
        for code in wanted or (_ANY,):
            yield from ((key, code, among_related) for among_related in ((False, True) if related else (False,)))


def _asks(candidate: Candidate | None) -> set[_Term]:
    return set(_terms((*_causes(candidate), *candidate.symptom.unless))) if candidate else set()


def _offers(candidate: Candidate) -> set[_Term]:
    key, offered = candidate.symptom.object.key, (candidate.check.code, _ANY)
    subjects = (key, anywhere(key.kind, key.name), anywhere(key.kind))
    own = {(subject, code, False) for subject in subjects for code in offered}
    return own | {(ref.key, code, True) for ref in candidate.symptom.related for code in offered}
