"""How a run ended, and what the user can do next."""

from collections.abc import Iterator

from console.engine.outcome import Outcome
from console.reports.lines import Line, Tone
from console.reports.text_tree import branch_lines


def outcome_lines(outcome: Outcome, *, verbose: bool = False) -> Iterator[Line]:
    """With `verbose`, begin with the ownership trees before and after the run."""
    for title, trees in (("Before", outcome.before), ("After", outcome.after)):
        if verbose and trees and outcome.before != outcome.after:
            yield Line(f"{title}:", Tone.HEADING)
            # The indent goes into the mark, because a line's text is stripped.
            for branch in (line.plain for line in branch_lines(trees)):
                stem, _, label = branch.partition("─ ")
                yield Line(label, mark=f"{stem}─")
    yield Line(f"{outcome.ending.label.capitalize()}: {outcome.message}", Tone.GOOD if outcome.ok else Tone.ERROR)
    yield from (Line(line, indent=1) for line in outcome.state)
    if outcome.following:
        yield Line()
    elif outcome.journal:
        yield Line(f"Run {outcome.journal.id}. The backup is {outcome.journal.backup}")
    if commands := outcome.commands:
        yield Line("If you need to revert this run:" if outcome.ok else "What you can run next:")
        yield from (Line(command, indent=1) for command in commands)
