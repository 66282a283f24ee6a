"""Waiting for OLM's next plan. It needs a moment after a change, and longer for a bundle that it has yet to unpack."""

from console.analysis.pending import pending_plan
from console.model.commands import olmconsole
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.remedies.engine.pacing import Controls, Pacer
from console.remedies.engine.updates import OnUpdate
from console.remedies.remedy import Refused
from console.session.session import Session
from console.state.view import View

_RESOLVING, _STALE = 120.0, 15.0
_LONGEST = 600.0  # OLM gives a bundle ten minutes to unpack.


def _blamed_csv(view: View, subscription: Subscription) -> Key | None:
    """The CSV that a hop in its namespace has replaced, if the failure to resolve is about that one."""
    failed = subscription.raised("ResolutionFailed")
    for csv in view.all(Csv, subscription.namespace) if failed else ():
        if failed and csv.replaces and f"{csv.replaces} exists and is not referenced" in failed.message:
            return csv.key._replace(name=csv.replaces)
    return None


def needs_resync(view: View, subscription: Subscription) -> bool:
    """No namespace resolves while a replaced CSV is in it, and OLM may not try again once that has gone."""
    blamed = _blamed_csv(view, subscription)
    return blamed is not None and view.absent(blamed)


class NextPlan:
    def __init__(self, session: Session, key: Key, on_update: OnUpdate) -> None:
        self._session = session
        self._key = key
        self._pacer = Pacer(Controls(), session.source.clock, on_update)
        self._unpacking = self._failure = self._lingering = ""
        self._stale = False

    def wait(self, *, resynced: bool) -> None:
        """Returns without one if OLM finds no upgrade or needs a resync, and refuses if OLM cannot plan."""
        if not self._session.live:
            return
        self.wait_for_last_hop()
        if self._stale and not resynced and not self._lingering:
            return
        if self._wait(_RESOLVING) or (self._unpacking and self._wait(_LONGEST)):
            return
        if cause := self._failure or self._lingering or self._unpacking:
            check = olmconsole("check", "-n", self._key.namespace)
            raise Refused(f"OLM has made no plan for {self._key}: {cause}.", "See why:", check)

    def wait_for_last_hop(self) -> None:
        """Until the CSV that it replaced is gone, and OLM has had a moment to resolve without it."""

        def lingering() -> str:
            return self._look() and self._lingering

        def stale() -> str:
            return "its last try failed" if self._look() and self._stale else ""

        self._pacer.wait("OLM to finish the last hop", lingering, _LONGEST, optional=True)
        self._pacer.wait("OLM to resolve the namespace again", stale, _STALE, optional=True)

    def _wait(self, timeout: float) -> bool:
        what = f"OLM's next plan for {self._key.name}"
        return self._pacer.wait(what, self._look, timeout, optional=True, failure=lambda: self._failure)

    def _look(self) -> str:
        with self._session.reading() as view:
            subscription = view.get(Subscription, self._key)
            if subscription is None or ((plan := pending_plan(view, subscription)) and plan.phase):
                self._stale = False
                return ""
            blamed = _blamed_csv(view, subscription)
            self._lingering = f"{blamed} is still there" if blamed and not view.absent(blamed) else ""
            self._stale = blamed is not None
        self._unpacking = _raised(subscription, "BundleUnpacking")
        self._failure = _raised(subscription, "BundleUnpackFailed") or (
            "" if self._stale else _raised(subscription, "ResolutionFailed")
        )
        return self._unpacking or "there is none yet"


def _raised(subscription: Subscription, type: str) -> str:
    condition = subscription.raised(type)
    return f"{type}: {condition.message or condition.reason}" if condition else ""
