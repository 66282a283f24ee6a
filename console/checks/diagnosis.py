"""Turns symptoms into findings: settle before alarming, and remember what has cleared."""

from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

from msgspec import structs

from console.analysis.timeouts import RACE
from console.checks.chains import Candidate, Chains
from console.checks.check import Check
from console.checks.runs import CheckRun
from console.graph.snapshot import Pending
from console.model.events import Timing
from console.model.findings import Finding
from console.state.store import Store

MOST_RESOLVED = 500


class _Onset(NamedTuple):
    since: float | None
    not_before: float


class Diagnosis:
    def __init__(self, checks: Iterable[Check], timing: Timing) -> None:
        self._runs = [CheckRun(check) for check in checks]
        self._timing = timing
        self._onsets: dict[str, _Onset] = {}
        self._first_look = True
        self.active: dict[str, Finding] = {}
        self.resolved: dict[str, Finding] = {}
        self.pending: list[Pending] = []

    @property
    def due(self) -> float:
        """When the findings may next change with no event."""
        wakes = (run.wake for run in self._runs if not run.frozen)
        return min((*wakes, *(each.due for each in self.pending)), default=inf)

    @property
    def failures(self) -> dict[str, str]:
        return {run.check.code: run.failure for run in self._runs if run.failure}

    def evaluate(self, store: Store, now: float, breathe: Callable[[], None] = lambda: None) -> None:
        stale_kinds = {entry.kind for entry in store.coverage.stale()}
        changed = False
        for run in self._runs:
            changed |= run.update(store, now, self._timing, stale_kinds)
            breathe()
        if changed or now >= self.due:
            self._settle(now)
        self._first_look = False

    def _settle(self, now: float) -> None:
        chains = Chains(
            {
                id: Candidate(run.check, symptom)
                for run in self._runs
                for id, symptom in run.symptoms.items()
                # During a gap in the watch, what was found stays and nothing new is said.
                if not run.frozen or id in self.active
            }
        )
        for id, finding in self.active.items():
            if finding.caused_by and id in chains.kept and not chains.ancestry(id):
                # Its cause is cured, so it gets its whole grace to recover before it is a fault of its own.
                self._onsets[id] = _Onset(now, now + chains.kept[id].symptom.grace)
        self._onsets = {id: self._onset(id, candidate, now) for id, candidate in chains.kept.items()}
        active: dict[str, Finding] = {}
        self.pending = []
        for id, candidate in chains.kept.items():
            causes = chains.ancestry(id)
            root = causes[-1] if causes else id
            # A consequence waits for its root, or it would pass for one. A settled root then vouches for it.
            own = -inf if id in self.active else self._due(id, min(candidate.symptom.grace, RACE))
            due = max(self._due(root, chains.kept[root].symptom.grace), own)
            if due <= now:
                active[id] = _finding(candidate, self._onsets[id].since, causes)
            elif id in self.active and self.active[id].caused_by is None:
                active[id] = _finding(candidate, self._onsets[id].since, [])
            else:
                self.pending.append(Pending(candidate.check.code, candidate.symptom.object.key, due))
        for id, finding in self.active.items():
            if id not in active:
                self.resolved[id] = structs.replace(finding, resolved=now)
        recent = [(id, finding) for id, finding in self.resolved.items() if id not in active]
        self.active, self.resolved = active, dict(recent[-MOST_RESOLVED:])

    def _onset(self, id: str, candidate: Candidate, now: float) -> _Onset:
        since, known = candidate.symptom.since, self._onsets.get(id)
        if known:
            # An object that keeps changing must not keep putting its finding off.
            return known if since is None or known.since is None else known._replace(since=min(since, known.since))
        if self._first_look:
            return _Onset(since, -inf)
        return _Onset(now if since is None else since, now + min(candidate.symptom.grace, RACE))

    def _due(self, id: str, grace: float) -> float:
        since, not_before = self._onsets[id]
        waived = self._timing is Timing.SNAPSHOT and grace <= RACE
        shown = id in self.active and self.active[id].caused_by is None
        if since is None or waived or not grace or shown:
            return -inf
        return max(since + grace, not_before)


def _finding(candidate: Candidate, since: float | None, causes: list[str]) -> Finding:
    check, symptom = candidate
    return Finding(
        code=check.code,
        severity=symptom.severity or check.severity,
        object=symptom.object,
        message=symptom.message,
        evidence=symptom.evidence,
        related=symptom.related,
        remedies=symptom.remedies,
        advice=symptom.advice,
        commands=symptom.commands,
        original=symptom.original,
        badge=symptom.badge,
        strips=symptom.strips,
        since=since,
        caused_by=causes[-1] if causes else None,
        via=causes[0] if causes else None,
    )
