"""A run as Markdown, for a ticket or a post-mortem. Values of environment variables are masked."""

from collections.abc import Iterator

import msgspec

from console.model.clock import format_age, format_time
from console.model.masking import masked, masked_text
from console.remedies.engine.journal import Journal, Leg
from console.remedies.engine.outcome import describe_state
from console.remedies.plan import Plan
from console.remedies.steps import Bulk, Step, Wait
from console.remedies.wording.steps import diff, headline, irreversible
from console.reports.markdown import bullets, escaped, fenced, table


def markdown_report(journal: Journal) -> str:
    return "\n\n".join(filter(None, _blocks(journal))) + "\n"


def _blocks(journal: Journal) -> Iterator[str]:
    yield f"# Repair report: {escaped(journal.plan.title)}"
    facts = (journal.id, journal.cluster, journal.opened.user, format_time(journal.started), journal.status)
    yield table(("Run", "Cluster", "User", "Started", "Status"), facts)
    yield f"Backup: {escaped(str(journal.backup))}"
    for leg in journal.legs:
        yield from _leg(leg, journal.started)
    if journal.unfinished:
        yield "## How the cluster was left"
        yield bullets(describe_state(journal))


def _leg(leg: Leg, started: float) -> Iterator[str]:
    plan = msgspec.convert(masked(msgspec.json.decode(msgspec.json.encode(leg.plan))), Plan)
    yield "## Undo" if plan.undoing else "## Repair"
    yield escaped(plan.summary)
    if leg.ended:
        after = format_age(leg.ended.time - started)
        yield f"**{leg.ended.ending.value.capitalize()}** after {after}: {escaped(masked_text(leg.ended.message))}"
    yield bullets((*plan.checked, *plan.warnings, *(f"Answered yes: {each}" for each in plan.questions)))
    for number, step in enumerate(plan.steps, 1):
        fate, wrote = _fate(leg, number, step)
        yield f"### {number}. {escaped(headline(step))}"
        yield f"{fate} {'' if isinstance(step, Wait) else escaped(step.why)}".strip()
        yield fenced(diff(step), "diff") if wrote else ""
    if lost := (plan.irreversible if plan.undoing else irreversible(plan)):
        yield "### What cannot be given back"
        yield bullets(lost)


def _fate(leg: Leg, number: int, step: Step) -> tuple[str, bool]:
    parts = [f"{number}.{each + 1}" for each in range(len(step.steps))] if isinstance(step, Bulk) else [str(number)]
    done = [leg.finished[part] for part in parts if part in leg.finished]
    wrote = any(each.wrote for each in done)
    if len(done) < len(parts) or not done:
        return "Begun, and not finished." if leg.started.intersection(parts) else "Not begun.", wrote
    return f"{'Done' if wrote or isinstance(step, Wait) else 'Not needed'} at {format_time(done[-1].time)}.", wrote
