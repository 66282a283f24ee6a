"""The entries for what happened before the watch began, from the timestamps in the objects."""

from collections.abc import Iterator

from console.model import names
from console.model.csv import Csv
from console.model.platform import KubeEvent
from console.model.record import Record
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.model.workloads import Pod, ReplicaSet
from console.timeline.changes import is_bad
from console.timeline.entry import TimelineEntry, Topic


def past_entries(record: Record) -> list[TimelineEntry]:
    dated = sorted(((time, topic, text) for time, topic, text in _past(record) if time), key=lambda fact: fact[0])
    return [
        TimelineEntry(
            time, record.key, topic, text, warning=topic == "phase" and is_bad(text.partition(":")[0]), inferred=True
        )
        for time, topic, text in dated
    ]


def event_entry(event: KubeEvent, time: float) -> TimelineEntry:
    text = f"{event.reason}: {event.message}" + (f" (×{event.count})" if event.count > 1 else "")
    return TimelineEntry(event.last_seen or time, event.about, "event", text, event.reporter, warning=event.warning)


def _past(record: Record) -> Iterator[tuple[float | None, Topic, str]]:
    if isinstance(record, ReplicaSet) and record.revisions:
        values = listing(dict.fromkeys(container.condition_value or "(absent)" for container in record.containers))
        # Only its first revision has a time: a ReplicaSet that is rolled back to just takes a new number.
        later = f"; later also revision {listing(map(str, record.revisions[1:]), 8)}" if record.revisions[1:] else ""
        yield record.meta.created, "rollout", f"revision {record.revisions[0]}, {names.CONDITION_NAME} {values}{later}"
        return
    yield record.meta.created, "created", "created"
    if isinstance(record, Csv):
        for past in record.past:
            yield past.time, "phase", _joined(past.phase + (f" ({past.reason})" if past.reason else ""), past.message)
    elif isinstance(record, Subscription | InstallPlan):
        for condition in record.conditions:
            if condition.true or (isinstance(record, InstallPlan) and condition.false):
                state = condition.type if condition.true else f"Not {condition.type} ({condition.reason})"
                yield condition.since, "phase", _joined(state, condition.message)
    elif isinstance(record, Pod):
        for status in record.statuses:
            if status.exit_code:
                yield status.exited, "phase", f"{status.name} exited with {status.exit_code} ({status.exit_reason})"


def _joined(state: str, message: str) -> str:
    return f"{state}: {message}" if message else state
