"""A repair has worked when its finding is gone and stays gone, not when the API said 200."""

from console.analysis.timeouts import RACE
from console.graph.snapshot import Snapshot
from console.model.clock import format_age
from console.model.findings import Severity, finding_id
from console.model.text import listing
from console.remedies.engine.pacing import Pacer
from console.remedies.engine.preflight import staleness
from console.remedies.engine.updates import Ending
from console.remedies.plan import Plan
from console.session.session import Session

HOLD = RACE + 1  # Long enough for a fault that comes back to become a finding again.
_RELAPSES = 3  # A watch that lags behind our own write can look like one.


def verify(plan: Plan, session: Session, pacer: Pacer, hold: float) -> tuple[Ending, str]:
    """Verified, or else failed or not verified, with the reason."""
    if not plan.fixes and not plan.healthy:
        return Ending.VERIFIED, ""
    relapses, clear, seen, unknown = 0, False, "", ""

    def not_yet() -> str:
        nonlocal relapses, clear, seen, unknown
        snapshot = session.snapshot()
        if unknown := staleness(snapshot) or _blind_spot(plan, snapshot):
            return unknown
        left = _left(plan, snapshot)
        relapses += clear and bool(left)
        clear, seen = not left, left or seen
        return "" if relapses >= _RELAPSES else left

    cleared = pacer.wait("the finding to go and stay gone", not_yet, plan.verify_timeout, optional=True, hold=hold)
    if cleared and relapses < _RELAPSES:
        return Ending.VERIFIED, ""
    if unknown:
        return Ending.NOT_VERIFIED, f"Every step was taken, and whether that worked is not known. {unknown}"
    if relapses:
        fix = plan.lasting_fix or "The timeline shows which field manager writes it: fix or restart that one."
        return Ending.FAILED, f"It went and came back, so a controller undoes the repair. {seen} {fix}"
    waited = format_age(plan.verify_timeout)
    return Ending.FAILED, f"Every step was taken, and after {waited} it is not fixed. {seen} {plan.lasting_fix}".strip()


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
