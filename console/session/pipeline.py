"""Events in, snapshots out, on one thread and with no clock of its own."""

from collections.abc import Callable, Sequence
from math import inf

from console.checks.diagnosis import Diagnosis
from console.checks.registry import all_checks
from console.graph.forest import build_forest
from console.graph.snapshot import Limited, Snapshot
from console.model import kinds
from console.model.events import (
    Change,
    Covered,
    Event,
    Heartbeat,
    Notice,
    Opened,
    Progress,
    Read,
    SourceInfo,
    Synced,
    Timing,
)
from console.model.parsing import RECORD_TYPES
from console.model.silence import Silence
from console.session.selection import select_findings, select_trees
from console.state.store import Store
from console.state.view import View

MOST_NOTICES = 200
# Findings are brought up to date when the events' own time has moved on this far.
STEP = 0.25

_UNOPENED = SourceInfo("cluster", "", Timing.SNAPSHOT)


class Pipeline:
    def __init__(
        self, namespace: str | None = None, silences: Sequence[Silence] = (), breathe: Callable[[], None] = lambda: None
    ) -> None:
        """`breathe` is called between the parts of long work, and may pause."""
        self._breathe = breathe
        self._namespace = namespace
        self._silences = silences
        self._open(_UNOPENED)

    def _open(self, info: SourceInfo) -> None:
        self.info = info
        self.store = Store()
        self.diagnosis = Diagnosis(all_checks().values(), info.timing)
        self.now = self.last_contact = 0.0
        self.synced = False
        self._evaluated = -inf
        self._progress: Progress | None = None
        self._notices: dict[str, None] = {}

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
                self.synced, self._progress = True, None
                self.evaluate()
            case Opened():
                self._open(event.info)
            case Progress():
                self._progress = None if self.synced else event
            case Notice() if len(self._notices) < MOST_NOTICES:
                self._notices[event.text] = None

    def evaluate(self, now: float = 0.0) -> None:
        """Bring the findings up to date. Time never goes back."""
        self.now = max(self.now, now)
        if self.synced:
            self.diagnosis.evaluate(self.store, self.now, self._breathe)
            self._evaluated = self.now

    def _reach(self, time: float, *, contact: bool = True) -> None:
        """The state so far held until `time`: judge it before it changes, so that a passing fault is seen."""
        if self.synced and time >= self._evaluated + STEP:
            self.evaluate()
            while self.now < (due := self.diagnosis.due) < time:
                self.evaluate(due)
            self._evaluated = time
        self.now = max(self.now, time)
        if contact:
            self.last_contact = max(self.last_contact, time)

    def view(self) -> View:
        return View(self.store, self.now, self.info.timing)

    def snapshot(self) -> Snapshot:
        self.evaluate()
        diagnosis, coverage, namespace = self.diagnosis, self.store.coverage, self._namespace
        found = (*diagnosis.active.values(), *diagnosis.resolved.values())
        findings = select_findings(found, namespace, self._silences, self.info.name)
        failures = (
            f"The check {code} failed, and may have missed a fault: {why}" for code, why in diagnosis.failures.items()
        )
        return Snapshot(
            source=self.info,
            time=self.now,
            synced=self.synced,
            last_contact=self.last_contact,
            namespace=namespace,
            progress=self._progress,
            findings=findings,
            pending=tuple(each for each in diagnosis.pending if namespace in (None, each.key.namespace)),
            forest=select_trees(build_forest(self.view(), findings), namespace),
            coverage=tuple(
                entry
                for kind in sorted(RECORD_TYPES)
                for entry in coverage.entries(kind) or [Covered(self.now, kind, None, Read.NOT_COLLECTED)]
            ),
            stale=tuple(coverage.stale()),
            limited=self._limited(),
            notices=(*self._notices, *failures),
        )

    def _limited(self) -> tuple[Limited, ...]:
        """A kind suffices if it was read whole wherever an operator lives."""
        store = self.store
        homes = {*store.shelves.get(kinds.SUBSCRIPTION, ()), *store.shelves.get(kinds.CSV, ())}
        places = [self._namespace] if self._namespace else homes or [None]
        unread = {kind for kind in RECORD_TYPES if not all(store.coverage.whole(kind, place) for place in places)}
        wanting = ((check.code, tuple(filter(unread.__contains__, check.needs))) for check in all_checks().values())
        return tuple(Limited(code, needs) for code, needs in wanting if needs)
