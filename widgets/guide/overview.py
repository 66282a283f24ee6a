"""A proposal in prose: what will happen and why, and what pre-flight found."""

from collections.abc import Iterator

from textual.content import Content

from console.engine.proposal import Proposal, Result, Verdict
from widgets.formatting import BLANK, ERROR, FAINT, GOOD, INFO, MUTED, WARNING, block, hanging, heading, text
from widgets.upgrades.preview import preview_page

# In the order in which they are shown: what stops the repair must not be below the fold.
_STYLES = {Verdict.FAILED: ERROR, Verdict.QUESTION: INFO, Verdict.WARNING: WARNING, Verdict.PASSED: GOOD}


def overview_lines(proposal: Proposal, width: int) -> Iterator[Content]:
    results = sorted(proposal.results, key=lambda result: list(_STYLES).index(result.verdict))
    if proposal.refused:
        yield from (text("Refused. Nothing was changed.", f"{ERROR} bold"), BLANK)
        for result in results:
            if result.verdict is Verdict.FAILED:
                yield from (*_result_lines(result, width), BLANK)
        results = [result for result in results if result.verdict is not Verdict.FAILED]
    if proposal.plan:
        yield heading("What would happen" if proposal.refused else "What will happen")
        yield from indented(proposal.plan.summary, width)
        yield BLANK
    if results:
        yield heading("Pre-flight")
        yield from (line for result in results for line in _result_lines(result, width))
        yield BLANK
    if proposal.preview:
        yield from (*preview_page(proposal.preview, proposal.source, width), BLANK)
    if proposal.irreversible and not proposal.refused:
        yield heading("Irreversible")
        yield from (line for loss in proposal.irreversible for line in hanging("• ", block(loss, MUTED), width))
        yield BLANK
    if proposal.plan:
        yield heading("Steps")
        for number, step in enumerate(proposal.plan.steps, 1):
            yield from hanging(text(f"{number:>2} ", FAINT), text(step.headline()), width)


def indented(words: str, width: int, style: str = "") -> Iterator[Content]:
    """Each line keeps its indent when it is wrapped."""
    for line in words.splitlines():
        bare = line.lstrip(" ")
        yield from hanging(" " * (len(line) - len(bare)), text(bare, style), width)


def _result_lines(result: Result, width: int) -> Iterator[Content]:
    style = _STYLES[result.verdict]
    words = block(result.text, {Verdict.PASSED: MUTED, Verdict.FAILED: "bold"}.get(result.verdict, ""))
    yield from hanging(text(f"{result.verdict.symbol} ", style), words, width)
    if result.instead:
        yield from hanging(text("→ ", GOOD), block(result.instead, GOOD), width)
