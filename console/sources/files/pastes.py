"""Pastes that parse as YAML, but not as they were meant. They are refused, since reading them would hide a fault."""

from collections.abc import Iterator

from console.model.fields import Fields, Json
from console.model.kinds import KINDS
from console.sources.files.limits import UnreadableFile

_CURLY_QUOTES = ("\u201c", "\u201d", "\u201e", "\u2018", "\u2019", "\xab")


def refuse_curly_quotes(document: Json) -> None:
    for name, value in _plain_fields(Fields(document)):
        if name.startswith(_CURLY_QUOTES) or (isinstance(value, str) and value.startswith(_CURLY_QUOTES)):
            raise UnreadableFile(
                f"it has curly quotes ({name[:40]}: {str(value)[:40]}), which web pages and word processors insert. "
                'Replace them with straight ones (")'
            )


def _plain_fields(document: Fields) -> Iterator[tuple[str, object]]:
    """Those that cannot hold such a quote on a cluster. A stored spec can, and then that is its fault."""
    metadata, status = document.at("metadata"), document.at("status")
    if document.text("kind") in KINDS or not document.text("kind").isalnum():
        yield from (*document.raw.items(), *metadata.raw.items())
        yield from (("status", condition.text("status")) for condition in status.each("conditions"))
        yield from ((name, status.text(name)) for name in ("phase", "state", "installedCSV", "currentCSV"))
        if not metadata.text("uid"):
            yield from ((name, value) for name, value in document.at("spec").raw.items() if name != "description")


def refuse_stray_object(document: Json) -> None:
    """A line of prose that ends in a colon makes the object below it a field of the one above."""
    fields = Fields(document)
    kind = fields.text("kind")
    if kind and kind not in KINDS and not kind.endswith("List"):
        return  # A Template holds objects on purpose.
    if not kind and (fields.at("metadata").text("name") or fields.at("status").each("conditions")):
        raise UnreadableFile("an object in it has no `kind`, so its first lines may be missing")
    for parent in (fields, fields.at("spec"), fields.at("status")) if kind else (fields,):
        for name in parent.raw:
            for child in (parent.at(name), *parent.each(name)):
                is_object = child.text("kind") in KINDS and child.at("metadata")
                if is_object or (child.text("kind") == "List" and child.each("items")):
                    raise UnreadableFile(
                        f'it has a {child.text("kind")} indented under the line "{name[:60]}:". '
                        "Replace that line with --- and remove the indentation"
                    )
