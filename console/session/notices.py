"""Notices about a state that can end, such as a catalog that cannot be read."""

from collections.abc import Iterable

from console.model.events import Emit, Notice


class CurrentNotices:
    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._shown: dict[str, None] = {}

    def replace(self, texts: Iterable[str]) -> None:
        """Shows these notices, and withdraws the earlier ones that are not among them."""
        before, self._shown = self._shown, dict.fromkeys(texts)
        for text in before.keys() - self._shown.keys():
            self._emit(Notice(text, withdrawn=True))
        for text in self._shown:
            if text not in before:
                self._emit(Notice(text))
