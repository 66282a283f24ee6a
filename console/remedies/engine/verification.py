"""A repair has worked when its finding is gone and stays gone, not when the API said 200."""

from console.analysis.timeouts import RACE
from console.graph.snapshot import Snapshot
from console.model.clock import format_age
from console.model.findings import Severity, finding_id
from console.remedies.engine.pacing import Pacer
from console.remedies.engine.preflight import staleness
from console.remedies.plan import Plan
from console.session.session import Session

HOLD = RACE + 1  # Long enough for a fault that comes back to become a finding again.
_RELAPSES = 3  # A watch that lags behind our own write can look like one.


def verify(plan: Plan, session: Session, pacer: Pacer, hold: float) -> str:
    """Why the repair did not cure. Empty if it did."""
    if not plan.fixes and not plan.healthy:
        return ""
    relapses, clear, seen = 0, False, ""

    def not_yet() -> str:
        nonlocal relapses, clear, seen
        snapshot = session.snapshot()
        if stale := staleness(snapshot):
            seen = stale
            return stale
        left = _left(plan, snapshot)
        relapses += clear and bool(left)
        clear, seen = not left, left or seen
        return "" if relapses >= _RELAPSES else left

    cleared = pacer.wait("the finding to go and stay gone", not_yet, plan.verify_timeout, optional=True, hold=hold)
    if cleared and relapses < _RELAPSES:
        return ""
    if relapses:
        cure = plan.lasting_fix or "The timeline shows which field manager writes it: fix or restart that one."
        return f"It went and came back, so a controller undoes the repair. {seen} {cure}"
    return f"After {format_age(plan.verify_timeout)} it is not cured. {seen} {plan.lasting_fix}"


def _left(plan: Plan, snapshot: Snapshot) -> str:
    for finding in snapshot.findings:
        spoils = finding.counts and finding.severity is Severity.ERROR and finding.object.key in plan.healthy
        if finding.active and (spoils or finding.id in plan.fixes):
            return f"{finding.code}: {finding.message}"
    settling = (each for each in snapshot.pending if finding_id(each.code, each.key) in plan.fixes)
    return next((f"The signs of {each.code} are still on {each.key}." for each in settling), "")
