"""Shown instead of the panes while the cluster is loading, or when it cannot be read."""

from textual.content import Content
from textual.widgets import Static

from console.graph.snapshot import Snapshot
from console.model.errors import CannotProceed
from widgets.findings.coverage import progress_line
from widgets.formatting import ERROR, GOOD, block, heading, text


class EmptyState(Static):
    def loading_progress(self, snapshot: Snapshot | None) -> None:
        self._show_message(heading("olmconsole"), progress_line(snapshot))

    def failure(self, error: CannotProceed) -> None:
        hint = [text("→ ", GOOD) + block(error.hint, GOOD)] if error.hint else []
        self._show_message(text("✖ Could not load the operators", f"{ERROR} bold"), block(error.message), *hint)

    def _show_message(self, *paragraphs: Content) -> None:
        self.update(Content("\n\n").join(paragraphs))
