"""Turns symptoms into findings: settle before alarming, and remember what has cleared."""

from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from msgspec import structs

from console.analysis.timeouts import RACE
from console.checks.chains import Candidate, Chains
from console.checks.check import Check
from console.checks.runs import CheckRunner, RunKey
from console.graph.snapshot import FailedCheck, Pending
from console.model.clock import latest
from console.model.events import Timing
from console.model.findings import Finding, Observation
from console.state.store import Store

MOST_RESOLVED = 500


class _Onset(NamedTuple):
    since: float | None
    not_before: float
    appeared: float | None = None  # None if it was there at the first look.


class SavedDiagnosis(NamedTuple):
    said: dict[RunKey, dict[str, Candidate]]
    onsets: dict[str, _Onset]
    active: dict[str, Finding]
    resolved: dict[str, Finding]


class Diagnosis:
    def __init__(self, checks: Iterable[Check], store: Store, earlier: SavedDiagnosis | None = None) -> None:
        saved = earlier or SavedDiagnosis({}, {}, {}, {})
        self._store = store
        self._runner = CheckRunner(checks, store, saved.said)
        self._chains = Chains()
        self._first_look = earlier is None
        self._onsets, self.active, self.resolved = dict(saved.onsets), dict(saved.active), dict(saved.resolved)
        self.pending: dict[str, Pending] = {}
        self._next_pending = inf
        self.listed_for = 0.0  # The seconds between the first list of the first view and its last.
        self.version = 0  # Rises when the findings change.

    def save(self) -> SavedDiagnosis:
        return SavedDiagnosis(dict(self._runner.said), dict(self._onsets), dict(self.active), dict(self.resolved))

    @property
    def due(self) -> float:
        """When the findings may next change with no event."""
        return min(self._store.graph.next_timer, self._next_pending)

    @property
    def failures(self) -> tuple[FailedCheck, ...]:
        return tuple(sorted(self._runner.failures.values()))

    def evaluate(self, now: float) -> None:
        self._store.graph.advance(now)
        # During a gap in the watch, what was found stays and nothing new is said.
        changes = {
            id: None if candidate and candidate.frozen and id not in self.active else candidate
            for id, candidate in self._runner.update().items()
        }
        if changes or now >= self._next_pending:
            due = (id for id, pending in self.pending.items() if pending.due <= now)
            self._settle(self._chains.update(changes, due), now)
            self._next_pending = min((pending.due for pending in self.pending.values()), default=inf)
        self._first_look = False

    def _settle(self, ids: list[str], now: float) -> None:
        for id in ids:
            self.pending.pop(id, None)
            if (candidate := self._chains.kept.get(id)) is None:
                self._onsets.pop(id, None)
                continue
            if id in self.active and self.active[id].caused_by and not self._chains.ancestry(id):
                # Its cause is fixed, so it gets its whole grace to recover before it is a fault of its own.
                self._onsets[id] = self._onsets[id]._replace(since=now, not_before=now + candidate.symptom.grace)
            self._onsets[id] = self._onset(id, candidate, now)
        for id, finding in [(id, self._judge(id, now)) for id in ids]:
            before = self.active.pop(id, None)
            self.version += finding != before
            if finding:
                self.active[id] = finding
                self.resolved.pop(id, None)
            elif before:
                self.resolved[id] = structs.replace(before, resolved=now)
        while len(self.resolved) > MOST_RESOLVED:
            del self.resolved[next(iter(self.resolved))]

    def _judge(self, id: str, now: float) -> Finding | None:
        """None for one that has gone, or is noted as pending."""
        kept = self._chains.kept
        if (candidate := kept.get(id)) is None:
            return None
        causes = self._chains.ancestry(id)
        root = causes[-1] if causes else id
        # A consequence waits for its root, or it would pass for one. A settled root then vouches for it.
        own = -inf if id in self.active else self._due(id, min(candidate.symptom.grace, RACE))
        due = max(self._due(root, kept[root].symptom.grace), own)
        if causes and kept[root].symptom.expects_consequences:
            due = inf
        if due <= now:
            return _finding(candidate, self._began(id, causes), causes)
        if id in self.active and self.active[id].caused_by is None:
            return _finding(candidate, self._began(id, []), [])
        self.pending[id] = Pending(candidate.check.code, candidate.symptom.object.key, due)
        return None

    def _began(self, id: str, causes: list[str]) -> float | None:
        """Returns the time of the fault itself. A consequence is no older than its root cause."""
        onset, symptom = self._onsets[id], self._chains.kept[id].symptom
        own = onset.appeared if symptom.undated else min(filter(None, (symptom.since, onset.since)), default=None)
        return latest(own, self._began(causes[-1], [])) if causes else own

    def _onset(self, id: str, candidate: Candidate, now: float) -> _Onset:
        since, known = candidate.symptom.since, self._onsets.get(id)
        if known:
            # An object that keeps changing must not keep putting its finding off.
            return known if since is None or known.since is None else known._replace(since=min(since, known.since))
        if self._first_look:
            # What changed while the kinds were being listed may show in one list and not yet in another.
            return _Onset(
                since, -inf if since is None else since + min(candidate.symptom.grace, RACE) + self.listed_for
            )
        return _Onset(now if since is None else since, now + min(candidate.symptom.grace, RACE), now)

    def _due(self, id: str, grace: float) -> float:
        since, not_before, _ = self._onsets[id]
        waived = self._store.timing is Timing.SNAPSHOT and grace <= RACE
        shown = id in self.active and self.active[id].caused_by is None
        if since is None or waived or not grace or shown:
            return -inf
        return max(since + grace, not_before)


def _finding(candidate: Candidate, since: float | None, causes: list[str]) -> Finding:
    check, symptom = candidate.check, candidate.symptom
    return Finding(
        **{field: getattr(symptom, field) for field in Observation.__struct_fields__},
        code=check.code,
        severity=symptom.severity or check.severity,
        since=since,
        caused_by=causes[-1] if causes else None,
        via=causes[0] if causes else None,
    )
