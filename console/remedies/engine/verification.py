"""A run has worked when its findings are gone and the operators that it touched work, and both stay so."""

from contextlib import suppress

from console.analysis.timeouts import RACE
from console.graph.snapshot import Snapshot
from console.model.clock import format_age
from console.model.findings import Severity, finding_id
from console.model.text import listing
from console.remedies.engine.operators import NotWorking, Prospect, not_working, operators_among
from console.remedies.engine.pacing import Pacer
from console.remedies.engine.preflight import staleness
from console.remedies.engine.updates import Ending
from console.remedies.plan import Plan
from console.session.session import Session

HOLD = RACE + 1  # Long enough for a fault that comes back to become a finding again.
_RELAPSES = 3  # A watch that lags behind our own write can look like one.
_STUCK = 20.0  # The kubelet has tried a pull or a start again by then.


class Verification:
    def __init__(self, plan: Plan, session: Session) -> None:
        self._plan = plan
        self._session = session
        self._relapses = 0
        self._clear = False
        self._finding = ""  # The last that was seen.
        self._problem: NotWorking | None = None
        self._stuck_since: float | None = None

    def result(self, pacer: Pacer, hold: float) -> tuple[Ending, str]:
        """Verified, or else failed or not verified, with the reason."""
        plan, began = self._plan, pacer.clock.now()
        if not (plan.fixes or plan.healthy or plan.operators):
            return Ending.VERIFIED, ""
        what = "the finding to go and stay gone" if plan.fixes else "the operator to work, and go on working"

        def unmet() -> str:
            seen = self._look()
            if self._hopeless(pacer.clock.now()):
                raise _GiveUp
            return seen

        with suppress(_GiveUp):
            if pacer.wait(what, unmet, plan.verify_timeout, optional=True, hold=max(hold, plan.hold)):
                return Ending.VERIFIED, ""
        problem = self._problem
        if problem and problem.prospect is Prospect.UNKNOWN:
            return Ending.NOT_VERIFIED, f"Every step was taken, and whether that worked is not known. {problem.reason}"
        if problem:
            return Ending.FAILED, f"Every step was taken, and the operator does not work. {problem.reason}"
        if self._relapses:
            fix = plan.lasting_fix or "The timeline shows which field manager writes it: fix or restart that one."
            return Ending.FAILED, f"It went and came back, so a controller undoes the repair. {self._finding} {fix}"
        failure = f"Every step was taken, and after {format_age(pacer.clock.now() - began)} it is not fixed."
        return Ending.FAILED, f"{failure} {self._finding} {plan.lasting_fix}".strip()

    def _look(self) -> str:
        snapshot = self._session.snapshot()
        if unknown := staleness(snapshot) or _blind_spot(self._plan, snapshot):
            self._problem = NotWorking(unknown, Prospect.UNKNOWN)
            return unknown
        left = _left(self._plan, snapshot)
        self._relapses += self._clear and bool(left)
        self._clear, self._finding = not left, left or self._finding
        with self._session.reading() as view:
            # A plan of format 1 did not list them.
            operators = self._plan.operators or operators_among(self._plan.healthy, view)
            problems = filter(None, (not_working(view, key) for key in operators))
            self._problem = None if left else min(problems, key=lambda problem: problem.prospect, default=None)
        return left or (self._problem.reason if self._problem else "")

    def _hopeless(self, now: float) -> bool:
        stuck = self._problem is not None and self._problem.prospect is not Prospect.MAY_RECOVER
        self._stuck_since = (self._stuck_since or now) if stuck else None
        return self._relapses >= _RELAPSES or now >= (self._stuck_since or now) + _STUCK


class _GiveUp(Exception):
    pass


def checks_behind(plan: Plan, snapshot: Snapshot) -> dict[str, tuple[str, ...]]:
    unread = {limited.code: limited.unread for limited in snapshot.limited}
    return {finding.code: unread.get(finding.code, ()) for finding in snapshot.findings if finding.id in plan.fixes}


def _blind_spot(plan: Plan, snapshot: Snapshot) -> str:
    """A finding also vanishes when its check crashes or can no longer read what it needs."""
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
        concerned = plan.concerning in (None, *(ref.key for ref in (finding.object, *finding.related)))
        if finding.active and (spoils or (finding.id in plan.fixes and concerned)):
            return f"{finding.code}: {finding.message}"
    # A symptom that has not settled yet does not tell which objects it involves.
    for pending in () if plan.concerning else snapshot.pending:
        if finding_id(pending.code, pending.key) in plan.fixes:
            return f"The signs of {pending.code} are still on {pending.key}."
    return ""
