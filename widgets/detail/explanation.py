"""A finding in full: what is wrong, the key that repairs it, and the evidence."""

from collections.abc import Iterator, Sequence

from textual.content import Content

from console.checks.registry import all_checks
from console.graph.snapshot import Snapshot
from console.model.clock import format_age
from console.model.findings import Finding
from console.model.kinds import short_kind
from console.model.text import elided
from console.remedies.registry import all_remedies
from widgets.formatting import (
    BLANK,
    DOWN,
    FAINT,
    GOOD,
    MUTED,
    WARNING,
    badge,
    block,
    finding_title,
    hanging,
    heading,
    key_hint,
    text,
)
from widgets.selection import fixable
from widgets.value_history import strip_lines

_MAX_LISTED = 12
_LONGEST = 4000  # Characters of one message. The YAML has the rest.


def finding_lines(
    snapshot: Snapshot, finding: Finding, width: int, *, original: bool, log: Sequence[str] = ()
) -> Iterator[Content]:
    yield from hanging("", finding_label(finding), width)
    if finding.resolved is not None:
        yield text(f"Resolved {format_age(snapshot.time - finding.resolved)} ago. The finding was:", GOOD)
    elif finding.silenced:
        yield from hanging("", text(f"Silenced: {finding.silenced}", WARNING), width)
    yield BLANK
    yield from hanging("", block(elided(finding.message, _LONGEST), "bold"), width)
    if original:
        yield from (BLANK, heading("OLM's original message"))
        yield from hanging(
            "│ ", block(elided(finding.original, _LONGEST) or "OLM reported no message for this problem.", MUTED), width
        )
    if finding.active:
        yield from _fix_lines(snapshot, finding, width)
    if log:
        yield from (BLANK, heading(f"Last log lines of container {finding.facts.container}"))
        for line in log:
            yield from hanging("│ ", text(line), width)
    if finding.strips:
        yield BLANK
        yield from strip_lines(finding.strips, width)
    if finding.caused_by:
        yield from (BLANK, heading("Caused by"))
        yield from _chain(snapshot, finding, width)
    if finding.evidence:
        yield BLANK
        for fact in finding.evidence:
            yield from hanging("• ", block(elided(fact, _LONGEST), MUTED), width)
    if finding.original and not original:
        yield key_hint("o", "show OLM's original message")
    yield from finding_list("Consequences", snapshot.consequences(finding), width)


def background_lines(finding: Finding, width: int) -> Iterator[Content]:
    if check := all_checks().get(finding.code):
        yield from (BLANK, heading("About this problem"))
        yield from hanging("", text(check.meaning, MUTED), width)


def finding_list(title: str, findings: list[Finding], width: int) -> Iterator[Content]:
    if findings:
        yield from (BLANK, heading(title))
    for finding in findings[:_MAX_LISTED]:
        yield from hanging("", finding_label(finding), width)
    if len(findings) > _MAX_LISTED:
        yield text(f"and {len(findings) - _MAX_LISTED:,} more", MUTED)


def finding_label(finding: Finding) -> Content:
    key = finding.object.key
    title = finding_title(finding) + text(f"  {short_kind(key.kind)} ", FAINT) + text(key.path)
    return title + "  " + DOWN if finding.counts and finding.operator_down else title


def remedy_hint(finding: Finding, width: int) -> list[Content]:
    remedy = all_remedies().get(finding.remedies[0])
    return hanging(badge("f", GOOD) + " ", text(remedy.title if remedy else finding.remedies[0], GOOD), width)


def _fix_lines(snapshot: Snapshot, finding: Finding, width: int) -> Iterator[Content]:
    root = snapshot.finding(finding.caused_by) if finding.caused_by else None
    adviser = finding if finding.advice or not root else root
    advice = "\n".join((adviser.advice, *(command.render(snapshot.source) for command in adviser.commands))).strip()
    to_fix = fixable(snapshot, finding)
    if to_fix or advice:
        yield BLANK
    if to_fix:
        yield from remedy_hint(to_fix, width)
    if advice:
        yield from hanging(text("→ ", GOOD), block(advice, "" if to_fix else GOOD), width)


def _chain(snapshot: Snapshot, finding: Finding, width: int) -> Iterator[Content]:
    """Yield the chain of causes, from the root cause down to this finding."""
    chain = [finding]
    while (cause := snapshot.finding(chain[0].via)) and cause not in chain:
        chain.insert(0, cause)
    for depth, link in enumerate(chain):
        yield from hanging("  " * (depth - 1) + ("╰─" if depth else ""), finding_label(link), width)
        if not depth:
            yield from hanging("│ ", block(elided(link.message, _LONGEST), MUTED), width)
