"""A preview as a coloured diff. The verdict and the blockers come first, where the pane starts."""

from collections.abc import Iterator
from itertools import groupby

from textual.content import Content

from console.model.events import SourceInfo
from console.preview.result import Preview
from console.reports.preview_text import hop_label, not_checked, numbered_blockers, shared_plan_note, title, verdict
from widgets.formatting import BLANK, ERROR, GOOD, INFO, MUTED, WARNING, hanging, heading, text
from widgets.upgrades.route_graph import previewed_graph

_STYLES = {"+": GOOD, "-": ERROR, "~": WARNING, "!": f"{WARNING} bold"}


def preview_page(preview: Preview, source: SourceInfo, width: int) -> Iterator[Content]:
    style = ERROR if preview.fails else GOOD if preview.bundles_read else WARNING
    yield from hanging(
        " ",
        text(verdict(preview), f"{style} bold") + text(f"  {preview.plan.key}" if preview.plan else "", MUTED),
        width,
    )
    if preview.later_hops:
        yield from previewed_graph(preview, width)
    for number, blocker in numbered_blockers(preview):
        yield from hanging(text(" ✖ ", ERROR), text(hop_label(preview, number) + blocker.message), width)
        for advice in (blocker.workaround, *(command.render(source) for command in blocker.commands)):
            yield from hanging(text("   → ", GOOD), text(advice, GOOD), width)
    operators = [
        (hop_label(preview, n), operator) for n, hop in enumerate(preview.hops, 1) for operator in hop.operators
    ]
    risks = (label + risk.message for label, operator in operators for risk in operator.risks)
    for warning in filter(None, (shared_plan_note(preview), *risks)):
        yield from hanging(text(" ▲ ", WARNING), text(warning, WARNING), width)
    for label, operator in operators:
        yield from (BLANK, heading(f" {label}{title(operator)}"))
        for section, differences in groupby(operator.differences, lambda difference: difference.section):
            yield text(f" {section}", INFO)
            for difference in differences:
                style = _STYLES[difference.sign]
                yield from hanging(text(f"   {difference.sign} ", style), text(difference.text, style), width)
    yield from (BLANK, heading(" Not checked"))
    for line in not_checked(preview):
        yield from hanging(" • ", text(line, MUTED), width)
