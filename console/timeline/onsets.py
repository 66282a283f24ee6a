"""The moments at which findings appear in a recording."""

from collections.abc import Iterator
from typing import NamedTuple

from console.model.events import Event
from console.session.pipeline import Pipeline


class FindingOnset(NamedTuple):
    time: float
    finding: str


class _OnsetPipeline(Pipeline):
    def __init__(self, namespace: str | None) -> None:
        super().__init__()
        self.onsets: list[FindingOnset] = []
        self._wanted = namespace
        self._known: set[str] = set()

    def evaluate(self, now: float = 0.0) -> None:
        super().evaluate(now)
        active = self.diagnosis.active
        for id in sorted(active.keys() - self._known, key=lambda id: (active[id].caused_by is not None, id)):
            if self._wanted in (None, active[id].object.key.namespace):
                self.onsets.append(FindingOnset(self.now, id))
                break
        self._known = set(active)


def onsets(events: Iterator[Event], namespace: str | None) -> list[FindingOnset]:
    """Run the events through a separate pipeline, and return when findings appeared."""
    pipeline = _OnsetPipeline(namespace)
    for event in events:
        pipeline.apply(event)
    pipeline.evaluate()
    return pipeline.onsets
