"""`runs list` and `runs show`."""

import json
from collections.abc import Sequence

from console.engine.journal import Journal
from console.engine.outcome import describe_remaining
from console.model.clock import format_time
from console.model.fields import Json
from console.model.text import one_line
from console.reports.markdown import table
from console.reports.run_markdown import markdown_report

_HEADINGS = ("Run", "Started", "Cluster", "Status", "Action")


def run_list(journals: Sequence[Journal], output: str) -> str:
    if output == "json":
        return json.dumps(list(map(_summary, journals)), indent=2)
    rows = [(run.id, format_time(run.started), run.cluster, run.label, run.plan.title) for run in journals]
    if output == "markdown":
        return table(_HEADINGS, *rows)
    if not rows:
        return "There are no runs on this machine yet."
    cells = [[one_line(cell) for cell in row] for row in (map(str.upper, _HEADINGS), *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def run_page(journal: Journal, output: str) -> str:
    if output == "markdown":
        return markdown_report(journal).rstrip()
    steps = journal.done_steps
    if output == "json":
        writes = [{"time": format_time(time), "step": number, "text": step.headline()} for time, number, step in steps]
        return json.dumps(_summary(journal) | {"writes": writes}, indent=2)
    lines = [
        f"Run {journal.id}: {journal.plan.title}",
        f"Started {format_time(journal.started)} on {journal.cluster} by {journal.opened.user or 'an unnamed user'}",
        f"Status: {journal.label}. {_explanation(journal)}",
        f"Backup: {journal.backup}",
        *(f"{format_time(time)}  {step.headline()}" for time, _, step in steps),
    ]
    if journal.unfinished:
        lines += describe_remaining(journal.attempt)
        lines += (f"olmconsole runs {verb} {journal.id}" for verb in ("resume", "undo"))
    return "\n".join(map(one_line, lines))


def _explanation(journal: Journal) -> str:
    if journal.running:
        return "It is running in another process."
    return journal.attempt.ended.message if journal.attempt.ended else "Its process was killed before the run ended."


def _summary(journal: Journal) -> Json:
    return {
        "id": journal.id,
        "started": format_time(journal.started),
        "cluster": journal.cluster,
        "remedy": journal.plan.remedy,
        "object": journal.plan.subject._asdict(),
        "status": journal.status,
        "backup": str(journal.backup),
    }
