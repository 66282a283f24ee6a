"""A preview for people: a coloured diff, and then what will fail."""

from collections.abc import Iterator
from itertools import groupby

from rich.text import Text

from console.engine.proposal import Proposal
from console.model.events import SourceInfo
from console.model.text import count, listing, one_line
from console.preview.result import Difference, OperatorPreview, Preview

_COLOURS = {"+": "green", "-": "red", "~": "yellow", "!": "bold magenta"}
_MOST_IN_SECTION = 40


def preview_lines(preview: Preview, source: SourceInfo) -> Iterator[Text]:
    """The verdict comes last, where it is still on the screen."""
    yield _line(f"Preview of {preview.plan.key} on {source.name}", "bold")
    if note := shared_plan_note(preview):
        yield _line(f"▲ {note}", "yellow")
    for operator in (*preview.operators, *preview.held_back):
        yield Text()
        yield _line(title(operator) + (" (held back)" if operator in preview.held_back else ""), "bold")
        if operator in preview.held_back:
            continue
        yield from _differences(operator)
        for risk in operator.risks:
            yield _line(f"▲ {risk.message}", "yellow", 2)
    yield Text()
    yield Text("Not checked", "bold")
    yield from (_line(line, "dim", 2) for line in not_checked(preview))
    for blocker in preview.blockers:
        yield Text()
        yield _line(f"✖ {blocker.kind}  {blocker.object}", "bold red")
        yield _line(blocker.message, indent=2)
        yield _line(f"→ {blocker.workaround}", "green", 2)
        yield from (_line(command.render(source), "green", 4) for command in blocker.commands)
    yield Text()
    yield _line(verdict(preview), "bold red" if preview.fails else "bold green" if preview.bundles_read else "bold")


def title(operator: OperatorPreview) -> str:
    new = operator.new_version or operator.new_csv
    if not operator.old_csv:
        return f"{operator.new_csv}: first install" + (", as a dependency" if operator.subscription is None else "")
    name = operator.subscription.name if operator.subscription else operator.new_csv
    return f"{name}: {operator.old_version or operator.old_csv} → {new}"


def shared_plan_note(preview: Preview) -> str:
    others = [operator.new_csv for operator in preview.operators[1:]]
    if held := [operator.new_csv for operator in preview.held_back]:
        return f"OLM's plan also installs {listing(held, most=20)}. An upgrade takes that out before it approves."
    return f"Approving this plan also installs {listing(others, most=20)}." if others else ""


def not_checked(preview: Preview) -> list[str]:
    subjects: dict[str, dict[str, None]] = {}
    for operator in preview.operators:
        for unchecked in operator.unchecked:
            subjects.setdefault(unchecked.reason, {})[unchecked.subject] = None
    return [f"{'; '.join(named)}. {reason}" for reason, named in subjects.items()]


def verdict(preview: Preview) -> str:
    if preview.fails:
        return f"✖ This plan is predicted to fail: {count(len(preview.blockers), 'blocker')}."
    if not preview.bundles_read:
        return "? Nothing can be predicted of a bundle that was not read."
    return "✔ No failure is predicted in what could be checked."


def run_verdict(proposal: Proposal) -> str:
    """What the same command would do without --dry-run."""
    if proposal.refused:
        return f"The run would be refused: {proposal.refusal}"
    avoided = sum(blocker.automatic is not None for blocker in proposal.preview.blockers) if proposal.preview else 0
    workaround = f", with the workaround for {count(avoided, 'blocker')}" if avoided else ""
    questions = f" It would first ask: {' '.join(proposal.questions)}" if proposal.questions else ""
    return f"The run would go ahead{workaround}.{questions}"


def diff_line(difference: Difference) -> str:
    return f"{difference.sign} {one_line(difference.text)}"


def _differences(operator: OperatorPreview) -> Iterator[Text]:
    for section, group in groupby(operator.differences, lambda difference: difference.section):
        differences = list(group)
        if len(differences) > _MOST_IN_SECTION:
            # What is only added is the least likely to hurt.
            differences.sort(key=lambda difference: difference.sign == "+")
        yield _line(section, "bold", 2)
        for difference in differences[:_MOST_IN_SECTION]:
            yield _line(diff_line(difference), _COLOURS[difference.sign], 4)
        if len(differences) > _MOST_IN_SECTION:
            yield _line(f"and {len(differences) - _MOST_IN_SECTION} more; -o markdown lists them all", "dim", 4)


def _line(words: str, style: str = "", indent: int = 0) -> Text:
    return Text(" " * indent + one_line(words), style)
