"""The review of a preview: what each hop changes, what will fail, what is at risk, and what was not checked."""

from collections.abc import Iterable, Iterator

from console.model.events import SourceInfo
from console.model.text import listing
from console.preview.result import Preview
from console.reports.folding import Folded, fold
from console.reports.hop_changes import change_lines
from console.reports.lines import Line, Tone, section
from console.reports.preview_text import (
    hop_label,
    hop_symbol,
    not_checked,
    numbered_blockers,
    shared_plan_note,
    title,
    unchecked,
    verdict,
)


def preview_review(
    preview: Preview, source: SourceInfo, *, verbose: bool = False, more_risks: Iterable[Line] = ()
) -> list[Line]:
    """Review every hop. The verdict and any predicted failure come first."""
    return [
        *verdict_lines(preview),
        *section("What is predicted to fail", blocker_lines(preview, source)),
        *section("What changes", hop_lines(preview, verbose=verbose)),
        *section("What is at risk", (*risk_lines(preview, verbose=verbose), *more_risks)),
        *section("Not checked", unchecked_lines(preview, verbose=verbose)),
    ]


def verdict_lines(preview: Preview) -> Iterator[Line]:
    yield Line(verdict(preview), Tone.ERROR if preview.fails else Tone.GOOD if preview.bundles_read else Tone.WARNING)
    if preview.later_hops:
        start = preview.operators[0].old_version or preview.operators[0].old_csv
        hops = (f"{hop_symbol(hop)} {hop.operators[0].new_version or hop.operators[0].new_csv}" for hop in preview.hops)
        yield Line(f"Route: {' → '.join(filter(None, (start, *hops)))}")


def hop_lines(preview: Preview, *, verbose: bool, first_only: bool = False) -> Iterator[Line]:
    for number, hop in enumerate(preview.hops[:1] if first_only else preview.hops, 1):
        for operator in hop.operators:
            yield from section(hop_label(preview, number) + title(operator), change_lines(operator, verbose=verbose))
        if number == 1:
            yield from (Line(f"{title(operator)} (held back)", Tone.MUTED) for operator in preview.held_back)


def blocker_lines(preview: Preview, source: SourceInfo, *, already_said: str = "") -> Iterator[Line]:
    for number, blocker in numbered_blockers(preview):
        if blocker.message not in already_said:
            yield Line(f"{hop_label(preview, number)}{blocker.message} [{blocker.kind}]", Tone.ERROR, "✖")
            yield Line(blocker.workaround, Tone.GOOD, "→", 1)
            yield from (Line(command.render(source), Tone.GOOD, indent=2) for command in blocker.commands)


def risk_lines(preview: Preview, *, verbose: bool) -> Iterator[Line]:
    """Yield each risk once, with the hops that have it."""
    if note := shared_plan_note(preview):
        yield Line(note, Tone.WARNING, "▲")
    hops_of: dict[str, dict[str, None]] = {}
    for number, hop in enumerate(preview.hops, 1):
        for risk in (risk for operator in hop.operators for risk in operator.risks):
            hops_of.setdefault(risk.message, {})[str(number)] = None
    by_label: dict[str, list[str]] = {}
    for message, hops in hops_of.items():
        label = f"{'Hop' if len(hops) == 1 else 'Hops'} {listing(hops, len(hops))}: " if preview.later_hops else ""
        by_label.setdefault(label, []).append(message)
    for label, messages in by_label.items():
        yield from (Line(f"{label}{risk}", Tone.WARNING, "▲") for risk in (messages if verbose else fold(messages)))


def unchecked_lines(preview: Preview, *, verbose: bool) -> Iterator[Line]:
    """Without `verbose`, give the reason only where a whole hop is unknown."""
    if verbose or not preview.bundles_read:
        texts = not_checked(preview) if verbose else [str(folded) for folded in fold(not_checked(preview))]
    else:
        texts = [_subject(folded) for folded in fold(sorted(item.subject for item in unchecked(preview)))]
    return (Line(text, Tone.MUTED, "·") for text in texts)


def _subject(folded: Folded) -> str:
    return f"{folded.text} (also {folded.other_names})" if folded.others else folded.text
