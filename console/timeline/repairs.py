"""The entries for our own repair steps, from the journals of their runs."""

from console.operations.operations import Operations
from console.session.session import Session
from console.timeline.entry import TimelineEntry


def repair_entries(session: Session) -> list[TimelineEntry]:
    if session.source.cluster is None:
        return []
    return [
        TimelineEntry(
            time, target.key, "repair", f"{step.headline()} (run {journal.id})", "olmconsole", tuple(step.diff())
        )
        for journal in Operations(session).journals()
        for time, _, step in journal.done_steps
        if (target := step.subject())
    ]
