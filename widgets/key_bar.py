"""The footer: the keys that can be used now."""

from textual import events
from textual.content import Content

from widgets.bar import Bar
from widgets.formatting import key_hint

Hint = tuple[str, str]

_GAP = "  "
_KEY_NAMES = {"esc": "escape"}


class KeyBar(Bar):
    def __init__(self, *hints: Hint) -> None:
        super().__init__()
        self._hints = hints

    def show(self, *hints: Hint) -> None:
        self._hints = hints
        self.redraw()

    def content(self, width: int) -> Content:
        return Content(_GAP).join(key_hint(*hint) for hint in self._fitting(width))

    def on_click(self, event: events.Click) -> None:
        end = self.gutter.left
        for key, does in self._fitting(self.size.width):
            end += len(f"{key} {does}{_GAP}")
            if event.x < end:
                self.app.simulate_key(_KEY_NAMES.get(key, key))
                return

    def _fitting(self, width: int) -> list[Hint]:
        """Return the hints that fit. The last one, for help or for going back, is always kept."""
        hints = list(self._hints)
        while len(hints) > 1 and len(_GAP.join(map(" ".join, hints))) > width:
            del hints[-2]
        return hints
