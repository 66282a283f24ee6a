"""Collects the milestones of a session while its events go by."""

from collections import deque

from console.model import kinds
from console.model.csv import Csv
from console.model.events import Change, Covered, Event, Read, Synced
from console.model.findings import Severity
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.platform import KubeEvent
from console.model.record import Record
from console.model.subscription import Subscription
from console.session.session import Session
from console.state.store import Store
from console.timeline.edits import edit, is_followed, past_edits
from console.timeline.finding_history import FindingHistory
from console.timeline.installs import Installs
from console.timeline.milestone import Milestone
from console.timeline.relations import Relations, was_just_created

MOST_MILESTONES = 100_000


class Chronicle:
    """Create it before the session loads."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.milestones: deque[Milestone] = deque(maxlen=MOST_MILESTONES)
        self.findings = FindingHistory()
        self.relations = Relations()
        self.operators: dict[Key, Subscription | ClusterExtension] = {}  # Those that were deleted too.
        self.uids: set[str] = set()  # They identify the cluster.
        self.start = 0.0  # The time of the first view.
        self.has_field_managers = False
        self._installs = Installs()
        self._deleted: set[Key] = set()
        self._now = 0.0
        self._synced = self._stale = False
        session.observe(self._observe)

    def _observe(self, event: Event, store: Store) -> None:
        # The findings are those from before this event.
        self.findings.update(self.session.diagnosis, self._now)
        self._now = max(self._now, getattr(event, "time", 0.0))
        if isinstance(event, Change):
            self._change(event, store)
        elif isinstance(event, Synced) and not self._synced:
            self.start, self._synced = event.time, True
        elif isinstance(event, Covered) and event.kind == kinds.SUBSCRIPTION:
            self._coverage(event)

    def _change(self, change: Change, store: Store) -> None:
        record = change.record
        before = store.records.get(record.key)
        if isinstance(record, KubeEvent):
            if record.warning and change.type != "DELETED" and record != before:
                self.milestones.append(_event(record, change.time))
            return
        if isinstance(record, Csv) and record.is_copy:
            return
        self.relations.add(record)
        if is_followed(record):
            self._followed(change, before if before and before.uid == record.uid else None, store)

    def _followed(self, change: Change, before: Record | None, store: Store) -> None:
        record, meta = change.record, change.record.meta
        if isinstance(record, Subscription | ClusterExtension):
            self.operators[record.key] = record
        self.has_field_managers |= meta.written is not None
        is_new = self._synced and was_just_created(change)
        self.milestones += self._installs.milestones(change, before, is_new=is_new)
        if change.type == "DELETED":
            self._deleted.add(record.key)
            return
        if before is None and not (record.uid and record.uid in self.uids):  # Or else it has come back into view.
            self.milestones += past_edits(change, is_new=is_new, recreated=record.key in self._deleted)
        # Most writes are to the status, and need not be decoded.
        elif before and (before.meta != meta or not meta.generation):
            self.milestones += edit(change, store.document(record.key) or {})
        self.uids.add(record.uid)

    def _coverage(self, covered: Covered) -> None:
        if (stale := covered.status is Read.STALE) != self._stale:
            self._stale = stale
            text = "The watch went down. Changes may be missing, or dated late." if stale else "The watch is back."
            severity = Severity.WARNING if stale else None
            self.milestones.append(Milestone(covered.time, "watch", None, text, severity=severity, recovery=not stale))


def _event(event: KubeEvent, time: float) -> Milestone:
    text = f"Warning event {event.reason}: {event.message}"
    return Milestone(
        event.last_seen or time, "event", event.about, text, event.reporter, minor=True, subject=event.reason
    )
