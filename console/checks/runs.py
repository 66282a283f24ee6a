"""Runs each check for each of its subjects, and only when something that it read there has changed."""

import logging
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from typing import Any

from msgspec import structs

from console.checks.chains import Candidate
from console.checks.check import Check, Symptom
from console.checks.down import with_operator_state
from console.checks.managed import with_managers
from console.checks.scopes import Scope
from console.graph.snapshot import FailedCheck
from console.model.findings import finding_id
from console.state.dependencies import Computation
from console.state.store import Store
from console.state.view import View, reads_any

log = logging.getLogger(__name__)

RunKey = tuple[int, Hashable]  # The check's place in the registry, and its subject's key.
Symptoms = dict[str, Symptom]  # By finding id.


class CheckRunner:
    """A run that crashes, or that rests on a kind whose watch is down, keeps what it last said."""

    def __init__(self, checks: Iterable[Check], store: Store, said: Mapping[RunKey, dict[str, Candidate]]) -> None:
        self._checks = list(checks)
        self._store = store
        self._runs: dict[RunKey, Computation[Symptoms]] = {}
        self._outdated: set[RunKey] = set(said)
        self._stale_kinds: frozenset[str] = frozenset()
        self._frozen: set[RunKey] = set()
        self._subjects: dict[Scope[Any], frozenset[Hashable]] = {check.scope: frozenset() for check in self._checks}
        self._outdated_scopes = set(self._subjects)
        self._listings = {scope: self._listing(scope) for scope in self._subjects}
        self._by_id: dict[str, dict[RunKey, Candidate]] = defaultdict(dict)
        self._changed: set[str] = set()
        self.said: dict[RunKey, dict[str, Candidate]] = {}
        self.failures: dict[RunKey, FailedCheck] = {}
        for key, candidates in said.items():
            self._replace(key, candidates)

    def update(self) -> dict[str, Candidate | None]:
        """The candidates that have changed, by finding id. None for one that has gone."""
        if self._stale_kinds != self._store.coverage.stale_kinds:
            self._stale_kinds = self._store.coverage.stale_kinds
            self._outdated.update(self._frozen, self.said)
            self._frozen.clear()
        while self._outdated_scopes:
            self._list_subjects(self._outdated_scopes.pop())
        outdated = list(self._outdated)
        self._outdated.clear()
        for key in outdated:
            self._update(key)
        changed, self._changed = self._changed, set()
        # Two subjects can lead to one finding.
        return {id: found[min(found, key=str)] if (found := self._by_id.get(id)) else None for id in changed}

    def _listing(self, scope: Scope[Any]) -> Computation[frozenset[Hashable]]:
        store, on_outdated = self._store, partial(self._outdated_scopes.add, scope)
        return Computation(store.graph, lambda reader: scope.keys(View(store, reader)), on_outdated=on_outdated)

    def _list_subjects(self, scope: Scope[Any]) -> None:
        places = [place for place, check in enumerate(self._checks) if check.scope is scope]
        try:
            subjects = self._listings[scope].result()
        except Exception as error:
            for place in places:
                self._note_failure((place, "its subjects"), error)
            return
        differing, self._subjects[scope] = self._subjects[scope] ^ subjects, subjects
        for place in places:
            self.failures.pop((place, "its subjects"), None)
            self._outdated.update((place, subject) for subject in differing)

    def _update(self, key: RunKey) -> None:
        place, subject = key
        check, run = self._checks[place], self._runs.get(key)
        if run is None:
            on_outdated = partial(self._outdated.add, key)
            run = Computation(self._store.graph, partial(self._diagnose, check, subject), on_outdated=on_outdated)
            self._runs[key] = run
        symptoms: Symptoms | None = None
        if not self._is_frozen(run):
            if subject in self._subjects[check.scope]:
                symptoms = self._result(key, run)
            else:
                self._runs.pop(key).discard()
                self.failures.pop(key, None)
                symptoms = {}
        if symptoms is None or self._is_frozen(run):
            self._frozen.update([key] if self._stale_kinds else [])
            self._replace(key, {id: kept._replace(frozen=True) for id, kept in self.said.get(key, {}).items()})
        elif symptoms or key in self.said:
            self._replace(key, {id: Candidate(check, symptom, place) for id, symptom in symptoms.items()})

    def _is_frozen(self, run: Computation[Symptoms]) -> bool:
        return bool(self._stale_kinds) and reads_any(run, self._stale_kinds)

    def _result(self, key: RunKey, run: Computation[Symptoms]) -> Symptoms | None:
        try:
            symptoms = run.result()
        except Exception as error:  # One faulty check must not take the others from someone on call.
            self._note_failure(key, error)
            return None
        self.failures.pop(key, None)
        return symptoms

    def _note_failure(self, key: RunKey, error: Exception) -> None:
        failure = FailedCheck(self._checks[key[0]].code, str(key[1]), f"{type(error).__name__}: {error}")
        if self.failures.get(key) != failure:
            log.error("The check %s failed on %s", failure.code, failure.scope, exc_info=error)
        self.failures[key] = failure

    def _diagnose(self, check: Check, key: Hashable, reader: Computation[Symptoms]) -> Symptoms:
        view, symptoms = View(self._store, reader), Symptoms()
        subject = check.scope.subject(view, key)
        for symptom in () if subject is None else check.diagnose(view, subject):
            if check.stops_operator:
                symptom = with_operator_state(view, symptom)
            if symptom.since is None:
                keys = (ref.key for ref in (symptom.object, *symptom.related))
                symptom = structs.replace(symptom, since=view.last_change(*keys), undated=True)
            symptoms.setdefault(finding_id(check.code, symptom.object.key), with_managers(view, check, symptom))
        return symptoms

    def _replace(self, key: RunKey, candidates: dict[str, Candidate]) -> None:
        before = self.said.pop(key, {})
        if candidates:
            self.said[key] = candidates
        for id in before.keys() - candidates.keys():
            del self._by_id[id][key]
            if not self._by_id[id]:
                del self._by_id[id]
            self._changed.add(id)
        for id, candidate in candidates.items():
            if candidate != before.get(id):
                self._by_id[id][key] = candidate
                self._changed.add(id)
