"""Styles and text layout. All text from a cluster reaches the screen through `text` or `block`."""

from collections.abc import Iterator

from rich.cells import cell_len, chop_cells
from textual.content import Content

from console.model.findings import Finding, Severity
from console.model.text import one_line, printable

ERROR = "$text-error"
WARNING = "$text-warning"
INFO = "$text-accent"
GOOD = "$text-success"
ACCENT = "$text-primary"
MUTED = "$foreground 68%"
FAINT = "$foreground 42%"

BLANK = Content()
DOWN = Content.styled(" DOWN ", f"{ERROR} bold reverse")


def text(value: str, style: str = "") -> Content:
    """Return the value as one line. Markup is not interpreted, and terminal escapes are made visible."""
    return block(value.replace("\n", " "), style)


def block(value: str, style: str = "") -> Content:
    """Return the value as `text` does, but keep its line feeds."""
    return Content(printable(value)).stylize(style)


def fit(content: Content, width: int) -> Content:
    return content.truncate(max(width, 0), ellipsis=True, pad=True)


def justify(left: Content, right: Content, width: int) -> Content:
    """Put `left` and `right` at the two ends of a line. If they do not fit, `left` is truncated."""
    return fit(left, width - right.cell_length - 1) + " " + right if right else fit(left, width)


def shortened(name: str, width: int) -> str:
    """Shorten a name in the middle, because a version or a pod's suffix is what tells names apart."""
    name, width = one_line(name), max(width, 3)
    if cell_len(name) <= width:
        return name
    tail = (width - 1) * 2 // 5
    return f"{name[: width - 1 - tail]}…{name[len(name) - tail :]}"


def hanging(prefix: Content | str, content: Content, width: int) -> list[Content]:
    """Wrap the content with a hanging indent: the prefix starts the first line, and the others are indented."""
    lead = prefix if isinstance(prefix, Content) else text(prefix, FAINT)
    indent = Content(" " * lead.cell_length)
    lines = content.wrap(max(width - lead.cell_length, 8))
    return [(indent if number else lead) + line for number, line in enumerate(lines)]


def wrap_offsets(line: str, width: int) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each row of a line that is wrapped at the pane's edge, which preserves spaces."""
    start = 0
    for piece in chop_cells(line, width) or [""]:
        yield start, (start := start + len(piece))


def badge(words: str, style: str) -> Content:
    """Return a label in reverse video, which also stands out without colour."""
    return text(f" {words} ", f"{style} bold reverse")


def key_hint(key: str, does: str) -> Content:
    return text(key, f"{ACCENT} bold") + text(f" {does}", MUTED)


def progress_bar(fraction: float, width: int) -> Content:
    filled = round(width * min(max(fraction, 0.0), 1.0))
    return text("━" * filled, ACCENT) + text("─" * (width - filled), FAINT)


def severity_style(severity: Severity) -> str:
    return (ERROR, WARNING, INFO)[severity.rank]


def finding_style(finding: Finding) -> str:
    return severity_style(finding.severity) if finding.counts else MUTED


def finding_title(finding: Finding) -> Content:
    symbol = finding.severity.symbol if finding.counts else "○" if finding.active else "✔"
    style = finding_style(finding)
    return text(f"{symbol} ", style if finding.active else GOOD) + text(finding.code, f"{style} bold")


def diff_line(line: str) -> Content:
    return text(line, {"+": GOOD, "-": ERROR, "@": INFO}.get(line[:1], MUTED))


def heading(words: str) -> Content:
    return text(words, f"{ACCENT} bold")
