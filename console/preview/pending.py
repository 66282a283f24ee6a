"""Looks ahead for the checks: it previews the plans that wait for approval, and keeps the forecasts up to date."""

import logging
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from console.analysis.pending import unapproved_plan
from console.graph.snapshot import Snapshot
from console.model.csv import Csv
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.operators import OperatorCondition, OperatorGroup
from console.model.prediction import PredictedFailure, Prediction
from console.model.record import Meta, Ref
from console.model.silence import Silence
from console.model.subscription import InstallPlan, Subscription
from console.preview.extension.impact import ImpactReader
from console.preview.result import OperatorPreview
from console.session.notices import CurrentNotices
from console.session.session import Session
from console.source import Source
from console.state.view import View

log = logging.getLogger(__name__)

_LOOK_EVERY = 5.0
_KEEP_FOR = 300.0  # Quotas, CRDs and custom resources are not watched.
_AT_ONCE = 4


class _Previewed(NamedTuple):
    state: Sequence[object]
    time: float
    prediction: Prediction
    notice: str  # Why the plan could not be previewed.


class PreviewingSession(Session):
    """It only reads, and asks nothing of a cluster whose operators are all at their channel's head."""

    def __init__(self, source: Source, namespace: str | None = None, silences: Sequence[Silence] = ()) -> None:
        super().__init__(source, namespace, silences)
        self.previews_plans = True
        self._scope = namespace
        self._previewed: dict[Key, _Previewed] = {}
        self._previewing = threading.Lock()
        self._preview_notices = CurrentNotices(self.receive)
        self._impacts = ImpactReader(self)

    def settled_snapshot(self, timeout: float) -> Snapshot:
        self._look_ahead()
        return super().settled_snapshot(timeout)

    def snapshots(self) -> Iterator[Snapshot]:
        threading.Thread(target=self._keep_previewing, name="previews", daemon=True).start()
        return super().snapshots()

    def _look_ahead(self) -> None:
        self.forecaster.update()
        self._impacts.update()
        if self.previews_plans:
            self._preview_pending()

    def _preview_pending(self) -> None:
        with self._previewing:
            with self.reading() as view:
                waiting = (unapproved_plan(view, subscription) for subscription in view.all(Subscription, self._scope))
                states = {plan.ref: _state(view, plan) for plan in waiting if plan}
                now = view.now
            self._previewed = {
                plan.key: last
                for plan, state in states.items()
                if (last := self._previewed.get(plan.key)) and last.state == state and now < last.time + _KEEP_FOR
            }
            due = [plan for plan in states if plan.key not in self._previewed]
            with ThreadPoolExecutor(_AT_ONCE if self.live else 1) as pool:
                for plan, (prediction, notice) in zip(due, pool.map(self._predict, due), strict=True):
                    self._previewed[plan.key] = _Previewed(states[plan], now, prediction, notice)
            self.keep(Prediction, (last.prediction for last in self._previewed.values()))
            self._preview_notices.replace(last.notice for last in self._previewed.values() if last.notice)

    def _keep_previewing(self) -> None:
        while not self._closed.is_set():
            if self._pipeline.synced:
                self._look_ahead()
            self._closed.wait(_LOOK_EVERY if self._pipeline.synced else _LOOK_EVERY / 10)

    def _predict(self, plan: Ref) -> tuple[Prediction, str]:
        """Returns the prediction, and a notice if the plan could not be previewed."""
        from console.preview.preview import preview_plan

        operators: Sequence[OperatorPreview] = ()
        try:
            operators = preview_plan(self, plan.key, thorough=False).operators
            unread = next((operator.unchecked[0].reason for operator in operators if not operator.bundle_read), "")
        except CannotProceed as error:
            unread = error.message
        except Exception as error:  # A bundle that trips the preview must not cost the other findings.
            log.exception("The preview of %s failed", plan.key)
            unread = repr(error)
        failures = tuple(filter(None, map(_failure, operators)))
        notice = ""
        # Files seldom hold bundles, and nobody expects them to.
        if unread and not failures and self.live:
            notice = f"Could not preview {plan.key}, so it is not known whether it would succeed: {unread}"
        return Prediction(Meta(Prediction.key_for(plan.key), plan.uid), failures), notice


def _failure(operator: OperatorPreview) -> PredictedFailure | None:
    blockers = [blocker for blocker in operator.blockers if not blocker.kind.has_own_finding]
    if not blockers:
        return None
    causes = tuple(blocker.message for blocker in blockers)
    return PredictedFailure(
        operator.subscription, operator.new_csv, causes, blockers[0].workaround, blockers[0].commands
    )


def _state(view: View, plan: InstallPlan) -> Sequence[object]:
    """Return the inputs of a prediction, to tell when it is out of date."""
    namespace = plan.namespace
    return (
        plan.uid,
        plan.steps,
        *((csv.name, csv.phase) for csv in view.all(Csv, namespace)),
        *view.all(OperatorGroup, namespace),
        *view.all(OperatorCondition, namespace),
        *(subscription.meta.generation for subscription in view.all(Subscription, namespace)),
    )
