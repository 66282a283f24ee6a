"""Keeps the network, the disk and the session's lock off the UI thread."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, ParamSpec, TypeVar

from textual.widget import Widget

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def off_thread(
    function: Callable[Arguments, Result], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> asyncio.Future[Result]:
    """Call a function on a daemon thread. A pool is joined at exit, so a dead server would block quitting."""
    outcome: Future[Result] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(function(*args, **kwargs))
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


class LatestJob(Generic[Result]):
    """Runs one job at a time. Of the jobs that are requested meanwhile, only the newest runs."""

    def __init__(self, owner: Widget, deliver: Callable[[Result], None]) -> None:
        self._owner = owner
        self._deliver = deliver
        self._waiting: Callable[[], Result] | None = None
        self._busy = False

    def request(self, job: Callable[[], Result]) -> None:
        self._waiting = job
        if not self._busy:
            self._busy = True
            self._owner.run_worker(self._work)  # type: ignore[arg-type]

    async def _work(self) -> None:
        while job := self._waiting:
            self._waiting = None
            self._deliver(await off_thread(job))
        self._busy = False
