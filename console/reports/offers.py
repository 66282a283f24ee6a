"""`search` in each format. In the JSON: add, never rename."""

from collections.abc import Iterator

from rich.text import Text

from console.model.fields import Json
from console.model.text import count, listing, one_line
from console.reports.json_report import SCHEMA_VERSION
from console.reports.tables import table_lines
from console.upgrades.offers import Offer, Offers

_MOST_IN_FULL = 10  # Packages. Past this, each has one line.


def offers_document(found: Offers) -> Json:
    return {
        "schemaVersion": SCHEMA_VERSION,
        "complete": not found.unsearched,
        "packages": list(map(_package, found.offers)),
    }


def _package(offer: Offer) -> Json:
    channels = [
        {"name": name, "head": head or None, "versions": list(versions), "deprecated": deprecation or None}
        for name, head, versions, deprecation in offer.channels
    ]
    return {
        "name": offer.package,
        "catalog": offer.catalog,
        "defaultChannel": offer.default_channel or None,
        "deprecated": offer.deprecation or None,
        "channels": channels,
    }


def offer_lines(found: Offers, word: str) -> Iterator[Text]:
    offers = found.offers
    if not offers:
        yield Text(one_line(f"No package matches {word}." if word else "No package was found."))
        return
    if len(offers) > _MOST_IN_FULL:
        yield from table_lines(
            ("PACKAGE", "CATALOG", "DEFAULT CHANNEL", "LATEST", "OTHER CHANNELS"), map(_in_brief, offers)
        )
    else:
        rows = (row for offer in offers for row in _in_full(offer))
        yield from table_lines(("PACKAGE", "CATALOG", "CHANNEL", "LATEST", "OTHER VERSIONS"), rows)
    yield Text()
    for offer in offers:
        if offer.deprecation:
            yield Text(one_line(f"{offer.package} is deprecated: {offer.deprecation}"), "yellow")
    yield Text(f"{count(len(offers), 'package')}.", "bold")


def _in_brief(offer: Offer) -> tuple[tuple[str, ...], str]:
    latest = next((channel.head for channel in offer.channels if channel.name == offer.default_channel), "")
    others = listing((channel.name for channel in offer.channels if channel.name != offer.default_channel), most=3)
    return (offer.package, offer.catalog, offer.default_channel, latest, others), ""


def _in_full(offer: Offer) -> Iterator[tuple[tuple[str, ...], str]]:
    for name, head, versions, deprecation in offer.channels:
        marks = " (default)" * (name == offer.default_channel) + " (deprecated)" * bool(deprecation)
        others = listing((version for version in versions if version != head), most=6)
        yield (offer.package, offer.catalog, name + marks, head, others), "yellow" if deprecation else ""
