"""Links each consequence to its cause."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from console.checks.check import Cause, Check, Symptom
from console.model.kinds import Key

_ANY = "*"
_Index = dict[tuple[Key, str], list[str]]  # Finding ids, by object and code.


class Candidate(NamedTuple):
    check: Check
    symptom: Symptom


def anywhere(kind: str, name: str = _ANY) -> Key:
    """For a Cause: the objects of this kind in any namespace, and of any name unless one is given."""
    return Key(kind, _ANY, name)


class Chains:
    """Over candidates by finding id. `kept` are those that no `unless` removes."""

    def __init__(self, candidates: Mapping[str, Candidate]) -> None:
        self._on: _Index = defaultdict(list)
        self._about: _Index = defaultdict(list)
        for id, (check, symptom) in candidates.items():
            key = symptom.object.key
            for code in (check.code, _ANY):
                for subject in (key, anywhere(key.kind, key.name), anywhere(key.kind)):
                    self._on[subject, code].append(id)
                for ref in symptom.related:
                    self._about[ref.key, code].append(id)
        self._candidates = candidates
        self._standing: dict[str, bool] = {}
        self.kept = {id: candidate for id, candidate in candidates.items() if self._stands(id)}
        self._via: dict[str, str] = {}
        for id, (_, symptom) in self.kept.items():
            kept = (cause for cause in self._matching(id, symptom.causes) if cause in self.kept)
            if cause := next((each for each in kept if id not in self.ancestry(each)), None):
                self._via[id] = cause

    def ancestry(self, id: str) -> list[str]:
        """The direct cause first and the root last. Empty for a root."""
        causes = []
        while id in self._via:
            id = self._via[id]
            causes.append(id)
        return causes

    def _stands(self, id: str) -> bool:
        """One that is itself removed removes no other. Of two that remove each other, one stays."""
        if id not in self._standing:
            self._standing[id] = False
            self._standing[id] = not any(map(self._stands, self._matching(id, self._candidates[id].symptom.unless)))
        return self._standing[id]

    def _matching(self, own_id: str, causes: tuple[Cause, ...]) -> Iterator[str]:
        for key, codes, related in causes:
            for code in codes or (_ANY,):
                for index in (self._on, self._about) if related else (self._on,):
                    yield from (id for id in index.get((key, code), ()) if id != own_id)
