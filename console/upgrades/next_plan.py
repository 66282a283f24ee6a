"""Waiting for OLM's next plan. It needs a moment after a change, and longer for a bundle that it has yet to unpack."""

from console.analysis.pending import pending_plan
from console.model import kinds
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


def replaced_csv(view: View, subscription: Subscription) -> Key | None:
    installed = view.get(Csv, Key(kinds.CSV, subscription.namespace, subscription.installed_csv))
    return installed.key._replace(name=installed.replaces) if installed and installed.replaces else None


def fails_over_last_hop(view: View, subscription: Subscription) -> bool:
    """No namespace resolves while a replaced CSV is in it, and OLM may not try again once that has gone."""
    failed, replaced = subscription.raised("ResolutionFailed"), replaced_csv(view, subscription)
    return bool(failed and replaced and f"{replaced.name} exists and is not referenced" in failed.message)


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
        self._pacer.wait(
            "OLM to finish the last hop", lambda: self._look() and self._lingering, _LONGEST, optional=True
        )
        if self._wait(_STALE) or (self._stale and not resynced and not self._lingering):
            return
        if self._wait(_RESOLVING) or (self._unpacking and self._wait(_LONGEST)):
            return
        if cause := self._failure or self._lingering or self._unpacking:
            check = olmconsole("check", "-n", self._key.namespace)
            raise Refused(f"OLM has made no plan for {self._key}: {cause}.", "See why:", check)

    def _wait(self, timeout: float) -> bool:
        what = f"OLM's next plan for {self._key.name}"
        return self._pacer.wait(what, self._look, timeout, optional=True, failure=lambda: self._failure)

    def _look(self) -> str:
        with self._session.reading() as view:
            subscription = view.get(Subscription, self._key)
            if subscription is None or ((plan := pending_plan(view, subscription)) and plan.phase):
                return ""
            replaced = replaced_csv(view, subscription)
            self._lingering = f"{replaced} is still there" if replaced and view.get(Csv, replaced) else ""
            self._stale = fails_over_last_hop(view, subscription)
        self._unpacking = _raised(subscription, "BundleUnpacking")
        self._failure = _raised(subscription, "BundleUnpackFailed") or (
            "" if self._stale else _raised(subscription, "ResolutionFailed")
        )
        return self._unpacking or "there is none yet"


def _raised(subscription: Subscription, type: str) -> str:
    condition = subscription.raised(type)
    return f"{type}: {condition.message or condition.reason}" if condition else ""
