"""One row for each root cause, with its consequences folded under it."""

from collections import Counter, defaultdict
from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType
from textual.content import Content

from console.graph.snapshot import Snapshot
from console.model.clock import format_age
from console.model.findings import Finding, Severity
from console.model.kinds import short_kind
from console.model.text import count, one_line
from widgets.filter import Filter
from widgets.findings.coverage import caveats, no_findings_line, progress_line
from widgets.formatting import BLANK, DOWN, FAINT, GOOD, MUTED, finding_title, fit, justify, key_hint, shortened, text
from widgets.row_list import RowList
from widgets.selection import Selection, select

COVERAGE = "coverage"  # The id of the last row, which says whether the list is complete.


class FindingRow(NamedTuple):
    id: str
    finding: Finding | None = None
    consequences: int = 0
    branch: str = ""  # Drawn before a consequence.
    down: bool = False  # It, or one of its consequences, takes an operator down.


class FindingsPane(RowList[FindingRow]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "fold(None)"),
        Binding("right", "fold(True)"),
        Binding("left", "fold(False)"),
    ]

    def __init__(self) -> None:
        super().__init__(classes="pane")
        self._snapshot: Snapshot | None = None
        self._filter = Filter()
        self._open: set[str] = set()
        self._now = 0.0
        self._coverage_wanted = False
        self._code_width = self._object_width = 0

    def show(self, snapshot: Snapshot, row_filter: Filter, now: float) -> bool:
        """Show a snapshot's findings. Return whether the cursor was moved from a resolved finding to an active one."""
        known = {finding.id for finding in self._snapshot.findings if finding.counts} if self._snapshot else set()
        self._snapshot, self._filter, self._now = snapshot, row_filter, now
        roots = Counter(
            "note" if root.severity is Severity.INFO else "root cause" for root in snapshot.roots if root.counts
        )
        notes = [text(count(number, noun), MUTED) for noun, number in roots.items()]
        if snapshot.synced:
            notes += caveats(snapshot)
        details = Content.assemble(*(text(" · ", FAINT) + note for note in notes))
        self.set_title(text("Findings") + details.stylize("not bold"))
        self._list(snapshot)
        active = {row.id for row in self.rows if row.finding and row.finding.counts}
        current = self.current.finding if self.current else None
        if not active or current is None or current.active or not (active - known or current.id in known):
            return False
        self.place_cursor(0)
        self.scroll_to_line(0)
        return True

    def selection(self, snapshot: Snapshot) -> Selection:
        finding = self.current.finding if self.current else None
        return select(snapshot, finding.object.key, [finding]) if finding else Selection(snapshot)

    def reveal_coverage(self) -> None:
        self._coverage_wanted = True
        if self._snapshot:
            self._list(self._snapshot)
        self.place_cursor(self.index_of(COVERAGE))

    def reveal(self, finding: Finding, *, unfold: bool = False) -> None:
        """Move the cursor to a finding, or to its root cause if the finding is folded under it."""
        if unfold and finding.caused_by and self._snapshot:
            self._open.add(finding.caused_by)
            self._list(self._snapshot)
        own = self.index_of(finding.id)
        self.place_cursor(self.index_of(finding.caused_by) if own is None else own)

    def next_problem(self, by: int, *, from_here: bool = False) -> bool:
        """Move to the next active finding, wrapping around at the ends. Return whether there is one."""
        for step in range(not from_here, len(self.rows) + 1):
            index = (self.cursor + by * step) % max(1, len(self.rows))
            if self.rows and (finding := self.rows[index].finding) and finding.counts:
                self.action_jump(index)
                return True
        return False

    def action_fold(self, open: bool | None) -> None:
        if self._snapshot and self.current and (finding := self.current.finding):
            root = finding.caused_by or finding.id
            if root not in self._open if open is None else open:
                self._open.add(root)
            else:
                self._open.discard(root)
                self.action_jump(self.index_of(root) or 0)
            self._list(self._snapshot)

    def clicked(self, column: int, *, again: bool) -> None:
        if again:
            self.action_fold(None)

    def paint(self, row: FindingRow, width: int) -> Content:
        if (finding := row.finding) is None:
            return self._coverage(width)
        note = self._note(row, finding, wide=width >= 100)
        code_width = min(self._code_width, width // 3 + 4)
        object_width = min(self._object_width, width - code_width - (width // 2 if width >= 100 else 12))
        key = finding.object.key
        kind = f"{short_kind(key.kind)} "
        columns = (
            fit(text(row.branch, FAINT) + finding_title(finding), code_width),
            fit(text(kind, FAINT) + text(shortened(key.path, object_width - len(kind))), object_width),
            text(one_line(finding.silenced or finding.message), MUTED) if width >= 100 else BLANK,
        )
        return justify(Content("  ").join(columns).rstrip(), note, width)

    def _note(self, row: FindingRow, finding: Finding, *, wide: bool) -> Content:
        more = count(row.consequences, "consequence") if wide else str(row.consequences)
        folded = text(f"{'−' if row.id in self._open else '+'}{more} " if row.consequences else "")
        if row.down:
            folded = DOWN + " " + folded
        if finding.resolved is not None:
            return folded + text(f"resolved {format_age(self._now - finding.resolved)} ago", GOOD)
        if finding.silenced:
            return folded + text("silenced", MUTED)
        return folded + text(f"{format_age(self._now - finding.since) if finding.since else '':>4}", MUTED)

    def _coverage(self, width: int) -> Content:
        snapshot = self._snapshot
        if snapshot is None or not snapshot.synced:
            return progress_line(snapshot)
        if any(finding.active for finding in snapshot.findings):
            message = Content("  ").join(caveats(snapshot)) or text("All objects were read.", MUTED)
            message = message if len(self.rows) > 1 else text("No finding matches the filter.", MUTED)
        else:
            message = no_findings_line(snapshot)
        return justify(message, key_hint("i", "details"), width)

    def _list(self, snapshot: Snapshot) -> None:
        families: dict[str, list[Finding]] = defaultdict(list)
        for finding in snapshot.findings:
            families[finding.caused_by or finding.id].append(finding)
        rows = []
        for id, (root, *consequences) in families.items():
            if any(map(self._filter.passes, (root, *consequences))):
                rows.append(
                    FindingRow(
                        id,
                        root,
                        len(consequences),
                        down=any(found.counts and found.operator_down for found in families[id]),
                    )
                )
                for effect in consequences if id in self._open else ():
                    rows.append(FindingRow(effect.id, effect, 0, "╰─" if effect is consequences[-1] else "├─"))
        listed = [(row.branch, row.finding) for row in rows if row.finding]
        self._code_width = max((len(branch + finding.code) + 2 for branch, finding in listed), default=0)
        keys = (finding.object.key for _, finding in listed)
        self._object_width = max((len(f"{short_kind(key.kind)} {key.path}") for key in keys), default=0)
        if not any(finding.active for finding in snapshot.findings):
            rows.insert(0, FindingRow(COVERAGE))
        elif caveats(snapshot) or self._coverage_wanted or not rows:
            rows.append(FindingRow(COVERAGE))
        was_at_top = self.top == 0
        self.replace_rows(rows)
        if was_at_top and self.cursor < self.size.height:
            self.scroll_to_line(0)  # A new row above the cursor is more serious, so it must be visible.
