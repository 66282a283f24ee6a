"""Events in, snapshots out, on one thread and with no clock of its own."""

from collections.abc import Sequence
from math import inf

from console.analysis.installed import operator_count
from console.checks.diagnosis import Diagnosis, SavedDiagnosis
from console.checks.registry import all_checks
from console.graph.forest import Trees
from console.graph.snapshot import Limited, Snapshot
from console.model import kinds
from console.model.events import (
    Change,
    Checkpoint,
    Covered,
    Event,
    Heartbeat,
    Notice,
    Opened,
    Progress,
    Read,
    Restore,
    SourceInfo,
    Synced,
    Timing,
)
from console.model.findings import Finding
from console.model.parsing import RECORD_TYPES
from console.model.silence import Silence
from console.session.selection import select_findings, select_trees
from console.state.indexes import by_namespace
from console.state.store import Store
from console.state.view import View, memoized

MOST_NOTICES = 200
# Findings are brought up to date when the events' own time has moved on this far, and for each snapshot.
STEP = 2.0

_UNOPENED = SourceInfo("cluster", "", Timing.SNAPSHOT)


class Pipeline:
    def __init__(
        self, namespace: str | None = None, silences: Sequence[Silence] = (), *, diagnoses: bool = True
    ) -> None:
        self._checks = list(all_checks().values()) if diagnoses else []
        self._namespace = namespace
        self._silences = silences
        self._open(_UNOPENED)

    def _open(self, info: SourceInfo) -> None:
        self.info = info
        self._use(Store(info.timing), None)
        self.now = self.last_contact = 0.0
        self.synced = False
        self._first_read = inf
        self._evaluated = -inf
        self._progress: Progress | None = None
        self._notices: dict[str, None] = {}

    def _use(self, store: Store, diagnosis: SavedDiagnosis | None) -> None:
        self.store = store
        self.diagnosis = Diagnosis(self._checks, store, diagnosis)
        self._trees = Trees(store)
        self._selected: tuple[int, tuple[Finding, ...]] = (-1, ())

    def apply(self, event: Event) -> None:
        match event:
            case Change():
                self._reach(event.time)
                self.store.apply(event)
            case Covered():
                self._reach(event.time, contact=event.status is not Read.STALE)
                self.store.cover(event)
            case Heartbeat():
                self._reach(event.time)
            case Synced():
                self._reach(event.time)
                if self.info.timing is not Timing.SNAPSHOT:
                    self.diagnosis.listed_for = event.time - self._first_read
                self.synced, self._progress = True, None
                self.evaluate()
            case Opened():
                self._open(event.info)
            case Progress():
                self._progress = None if self.synced else event
            case Notice(withdrawn=True):
                self._notices.pop(event.text, None)
            case Notice() if len(self._notices) < MOST_NOTICES:
                self._notices[event.text] = None
            case Checkpoint():
                times = (self.now, self.last_contact, self._evaluated)
                event.states[self] = (self.store.copy(), self.diagnosis.save(), times, dict(self._notices))
            case Restore():
                store, diagnosis, times, notices = event.checkpoint.states[self]
                self.store.graph.close()
                self._use(store.copy(), diagnosis)
                (self.now, self.last_contact, self._evaluated), self._notices = times, dict(notices)

    def evaluate(self, now: float = 0.0) -> None:
        """Bring the findings up to date. Time never goes back."""
        self.now = max(self.now, now)
        if self.synced:
            self.diagnosis.evaluate(self.now)
            self._evaluated = self.now

    def _reach(self, time: float, *, contact: bool = True) -> None:
        """The state so far held until `time`: judge it before it changes, so that a passing fault is seen."""
        if self.synced and time >= self._evaluated + STEP:
            self.evaluate()
            while self.now < (due := self.diagnosis.due) < time:
                self.evaluate(due)
            self._evaluated = time
        self.now, self._first_read = max(self.now, time), min(self._first_read, time)
        if contact:
            self.last_contact = max(self.last_contact, time)

    def view(self) -> View:
        self.store.graph.advance(self.now)
        return View(self.store)

    def snapshot(self) -> Snapshot:
        self.evaluate()
        view, diagnosis, coverage, namespace = self.view(), self.diagnosis, self.store.coverage, self._namespace
        if self._selected[0] != diagnosis.version:
            found = (*diagnosis.active.values(), *diagnosis.resolved.values())
            self._selected = diagnosis.version, select_findings(found, namespace, self._silences, self.info.name)
        findings = self._selected[1]
        pending = (waiting for waiting in diagnosis.pending.values() if namespace in (None, waiting.key.namespace))
        errors = {failure.code: failure.error for failure in diagnosis.failures}
        crashes = (
            f"The check {code} failed to run, so it may have missed a fault: {error}" for code, error in errors.items()
        )
        return Snapshot(
            source=self.info,
            time=self.now,
            synced=self.synced,
            last_contact=self.last_contact,
            namespace=namespace,
            progress=self._progress,
            findings=findings,
            pending=tuple(sorted(pending, key=lambda waiting: (waiting.key, waiting.code))),
            forest=select_trees(self._trees.forest(findings), namespace),
            coverage=tuple(
                entry
                for kind in sorted(RECORD_TYPES)
                for entry in coverage.entries(kind) or [Covered(self.now, kind, None, Read.NOT_COLLECTED)]
            ),
            stale=tuple(coverage.stale()),
            limited=_limited(view, namespace),
            failed_checks=diagnosis.failures,
            notices=(*self._notices, *crashes),
            operators=operator_count(view, namespace),
        )


@memoized
def _limited(view: View, namespace: str | None) -> tuple[Limited, ...]:
    """A kind suffices if it was read whole wherever an operator lives."""
    places = [namespace] if namespace else view.values(by_namespace(kinds.SUBSCRIPTION, kinds.CSV)) or [None]
    unread = {
        kind
        for kind in RECORD_TYPES
        if not view.is_complete(kind) and not all(view.is_complete(kind, place) for place in places)
    }
    if places == [None] and view.is_complete(kinds.SUBSCRIPTION) and view.is_complete(kinds.CSV):
        # There is no operator, so what is read only beside one is not missed.
        unread = {kind for kind in unread if view.status(kind) is not Read.PARTIAL}
    if view.timing is not Timing.SNAPSHOT and view.status(kinds.PACKAGE_MANIFEST) is Read.PARTIAL:
        unread.discard(kinds.PACKAGE_MANIFEST)  # A cluster is asked for the subscribed packages, which suffice.
    wanting = ((check.code, tuple(filter(unread.__contains__, check.needs))) for check in all_checks().values())
    return tuple(Limited(code, needs) for code, needs in wanting if needs)
