"""A run as Markdown, for a ticket or a post-mortem. Values of environment variables are masked."""

from collections.abc import Iterator

import msgspec

from console.engine.journal import Attempt, Journal
from console.engine.outcome import describe_state
from console.engine.plan import Plan, decode_hook
from console.engine.steps import Step, singles
from console.model.clock import format_age, format_time
from console.model.masking import masked, masked_text
from console.reports.markdown import bullets, escaped, fenced, table


def markdown_report(journal: Journal) -> str:
    return "\n\n".join(filter(None, _blocks(journal))) + "\n"


def _blocks(journal: Journal) -> Iterator[str]:
    yield f"# Repair report: {escaped(journal.plan.title)}"
    facts = (journal.id, journal.cluster, journal.opened.user, format_time(journal.started), journal.label)
    yield table(("Run", "Cluster", "User", "Started", "Status"), facts)
    yield f"Backup: {escaped(str(journal.backup))}"
    for attempt in journal.attempts:
        yield from _attempt(attempt, journal.started)
    if journal.unfinished:
        yield "## How the cluster was left"
        yield bullets(describe_state(journal))


def _attempt(attempt: Attempt, started: float) -> Iterator[str]:
    plan = msgspec.convert(masked(msgspec.json.decode(msgspec.json.encode(attempt.plan))), Plan, dec_hook=decode_hook)
    yield "## Undo" if plan.undoing else "## Repair"
    yield escaped(plan.summary)
    if attempt.ended:
        after = format_age(attempt.ended.time - started)
        message = escaped(masked_text(attempt.ended.message))
        yield f"**{attempt.ended.ending.label.capitalize()}** after {after}: {message}"
    yield bullets((*plan.checked, *plan.warnings, *(f"Answered yes: {question}" for question in plan.questions)))
    for number, step in enumerate(plan.steps, 1):
        status, wrote = _step_status(attempt, number, step)
        yield f"### {number}. {escaped(step.headline())}"
        yield f"{status} {escaped(step.reason())}".strip()
        yield fenced(step.diff(), "diff") if wrote else ""
    if plan.losses:
        yield "### Irreversible"
        yield bullets(plan.losses)


def _step_status(attempt: Attempt, number: int, step: Step) -> tuple[str, bool]:
    parts = [part for part, _ in singles([step], number)]
    done = [attempt.finished[part] for part in parts if part in attempt.finished]
    wrote = any(finished.wrote for finished in done)
    if len(done) < len(parts) or not done:
        return "Started, but not finished." if attempt.started.intersection(parts) else "Not started.", wrote
    return f"{'Done' if wrote or not step.WRITES else 'Not needed'} at {format_time(done[-1].time)}.", wrote
