"""A preview for people: a coloured diff, and then what will fail."""

from collections.abc import Iterator
from itertools import groupby, takewhile

from rich.text import Text

from console.engine.proposal import Proposal
from console.model.events import SourceInfo
from console.model.text import count, listing, one_line
from console.preview.result import Blocker, Difference, HopPreview, OperatorPreview, Preview

_COLOURS = {"+": "green", "-": "red", "~": "yellow", "!": "bold magenta"}
_MOST_IN_SECTION = 40


def preview_lines(preview: Preview, source: SourceInfo, *, every_change: bool = True) -> Iterator[Text]:
    """The verdict comes last, where it is still on the screen. A run shows each hop's changes when it gets there."""
    yield _line(f"Preview of {subject(preview)} on {source.name}", "bold")
    if note := shared_plan_note(preview):
        yield _line(f"▲ {note}", "yellow")
    for number, hop in enumerate(preview.hops, 1):
        for operator in hop.operators:
            yield Text()
            yield _line(hop_label(preview, number) + title(operator), "bold")
            if every_change or (number == 1 and preview.plan):
                yield from _differences(operator)
            yield from (_line(f"▲ {risk.message}", "yellow", 2) for risk in operator.risks)
        for operator in preview.held_back if number == 1 else ():
            yield from (Text(), _line(f"{title(operator)} (held back)", "bold"))
    yield Text()
    yield Text("Not checked", "bold")
    yield from (_line(line, "dim", 2) for line in not_checked(preview))
    for number, blocker in numbered_blockers(preview):
        yield Text()
        yield _line(f"✖ {hop_label(preview, number)}{blocker.kind}  {blocker.object}", "bold red")
        yield _line(blocker.message, indent=2)
        yield _line(f"→ {blocker.workaround}", "green", 2)
        yield from (_line(command.render(source), "green", 4) for command in blocker.commands)
    yield Text()
    if preview.later_hops:
        steps = (
            f" → {hop_symbol(hop)} {hop.operators[0].new_version or hop.operators[0].new_csv}" for hop in preview.hops
        )
        yield _line(f"Route: {preview.operators[0].old_version or preview.operators[0].old_csv}{''.join(steps)}")
    yield _line(verdict(preview), "bold red" if preview.fails else "bold green" if preview.bundles_read else "bold")


def subject(preview: Preview) -> str:
    if preview.plan and not preview.later_hops:
        return str(preview.plan.key)
    return f"the upgrade of {preview.operators[0].subscription}"


def hop_label(preview: Preview, number: int) -> str:
    return f"Hop {number} of {len(preview.hops)}: " if preview.later_hops else ""


def hop_symbol(hop: HopPreview) -> str:
    if hop.blockers:
        return "✖"
    return "?" if not hop.was_read else "▲" if any(operator.risks for operator in hop.operators) else "✔"


def numbered_blockers(preview: Preview) -> list[tuple[int, Blocker]]:
    return [(number, blocker) for number, hop in enumerate(preview.hops, 1) for blocker in hop.blockers]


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
    return f"Approving this plan also installs {listing(others, most=20)}." if others and preview.plan else ""


def not_checked(preview: Preview) -> list[str]:
    subjects: dict[str, dict[str, None]] = {}
    if preview.rest_unknown:
        subjects[preview.rest_unknown] = {f"Every hop after {preview.hops[-1].operators[0].new_csv}": None}
    for operator in (operator for hop in preview.hops for operator in hop.operators):
        for unchecked in operator.unchecked:
            subjects.setdefault(unchecked.reason, {})[unchecked.subject] = None
    return [f"{'; '.join(named)}. {reason}" for reason, named in subjects.items()]


def verdict(preview: Preview) -> str:
    total = len(preview.hops)
    if preview.fails:
        failing = [str(number) for number, hop in enumerate(preview.hops, 1) if hop.blockers]
        which = (
            f"Hop {listing(failing)} of {total} is" if len(failing) == 1 else f"Hops {listing(failing)} of {total} are"
        )
        alone = "This plan is" if preview.plan else "This hop is"
        return (
            f"✖ {which if preview.later_hops else alone} predicted to fail: {count(len(preview.blockers), 'blocker')}."
        )
    if not preview.hops[0].was_read:
        return "? Nothing can be predicted of a bundle that was not read."
    if not preview.bundles_read:
        last = list(takewhile(lambda hop: hop.was_read, preview.hops))[-1].operators[0].new_csv
        return f"? No failure is predicted up to {last}. The hops after it could not be previewed."
    return f"✔ No failure is predicted in what could be checked{f', on a route of {total} hops' * (total > 1)}."


def run_verdict(proposal: Proposal) -> str:
    """What the same command would do without --dry-run."""
    if proposal.no_install_plan:
        return f"The run could not begin yet: {proposal.refusal}"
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
