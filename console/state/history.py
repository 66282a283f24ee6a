"""The bounded past that shows faults over time: re-creations, and changes of the condition name."""

from collections import OrderedDict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from console.model import kinds
from console.model.kinds import Key
from console.model.record import Record
from console.model.workloads import Deployment

MOST_NAMES = 10_000
MOST_DEPARTURES = 600
MOST_VALUES = 120

# These come and go by design, in numbers that would push all else out.
_EPHEMERAL = frozenset({kinds.POD, kinds.REPLICA_SET, kinds.EVENT, kinds.JOB, kinds.ENDPOINT_SLICE})


class Departure(NamedTuple):
    uid: str
    time: float


class Departed(NamedTuple):
    """The incarnations that one name has lost, oldest first, and the last of them as it was."""

    departures: tuple[Departure, ...]
    last: Record


class Value(NamedTuple):
    time: float
    value: str


class History:
    """What it holds is never changed in place, so a shallow copy is a checkpoint."""

    def __init__(self) -> None:
        self._departed: OrderedDict[Key, Departed] = OrderedDict()
        self._repeated: set[Key] = set()
        self._arrived: dict[Key, float] = {}
        self._touched: dict[Key, float] = {}
        self._condition_names: dict[Key, dict[str, tuple[Value, ...]]] = {}

    def note_arrival(self, time: float, record: Record) -> None:
        if record.key in self._departed:
            self._arrived[record.key] = time

    def note_change(self, time: float, before: Record, after: Record) -> None:
        self._touched[after.key] = time
        if isinstance(before, Deployment) and isinstance(after, Deployment):
            self._note_condition_names(time, before, after)

    def note_departure(self, time: float, record: Record) -> bool:
        """Whether this name has now departed more than once."""
        key = record.key
        for per_object in (self._touched, self._arrived, self._condition_names):
            per_object.pop(key, None)
        if key.kind in _EPHEMERAL:
            return False
        earlier = self._departed.pop(key, None)
        departures = earlier.departures if earlier else ()
        if departures and departures[-1].uid == record.uid:
            departures = departures[:-1]  # One object that left twice, as when it moves between two watches.
        departures = (*departures[1 - MOST_DEPARTURES :], Departure(record.uid, time))
        self._departed[key] = Departed(departures, record)
        if len(departures) > 1:
            self._repeated.add(key)
        if len(self._departed) > MOST_NAMES:
            self._repeated.discard(self._departed.popitem(last=False)[0])
        return len(departures) > 1

    def copy(self) -> "History":
        history = History()
        vars(history).update({name: held.copy() for name, held in vars(self).items()})
        return history

    def departed(self, key: Key) -> Departed | None:
        return self._departed.get(key)

    def repeatedly_departed(self) -> Iterator[Departed]:
        return (self._departed[key] for key in sorted(self._repeated))

    def arrived(self, key: Key) -> float | None:
        """When the present object took the place of an earlier one."""
        return self._arrived.get(key)

    def last_seen_change(self, key: Key) -> float | None:
        departed = self._departed.get(key)
        return self._touched.get(key) or self._arrived.get(key) or (departed.departures[-1].time if departed else None)

    def condition_names(self, deployment: Key) -> Mapping[str, Sequence[Value]]:
        """For each container whose value changed: the value that it had first, then each new one."""
        return self._condition_names.get(deployment, {})

    def _note_condition_names(self, time: float, before: Deployment, after: Deployment) -> None:
        previous = {container.name: container.condition_value for container in before.containers}
        known, series = self._condition_names.pop(after.key, {}), {}
        for container in after.containers:
            old, new = previous.get(container.name), container.condition_value
            values = known.get(container.name, ())
            if old is not None and old != new:
                values = (*(values or [Value(time, old)]), Value(time, new))[-MOST_VALUES:]
            if values:
                series[container.name] = values
        if series:
            self._condition_names[after.key] = series
