"""A run has worked when its findings are gone and the operators that it touched work, and both stay so."""

from contextlib import suppress

from console.analysis.extensions import extension_state
from console.analysis.operators import Health, OperatorState, operator_state
from console.analysis.timeouts import RACE
from console.engine.operators import operators_among
from console.engine.pacing import Pacer
from console.engine.plan import Plan
from console.engine.preflight import staleness
from console.engine.promises import broken_promise
from console.engine.updates import Ending
from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.clock import format_age
from console.model.findings import Severity, finding_id
from console.model.kinds import Key
from console.model.text import listing
from console.session.fresh import FreshView
from console.session.session import Session
from console.state.view import View

HOLD = RACE + 1  # Long enough for a fault that comes back to become a finding again.
_RECURRENCES = 3  # A watch that lags behind our own write can look like one.
# How long an operator may look stuck. The kubelet tries a pull or a start again within the first. After a repair, OLM
# may take the second to look at a Failed CSV again.
_STUCK, _FAILED_CSV = 20.0, 60.0
_WORST_FIRST = (Health.STUCK, Health.PROGRESSING, Health.UNKNOWN, Health.AWAITING_APPROVAL, Health.WORKING)


class Verification:
    def __init__(self, plan: Plan, session: Session, pacer: Pacer) -> None:
        self._plan = plan
        self._session = session
        self._pacer = pacer
        self._unread = ""
        self._finding = ""
        self._broken: tuple[Ending, str] | None = None  # Waiting cannot fix this.
        self._recurrences = 0
        self._clear = False
        self._health, self._reason = Health.WORKING, ""
        self._since = pacer.clock.now()  # When that health was first seen.

    def result(self, hold: float) -> tuple[Ending, str]:
        """Verified, or else failed or not verified, with the reason."""
        plan, began = self._plan, self._since
        who = "the operator" if plan.healthy else "the affected operators"
        what = "the finding to clear" if plan.fixes else f"{who} to be healthy"
        if not (plan.fixes or plan.healthy or plan.operators or plan.promises):
            return Ending.VERIFIED, ""
        with suppress(_GiveUp):
            if self._pacer.wait(what, self._look, plan.verify_timeout, optional=True, hold=max(hold, plan.hold)):
                return Ending.VERIFIED, ""
        if self._broken:
            return self._broken
        taken = f"All steps were completed, but after {format_age(self._pacer.clock.now() - began)}"
        if self._recurrences and not self._unread and self._health is not Health.STUCK:
            fix = (
                plan.lasting_fix
                or "Use the timeline to see which field manager makes the change, then fix or restart that controller."
            )
            return (
                Ending.FAILED,
                f"The fault returned after the repair. A controller is reverting the change. {self._finding} {fix}",
            )
        if self._unread or (not self._finding and self._health is not Health.STUCK):
            return Ending.NOT_VERIFIED, f"{taken} the result could not be verified. {self._unread or self._reason}"
        if self._finding and plan.fixes:
            return Ending.FAILED, f"{taken} the fault is not fixed. {self._finding} {plan.lasting_fix}".strip()
        return Ending.FAILED, f"{taken} the operator is not healthy. {self._finding or self._reason}"

    def _look(self) -> str:
        plan, snapshot, now = self._plan, self._session.snapshot(), self._pacer.clock.now()
        self._unread = staleness(snapshot) or _why_unverifiable(plan, snapshot)
        if self._unread:
            return self._unread
        self._broken = broken_promise(plan, FreshView(self._session))
        if self._broken:
            raise _GiveUp
        self._finding = _left(plan, snapshot)
        self._recurrences += self._clear and bool(self._finding) and bool(plan.fixes)
        self._clear = not self._finding
        with self._session.reading() as view:
            # A plan of format 1 did not list them.
            states = filter(None, (_state(view, key) for key in plan.operators or operators_among(plan.healthy, view)))
            worst = min(states, key=lambda state: _WORST_FIRST.index(state.health), default=None)
        health, self._reason = (worst.health, worst.reason) if worst else (Health.WORKING, "")
        self._health, self._since = health, self._since if health is self._health else now
        grace = _FAILED_CSV if plan.fixes and worst and worst.csv and worst.csv.phase == "Failed" else _STUCK
        # While the finding that it is to fix is there, the plan's own timeout holds.
        settled = health in (Health.STUCK, Health.AWAITING_APPROVAL) and not (plan.fixes and self._finding)
        if self._recurrences >= _RECURRENCES or (settled and now >= self._since + grace):
            raise _GiveUp
        return self._finding or self._reason


class _GiveUp(Exception):
    pass


def _state(view: View, key: Key) -> OperatorState | None:
    """Return the operator's state, or None if it is gone. `broken_promise` decides whether it may be gone."""
    if view.find(key) or view.absent(key):
        return extension_state(view, key) if key.kind == kinds.CLUSTER_EXTENSION else operator_state(view, key)
    return OperatorState(None, None, Health.UNKNOWN, False, f"{key} could not be read.")


def checks_behind(plan: Plan, snapshot: Snapshot) -> dict[str, tuple[str, ...]]:
    unread = {limited.code: limited.unread for limited in snapshot.limited}
    return {finding.code: unread.get(finding.code, ()) for finding in snapshot.findings if finding.id in plan.fixes}


def _why_unverifiable(plan: Plan, snapshot: Snapshot) -> str:
    """Say why the findings cannot be trusted: a finding also vanishes when its check crashes or loses access."""
    for failed in snapshot.failed_checks:
        if failed.code in plan.checks or not plan.checks:
            return f"The check {failed.code} failed: {failed.error}"
    for limited in snapshot.limited:
        if lost := [kind for kind in limited.unread if kind not in plan.checks.get(limited.code, limited.unread)]:
            return f"The check {limited.code} can no longer read {listing(lost)}."
    return ""


def _left(plan: Plan, snapshot: Snapshot) -> str:
    for finding in snapshot.findings:
        spoils = finding.counts and finding.severity is Severity.ERROR and finding.object.key in plan.healthy
        if finding.active and (spoils or finding.id in plan.fixes):
            shown = finding if finding.id in plan.fixes else snapshot.finding(finding.caused_by) or finding
            return f"{shown.code}: {shown.message}"
    for pending in snapshot.pending:
        if finding_id(pending.code, pending.key) in plan.fixes:
            return f"{pending.key} still shows symptoms of {pending.code}."
    return ""
