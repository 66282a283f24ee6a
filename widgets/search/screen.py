"""Searches the cluster's catalogs as the user types."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input

from console.analysis.catalogs import global_catalog_namespaces
from console.model.errors import CannotProceed
from console.model.text import count
from console.session.session import Session
from console.upgrades.offers import Offer, Offers, offers_on_cluster
from widgets.background import LatestJob
from widgets.formatting import MUTED, WARNING, hanging, text
from widgets.guide.frame import GuideScreen, TargetCluster
from widgets.page import Page
from widgets.search.namespace import NamespacePrompt
from widgets.search.offers import OfferList, OfferRow, offer_details

_FROM_CLUSTER_CATALOG = (
    "This package is in a ClusterCatalog. To install it with OLM v1, write a ClusterExtension, "
    "and open it with olmconsole -f PATH."
)


class SearchResult(NamedTuple):
    word: str | None  # None until the first search has ended.
    found: Offers
    global_namespaces: frozenset[str] = frozenset()


class SearchScreen(GuideScreen):
    STAGE = "Choose"
    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("pagedown", "move(10)"),
        Binding("pageup", "move(-10)"),
    ]

    def __init__(
        self,
        target: TargetCluster,
        session: Session,
        scope: str | None,
        word: str,
        *,
        install: Callable[[str, Offer, str, str], object],
        back: Callable[[], object],
    ) -> None:
        """`install` is called with the search word, the package, the namespace and the channel."""
        super().__init__(target, "search the catalogs", back)
        self._session = session
        self._scope = scope
        self._install = install
        self._field = Input(word, "Type part of a package's name, or of a kind that it provides", compact=True)
        self._field.cursor_blink = False
        self._list, self._details = OfferList(classes="pane"), Page(id="offer", classes="pane")
        self._details.can_focus = False
        self._searches = LatestJob(self, self._show)
        self._result = SearchResult(None, Offers([], [], []))

    @property
    def _word(self) -> str:
        return self._field.value.strip().lower()

    def panes(self) -> ComposeResult:
        yield from (self._field, self._list, self._details)

    def on_mount(self) -> None:
        self.keys.show(("enter", "install…"), ("↑↓", "move"), ("esc", "back"))
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self._searches.request(partial(self._search, self._word))
        self._list_offers()
        self._list.place_cursor(0)
        self.on_row_list_moved()

    def _search(self, word: str) -> SearchResult:
        with self._session.reading() as view:
            global_namespaces = global_catalog_namespaces(view, self._scope or "")
        try:
            return SearchResult(word, offers_on_cluster(self._session, self._scope, word), global_namespaces)
        except CannotProceed as error:
            return SearchResult(word, Offers([], [], [str(error)]))

    def _show(self, result: SearchResult) -> None:
        self._result = result
        self._list_offers()
        self.on_row_list_moved()

    def _list_offers(self) -> None:
        """Until the search has caught up with the typing, the last results are narrowed by name."""
        word, found = self._word, self._result.found
        is_current = word == self._result.word
        offers = [offer for offer in found.offers if is_current or word in offer.package.lower()]
        offers.sort(
            key=lambda offer: (offer.package != word, not offer.package.startswith(word), word not in offer.package)
        )
        if not is_current:
            title, empty = "Searching the catalogs…", "Waiting for the catalogs to be read…"
        elif found.unsearched:
            title, empty = f"{count(len(offers), 'package')} (not every catalog was searched)", "No package was found."
        else:
            title, empty = count(len(offers), "package"), "No package matches."
        self._list.set_title(text(title))
        self._list.when_empty = text(empty, MUTED)
        self._list.replace_rows([OfferRow(offer) for offer in offers])

    def action_move(self, by: int) -> None:
        self._list.action_move(by)

    def on_row_list_moved(self) -> None:
        self._details.set_title(text(self._list.current.id.package if self._list.current else ""))
        self._details.lay_out(self._detail_lines)

    def _detail_lines(self, width: int) -> Iterator[Content]:
        if self._list.current:
            yield from offer_details(self._list.current.id, width)
        for notice in (*self._result.found.unsearched, *self._result.found.notices):
            yield from hanging(text("▲ ", WARNING), text(notice, WARNING), width)

    def on_input_submitted(self) -> None:
        self._list.action_choose()

    def on_row_list_chosen(self) -> None:
        if (row := self._list.current) and "/" not in row.id.catalog:  # Only a CatalogSource has a namespace.
            self.app.notify(_FROM_CLUSTER_CATALOG, severity="warning", timeout=10)
        elif row and self.is_active:
            prompt = NamespacePrompt(row.id, self._scope, self._result.global_namespaces)
            self.app.push_screen(prompt, partial(self._answered, row.id))

    def _answered(self, offer: Offer, answer: tuple[str, str] | None) -> None:
        if answer:
            self._install(self._word, offer, *answer)
