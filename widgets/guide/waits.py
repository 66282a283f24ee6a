"""Shows how far a step or a wait has got."""

from textual.content import Content

from console.engine.updates import Update
from console.model.clock import format_age
from widgets.formatting import MUTED, progress_bar, text

_MAX_BAR_WIDTH = 60


def wait_bar(update: Update, width: int) -> Content:
    """Return a bar for the objects that a step has written, or for the time that it has waited."""
    room = min(width - 58, _MAX_BAR_WIDTH)
    if update.total:
        return progress_bar(update.done / update.total, room) + text(f"  {update.done:,} of {update.total:,}", MUTED)
    if update.timeout:
        times = f"  waited {format_age(update.waited)}, timeout {format_age(update.timeout)}"
        return progress_bar(update.waited / update.timeout, room) + text(times, MUTED)
    return Content()
