"""Wording that every output shares."""

import re
from collections.abc import Iterable

# Control characters, bidirectional overrides and lone surrogates: all can forge or break output.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Show what a terminal would obey as an escape sequence instead. Line feeds stay."""
    return _UNPRINTABLE.sub(lambda match: "    " if match[0] == "\t" else ascii(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return printable(text.replace("\r\n", "\n").strip().replace("\n", " "))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: Iterable[str], most: int = 5) -> str:
    """Join as "a, b and c", or as "a, b and 7 more" past `most`."""
    items = list(names)
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def elided(text: str, most: int) -> str:
    """Shorten text by removing its middle, because the cause often comes last."""
    return text if len(text) <= most else f"{text[: most // 2]} … {text[-most // 2 :]}"
