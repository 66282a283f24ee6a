"""Controls the pace of a run: pausing, single steps, aborting and waiting."""

import threading
from collections.abc import Callable
from math import inf

from console.engine.updates import OnUpdate, State, Stop, TimedOut, Unmet, Update
from console.model.clock import Clock, format_age
from console.model.errors import ApiError

_FIRST_POLL, _SLOWEST_POLL = 0.1, 1.0
_PAUSED_POLL = 0.1
# How long a failure must last to end a wait. OLM passes through some, and is slow to clear one that was already there.
_NEW_FAILURE, _OLD_FAILURE = 4.0, 30.0


class Controls:
    """For any thread. They act between steps, and `abort` also ends a wait."""

    def __init__(self) -> None:
        self.paused = False
        self.aborted = False
        self._steps_allowed = threading.Semaphore(0)

    def pause(self) -> None:
        while self._steps_allowed.acquire(blocking=False):
            pass
        self.paused = True

    def proceed(self) -> None:
        self.paused = False

    def step(self) -> None:
        """Take one more step, and pause."""
        self.paused = True
        self._steps_allowed.release()

    def abort(self) -> None:
        self.aborted = True

    def may_continue(self, timeout: float = 0) -> bool:
        return not self.paused or self._steps_allowed.acquire(timeout=timeout)


class Pacer:
    def __init__(self, controls: Controls, clock: Clock, on_update: OnUpdate) -> None:
        self._controls = controls
        self.clock = clock
        self._on_update = on_update
        self.step = self.done = self.total = 0
        self.shown_step = 0  # For all that follows the plan which the user is looking at.
        self.keep_alive: list[Callable[[], None]] = []

    def say(self, state: State, text: str, waited: float = 0, timeout: float = 0) -> None:
        self._on_update(Update(self.shown_step or self.step, state, text, waited, timeout, self.done, self.total))

    def gate(self, upcoming: str) -> None:
        """A pause is the user's time and not the cluster's, so it does not go by the source's clock."""
        self.check()
        if not self._controls.may_continue():
            self.say("paused", upcoming)
            while not self._controls.may_continue(_PAUSED_POLL):
                self.check()
            self.check()

    def check(self) -> None:
        if self._controls.aborted:
            raise Stop("The run was aborted.")
        for renew in self.keep_alive:
            renew()

    def wait(
        self,
        what: str,
        unmet: Callable[[], str],
        timeout: float,
        *,
        optional: bool = False,
        hold: float = 0,
        failure: Callable[[], str] = lambda: "",
        poll: float = _SLOWEST_POLL,
    ) -> bool:
        """Wait until `unmet` has returned nothing for `hold` seconds.

        `failure` returns why waiting longer is useless.
        """
        began, pause = self.clock.now(), min(_FIRST_POLL, poll)
        met_since: float | None = None
        give_up: float | None = None
        grace = _OLD_FAILURE
        confirming = f"confirming that this lasts for {format_age(hold)}" if hold >= 2 else "almost done"
        while True:
            try:
                self.check()
                seen = unmet()
                failed = seen and failure()
            except ApiError as error:
                # An API server that restarts or sheds load is worth waiting for. A refusal is not.
                if 0 < error.status < 500 and error.status != 429:
                    raise
                seen, failed = error.message, ""
            now = self.clock.now()
            met_since = None if seen else met_since or now
            give_up, grace = (give_up or now + grace, grace) if failed else (None, _NEW_FAILURE)
            if met_since is not None and now >= met_since + hold:
                return True
            if seen and now >= min(began + timeout, give_up or inf):
                if optional:
                    return False
                if failed:
                    raise Unmet(f"Stopped waiting for {what}: {failed.rstrip('.')}.")
                raise TimedOut(f"Timed out after {format_age(timeout)} waiting for {what}: {seen.rstrip('.')}.")
            text = f"Waiting for {what}: {seen or confirming}"
            self.say("waiting", text, now - began, max(timeout, hold))
            self.clock.sleep(pause)
            pause = min(pause * 1.5, poll)
