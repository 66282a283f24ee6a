"""This user's runs, from their journals, as the milestones of a chronology."""

from collections.abc import Iterator
from functools import partial

from console.engine.journal import Attempt, Journal
from console.engine.steps import singles
from console.model.findings import Severity
from console.model.kinds import Key
from console.timeline.milestone import Milestone

_WATCH_LAG = 10.0


def run_period(journal: Journal) -> tuple[float, float]:
    finished = (done.time for attempt in journal.attempts for done in attempt.finished.values())
    ended = (attempt.ended.time for attempt in journal.attempts if attempt.ended)
    return journal.started, max((journal.started, *finished, *ended))


def run_objects(journal: Journal) -> dict[Key, str]:
    """Return the objects that the run wrote to, with the UIDs that its plans name."""
    steps = (step for attempt in journal.attempts for _, step in attempt.written())
    return {target.key: target.uid for step in steps if (target := step.subject())}


def explains(journal: Journal, edit: Milestone) -> bool:
    """Return whether an edit that was seen on the cluster is one of this run's own writes."""
    if edit.key is None or edit.who not in ("", "olmconsole"):
        return False
    for attempt in journal.attempts:
        times = [done.time for done in attempt.finished.values()]
        written = {target.key for _, step in attempt.written() if (target := step.subject())}
        ours = edit.key in written or (edit.who and edit.key.namespace == attempt.plan.subject.namespace)
        if ours and times and min(times) - _WATCH_LAG <= edit.time <= max(times) + _WATCH_LAG:
            return True
    return False


def run_milestones(journal: Journal) -> Iterator[Milestone]:
    plan = journal.plan
    related = (*plan.operators, *run_objects(journal))
    milestone = partial(Milestone, type="run", who=journal.opened.user or "you", related=related, reference=journal.id)
    summary = plan.summary.partition("\n")[0].removesuffix(":")  # The lines after the first list objects.
    yield milestone(journal.started, key=plan.subject, text=f"Started run {journal.id} ({plan.remedy}). {summary}")
    for attempt in journal.attempts:
        if attempt.plan.undoing and attempt.finished:
            began = min(done.time for done in attempt.finished.values())
            yield milestone(began, key=plan.subject, text=f"Started to undo run {journal.id}.")
        writes = list(_writes(attempt))
        for time, key, text, deletes in writes:
            yield milestone(time, key=key or plan.subject, text=text, minor=len(writes) > 1 and not deletes)
        if ended := attempt.ended:
            # A run stops, too, while it asks about its next plan.
            continues = attempt.verified and attempt is not journal.attempt
            state = "continues" if continues else f"ended as {ended.ending.label}"
            text = f"Run {journal.id} {state}. {ended.message}"
            yield milestone(
                ended.time,
                key=plan.subject,
                text=text,
                severity=None if continues or ended.ending.ok else Severity.WARNING,
            )
    if not journal.attempt.ended:
        state = "is still running" if journal.running else "was killed before it ended"
        text = f"Run {journal.id} {state}. This is the time of its last step."
        yield milestone(run_period(journal)[1], key=plan.subject, text=text, severity=Severity.WARNING)


def _writes(attempt: Attempt) -> Iterator[tuple[float, Key | None, str, bool]]:
    """Yield the time, object and headline of each step that wrote, and whether it deleted one named object."""
    for number, step in enumerate(attempt.plan.steps, 1):
        parts = (attempt.finished.get(part) for part, _ in singles([step], number))
        if times := [done.time for done in parts if done and done.wrote]:
            target = step.subject()
            yield (
                max(times),
                target.key if target else None,
                f"{step.headline()}.",
                step.DELETES and not step.title,
            )
