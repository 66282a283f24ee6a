"""Runs one check, and only when something that it read has changed."""

from math import inf

from msgspec import structs

from console.checks.check import Check, Symptom
from console.model import kinds
from console.model.events import Timing
from console.model.findings import finding_id
from console.state.store import COPY, Store
from console.state.view import View


class CheckRun:
    def __init__(self, check: Check) -> None:
        self.check = check
        self.symptoms: dict[str, Symptom] = {}
        self.failure = ""
        self.frozen = False
        self.wake = -inf
        self._versions: dict[str, int] = {}

    def update(self, store: Store, now: float, timing: Timing, stale_kinds: set[str]) -> bool:
        """Whether the symptoms changed. A check that rests on a stale kind keeps what it last said."""
        was_frozen, self.frozen = self.frozen, self._reads_any(stale_kinds)
        unchanged = all(store.versions[shelf] == version for shelf, version in self._versions.items())
        if self.frozen or (unchanged and now < self.wake):
            return self.frozen != was_frozen
        view = View(store, now, timing)
        symptoms = self._diagnose(view)
        self._versions = {shelf: store.versions[shelf] for shelf in view.shelves_read}
        self.frozen, self.wake = self._reads_any(stale_kinds), view.wake
        if self.frozen:
            self.wake = -inf
            return True
        before, self.symptoms = self.symptoms, symptoms
        return was_frozen or before != symptoms

    def _reads_any(self, stale_kinds: set[str]) -> bool:
        return any((kinds.CSV if shelf == COPY else shelf) in stale_kinds for shelf in self._versions)

    def _diagnose(self, view: View) -> dict[str, Symptom]:
        symptoms: dict[str, Symptom] = {}
        self.failure = ""
        try:
            for symptom in self.check.diagnose(view):
                if symptom.since is None:
                    keys = (ref.key for ref in (symptom.object, *symptom.related))
                    symptom = structs.replace(symptom, since=view.last_change(*keys))
                symptoms.setdefault(finding_id(self.check.code, symptom.object.key), symptom)
        except Exception as error:  # One faulty check must not take the others from someone on call.
            self.failure = f"{type(error).__name__}: {error}"
        return symptoms
