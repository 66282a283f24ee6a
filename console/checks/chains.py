"""Links each consequence to its cause."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from console.checks.check import Cause, Check, Symptom
from console.model.kinds import Key


class Candidate(NamedTuple):
    check: Check
    symptom: Symptom


class Chains:
    """Over candidates by finding id. `kept` are those that no `unless` removes."""

    def __init__(self, candidates: Mapping[str, Candidate]) -> None:
        self._candidates = candidates
        self._on: dict[Key, list[str]] = defaultdict(list)
        self._about: dict[Key, list[str]] = defaultdict(list)
        for id, (_, symptom) in candidates.items():
            self._on[symptom.object.key].append(id)
            for ref in symptom.related:
                self._about[ref.key].append(id)
        self.kept = dict(candidates)
        for id, (_, symptom) in candidates.items():
            if next(self._matching(id, symptom.unless), None):
                del self.kept[id]
        self._via: dict[str, str] = {}
        for id, (_, symptom) in self.kept.items():
            acyclic = (
                cause for cause in self._matching(id, symptom.causes) if id not in self.ancestry(cause)
            )
            if cause := next(acyclic, None):
                self._via[id] = cause

    def ancestry(self, id: str) -> list[str]:
        """The direct cause first and the root last. Empty for a root."""
        causes = []
        while id in self._via:
            id = self._via[id]
            causes.append(id)
        return causes

    def _matching(self, own_id: str, causes: tuple[Cause, ...]) -> Iterator[str]:
        for key, codes, related in causes:
            ids = [
                id
                for id in self._on.get(key, []) + (self._about.get(key, []) if related else [])
                if id != own_id
            ]
            for code in codes or (None,):
                yield from (id for id in ids if id in self.kept and code in (None, self.kept[id].check.code))
