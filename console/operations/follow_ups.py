"""The commands to suggest after a refusal or a failed run. They never repeat what has just failed."""

from console.engine.journal import Journal
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Wait
from console.graph.snapshot import Snapshot
from console.model.cluster import Cluster
from console.model.commands import Command, olmconsole
from console.model.findings import Severity

_MOST_FIXES = 3


def next_fixes(plan: Plan, snapshot: Snapshot) -> tuple[Command, ...]:
    """Return commands that fix the errors in the plan's namespace, leaving out the remedy that has just failed."""
    commands = []
    for finding in snapshot.roots:
        nearby = finding.object.key.namespace == plan.namespace
        if nearby and finding.counts and finding.severity is Severity.ERROR:
            untried = [name for name in finding.remedies if name != plan.remedy or finding.id not in plan.fixes]
            named = ("--remedy", untried[0]) if untried and finding.id in plan.fixes else ()
            commands += [olmconsole("fix", finding.id, *named)] if untried else []
    check = olmconsole("check", *(("-n", plan.namespace) if plan.namespace else ()))
    return tuple(commands[:_MOST_FIXES]) or (check,)


def refuse_futile_resume(journal: Journal, cluster: Cluster, snapshot: Snapshot) -> None:
    step = next(iter(journal.attempt.remaining()), None)
    if isinstance(step, Wait) and not step.optional and (failure := step.failure(cluster)):
        raise Refused(
            f"Resuming would not help. The run would wait for {step.why} again, and that has already failed: "
            f"{failure.rstrip('.')}.",
            "Undo the run, or fix the failure and then resume:",
            olmconsole("runs", "undo", journal.id),
            *next_fixes(journal.plan, snapshot),
        )
