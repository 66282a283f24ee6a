"""The Why tab."""

from collections.abc import Iterator, Sequence

from textual.app import ComposeResult
from textual.content import Content

from console.model.findings import Finding
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.record import Record
from console.session.crash_logs import last_lines
from console.session.session import Session
from widgets.background import LatestJob
from widgets.detail.explanation import background_lines, finding_lines, finding_list, remedy_hint
from widgets.detail.facts import fact_lines
from widgets.detail.tab import Tab
from widgets.findings.coverage import caveats, coverage_lines
from widgets.formatting import BLANK, FAINT, INFO, MUTED, hanging, heading, text
from widgets.page import Page
from widgets.selection import Selection

_MIN_HEIGHT_FOR_SPACING = 14  # Lines. A lower pane has no blank ones between paragraphs.
_MAX_EXPLAINED = 5


class WhyTab(Tab):
    TITLE = "Why"
    HINTS = (("o", "OLM's message"),)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._page = Page()
        self._selection: Selection | None = None
        self._record: Record | None = None
        self._original = False
        self._lookups = LatestJob(self, self._found)
        self._log_reads = LatestJob(self, self._log_read)
        self._crash: Finding | None = None  # Its evidence counts the restarts, so each new crash is read once.
        self._log: tuple[str, Sequence[str]] = ("", ())  # With the id of its finding.

    def compose(self) -> ComposeResult:
        yield self._page

    def to_copy(self) -> tuple[str, str]:
        return "the explanation", self._page.plain_text()

    def follow(self, selection: Selection) -> None:
        before, self._selection = self._selection, selection
        self._page.lay_out(self._lines_for)
        if before and before.key != selection.key:
            self._page.scroll_to_line(0)
        if key := selection.key:
            self._lookups.request(lambda: self._look_up(key))
        crash = next((finding for finding in selection.findings if finding.active and finding.facts.container), None)
        if crash and crash != self._crash:
            self._crash = crash
            self._log_reads.request(lambda: (crash.id, last_lines(self._session, crash)))

    def toggle_original(self) -> None:
        self._original = not self._original
        self._page.scroll_to_line(0)
        self._page.lay_out(self._lines_for)

    def _look_up(self, key: Key) -> Record | None:
        document = self._session.stored(key)
        return parse_record(document) if document else None

    def _found(self, record: Record | None) -> None:
        if record != self._record:
            self._record = record
            self._page.lay_out(self._lines_for)

    def _log_read(self, log: tuple[str, Sequence[str]]) -> None:
        self._log = log
        self._page.lay_out(self._lines_for)

    def _lines_for(self, width: int) -> Iterator[Content]:
        lines = self._about(self._selection, width) if self._selection else iter(())
        return lines if self.size.height >= _MIN_HEIGHT_FOR_SPACING else filter(None, lines)

    def _about(self, selection: Selection, width: int) -> Iterator[Content]:
        snapshot, key, node, findings = selection.snapshot, selection.key, selection.node, selection.findings
        if key is None:
            yield from coverage_lines(snapshot, width)
            return
        for number, finding in enumerate(findings[:_MAX_EXPLAINED]):
            if number and finding.caused_by == findings[0].id:
                continue  # It is listed among the consequences.
            if number:
                yield from (BLANK, text("─" * min(width, 40), FAINT))
            log = self._log[1] if self._log[0] == finding.id else ()
            yield from finding_lines(snapshot, finding, width, original=self._original, log=log)
        if not findings:
            yield from hanging("", text(f"{key.kind} ", INFO) + text(key.path, "bold"), width)
            yield from _without_findings(selection, width)
        if node:
            yield BLANK
            if findings:
                yield heading(key.kind)
            record = self._record if self._record and self._record.key == key else None
            yield from fact_lines(node, record, snapshot.time, width)
        if findings:
            yield from background_lines(findings[0], width)


def _without_findings(selection: Selection, width: int) -> Iterator[Content]:
    snapshot = selection.snapshot
    if below := selection.below:
        yield from finding_list("Findings on the objects under it", below, width)
        if to_fix := selection.to_fix:
            yield from (BLANK, *remedy_hint(to_fix, width))
    elif pending := [state.code for state in snapshot.pending if state.key == selection.key]:
        yield from hanging(
            "",
            text(f"◔ Unconfirmed: {', '.join(pending)}. This will be reported if it does not clear by itself.", INFO),
            width,
        )
    elif not snapshot.synced:
        yield text("Not checked yet.", MUTED)
    else:
        incomplete = " The results are incomplete: press i for details." if caveats(snapshot) else ""
        yield from hanging("", text(f"This object has no findings.{incomplete}", MUTED), width)
