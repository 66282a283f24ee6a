"""Label selectors in their text form."""

import re

from console.model.errors import ApiError
from console.model.record import Selector

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(]*\))")
_TERM = re.compile(
    r"(?P<absent>!)?\s*(?P<label>[\w./-]+)"
    r"(?:\s*(?P<sign>==?|!=)\s*(?P<value>[\w.-]*)|\s+(?P<word>in|notin)\s*\((?P<values>[^)]*)\))?"
)


def parse_selector(text: str) -> Selector:
    terms = _COMMA_OUTSIDE_BRACKETS.split(text) if text.strip() else ()
    return Selector(expressions=tuple(_expression(term.strip()) for term in terms))


def _expression(text: str) -> tuple[str, str, tuple[str, ...]]:
    term = _TERM.fullmatch(text)
    if term is None:
        raise ApiError(400, "BadRequest", f"unable to parse requirement: {text!r}")
    if operator := term["sign"] or term["word"]:
        values = tuple(value.strip() for value in (term["value"] or term["values"] or "").split(","))
        return term["label"], "NotIn" if operator in ("!=", "notin") else "In", values
    return term["label"], "DoesNotExist" if term["absent"] else "Exists", ()
