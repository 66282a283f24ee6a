"""Stands in for the panes while there is nothing to draw, or when the cluster cannot be read."""

from textual.content import Content
from textual.widgets import Static

from console.graph.snapshot import Snapshot
from console.model.errors import CannotProceed
from widgets.findings.coverage import progress_line
from widgets.look import ERROR, GOOD, block, heading, text


class EmptyState(Static):
    def loading_progress(self, snapshot: Snapshot | None) -> None:
        self._say(heading("olmconsole"), progress_line(snapshot))

    def failure(self, error: CannotProceed) -> None:
        hint = [text("→ ", GOOD) + block(error.hint, GOOD)] * bool(error.hint)
        self._say(text("✖ Nothing can be shown", f"{ERROR} bold"), block(error.message), *hint)

    def _say(self, *paragraphs: Content) -> None:
        self.update(Content("\n\n").join(paragraphs))
