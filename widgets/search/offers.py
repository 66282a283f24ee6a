"""The packages that a search has found, and the selected one in full."""

from collections.abc import Iterator
from typing import NamedTuple

from textual.content import Content

from console.model.text import listing
from console.upgrades.offers import Offer
from widgets.formatting import FAINT, INFO, MUTED, WARNING, fit, hanging, justify, shortened, text
from widgets.row_list import RowList

_VERSION_WIDTH = 14
_MAX_NAME_WIDTH = 48


class OfferRow(NamedTuple):
    id: Offer


class OfferList(RowList[OfferRow], can_focus=False):
    def paint(self, row: OfferRow, width: int) -> Content:
        offer, name_width = row.id, min(width // 2, _MAX_NAME_WIDTH)
        latest = next((channel.head for channel in offer.channels if channel.name == offer.default_channel), "")
        columns = (
            fit(text(shortened(offer.package, name_width), "bold"), name_width),
            fit(text(latest), _VERSION_WIDTH),
            text(offer.catalog, MUTED),
        )
        return justify(Content(" ").join(columns), text("▲ deprecated" if offer.deprecation else "", WARNING), width)


def offer_details(offer: Offer, width: int) -> Iterator[Content]:
    if offer.deprecation:
        yield from hanging(text("▲ ", WARNING), text(f"Deprecated: {offer.deprecation}", WARNING), width)
    for channel in offer.channels:
        label = text("Channel ", FAINT) + text(channel.name, INFO)
        if channel.name == offer.default_channel:
            label += text(" (default)", MUTED)
        if channel.deprecation:
            label += text(" ▲ deprecated", WARNING)
        yield fit(label + text(f": {listing(channel.versions, 6)}"), width)
