"""The logs of simulated pods."""

import threading
from collections.abc import Iterator

from console.demo.world import World
from console.model import names
from console.model.clock import format_time
from console.model.errors import CannotProceed
from console.model.workloads import Pod

_POLL_SECONDS = 0.5


class SimulatedLog:
    def __init__(self, world: World, pod: Pod, container: str, *, previous: bool, follow: bool) -> None:
        self._world = world
        self._pod = pod
        self._container = container
        self._previous = previous
        self._follow = follow
        self._closed = threading.Event()

    def __iter__(self) -> Iterator[str]:
        pod, name = self._pod, self._container
        status = next((reported for reported in pod.statuses if reported.name == name or not name), None)
        if self._previous and not (status and status.restarts):
            raise CannotProceed(f'Container "{name}" in pod "{pod.name}" has not restarted, so it has no previous log.')
        if status is None or not (status.started or status.exited):
            why = status.waiting if status else "it is not scheduled"
            raise CannotProceed(f'Container "{name}" in pod "{pod.name}" is waiting to start: {why}.')
        moment = format_time(status.started or status.exited or 0)
        opening, death = _script(pod, status.image)
        if status.started:
            yield from (line.format(time=moment) for line in opening)
            yield from self._written()
        else:
            ending = [death] if status.exit_reason == "Error" else []
            yield from (line.format(time=moment) for line in (opening[0], *ending))

    def close(self) -> None:
        self._closed.set()

    def _written(self) -> Iterator[str]:
        last = None
        while True:
            lines = list(self._world.logs.get(self._pod.uid, ()))
            # Equal lines recur, so the place is kept by identity.
            start = next((index + 1 for index, line in enumerate(lines) if line is last), 0)
            yield from lines[start:]
            last = lines[-1] if lines else None
            if not self._follow or self._closed.wait(_POLL_SECONDS):
                return


def _script(pod: Pod, image: str) -> tuple[list[str], str]:
    """What this kind of program says as it starts, and as it crashes."""
    labels = pod.meta.labels
    if names.CATALOG_POD in labels:
        opening = ["starting pprof endpoint", "found existing cache contents", "serving registry"]
        death = "cache requires rebuild: integrity check failed"
    elif labels.get("app") in (names.OLM_OPERATOR, names.CATALOG_OPERATOR):
        opening = ["log level info", "waiting for caches to sync...", "starting workers..."]
        death = "failed to wait for caches to sync: timed out"
    else:
        steps = (
            f"starting {image}",
            "successfully acquired lease",
            "starting controller",
            "starting workers",
        )
        failure = "{time}  ERROR  setup  problem running manager: leader election lost"
        return [f"{{time}}  INFO  setup  {step}" for step in steps], failure
    line = 'time="{{time}}" level={} msg="{}"'.format
    return [line("info", message) for message in opening], line("fatal", death)
