"""YAML documents one after another, and the items of a list one at a time.

Built straight from libyaml's events. That is several times faster than PyYAML's loader, holds one object at
a time, and leaves as text what the loader would spoil or reject: timestamps, the version 4.10, a bare `=`.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

from console.sources.files import limits
from console.sources.files.limits import Malformed, TooDeep, UnreadableFile
from console.sources.files.text import InputText

_WORDS: dict[str, object] = {
    spelling: value
    for words, value in (
        (("true", "yes", "on"), True),
        (("false", "no", "off"), False),
        (("null", "~", ""), None),
    )
    for word in words
    for spelling in (word, word.title(), word.upper())
}
_FLOAT = re.compile(r"-?[0-9]+(?:\.[0-9]+(?:e[+-][0-9]+)?|e[+-][0-9]+)")  # As kubectl writes one.
_INT64_DIGITS = 19


def yaml_values(text: InputText, parse_float: Callable[[str], object] | None = None) -> Iterator[tuple[bool, object]]:
    """Each document, with whether it is an item. A list comes after its items, without them."""
    try:
        yield from _YamlBuilder(text, parse_float).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        problem = " ".join(filter(None, (error.problem, error.context)))
        if "nesting depth" in problem:  # libyaml looks ahead, and has a limit of its own.
            raise TooDeep from None
        hint = ", such as a tab" if "cannot start any token" in problem else ""
        problem = problem.replace(" while scanning for the next token", hint)
        if text.has_curly_quotes:
            problem += " (it has curly quotes, which YAML does not accept as quotes)"
        if text.has_hard_spaces:
            problem += " (it has no-break spaces, as text copied from a web page does)"
        raise Malformed(f"it is not valid YAML at line {line}: {problem}") from None
    except yaml.reader.ReaderError as error:
        raise Malformed(f"it is not valid YAML at byte {error.position}: {error.reason}") from None


class _YamlBuilder:
    def __init__(self, text: InputText, parse_float: Callable[[str], object] | None) -> None:
        self._parse_float = parse_float
        self._next: Any = yaml.CBaseLoader(text).get_event
        self._anchors: dict[str, tuple[object, int]] = {}  # With the length of each, written out.
        self._aliased = 0
        self._aliased_before_object = 0

    def documents(self) -> Iterator[tuple[bool, object]]:
        while event := self._next():
            self._aliased_before_object = self._aliased
            if type(event) is MappingStartEvent:
                yield from self._top_mappings()
            elif type(event) is yaml.SequenceStartEvent:
                yield from self._items()
                yield False, {"kind": "List", "items": []}
            elif type(event) is ScalarEvent:
                yield False, self._value(event, 0)

    def _top_mappings(self) -> Iterator[tuple[bool, object]]:
        document: dict[str, object] = {}
        while type(event := self._next()) is not MappingEndEvent:
            name = self._name(event)
            # Dumps joined with `cat` or `>>` have no `---` between them, and read as one mapping.
            if name in document and name in ("apiVersion", "kind", "items", next(iter(document))):
                yield False, document
                document = {}
            elif name in document and name in ("metadata", "spec", "status"):
                raise _at(event, f"gives `{name}` a second time. Put --- and a `kind` before a second object")
            event = self._next()
            if name == "items" and type(event) is yaml.SequenceStartEvent:
                document[name] = []
                yield from self._items()
            else:
                document[name] = self._value(event, 1)
        yield False, _merged(document)

    def _items(self) -> Iterator[tuple[bool, object]]:
        while type(event := self._next()) is not SequenceEndEvent:
            self._aliased_before_object = self._aliased
            yield True, self._value(event, 0)

    def _name(self, event: Any) -> str:
        if type(event) is not ScalarEvent:
            raise _at(event, "has a key that is not text, as an unfilled template does")
        name: str = event.value
        if name.startswith("\xa0"):
            raise _at(event, "is indented with no-break spaces, as text copied from a web page is")
        return name

    def _value(self, start: Any, depth: int) -> object:
        kind, next_event, aliased = type(start), self._next, self._aliased
        value: Any
        if kind is ScalarEvent:
            event, value = start, start.value
            if start.implicit[0] or (start.tag and not start.tag.endswith((":str", "!"))):
                value = _WORDS.get(value, value)
                if value is start.value and _is_integer(value):
                    value = int(value)
                elif self._parse_float and _FLOAT.fullmatch(start.value):
                    value = self._parse_float(start.value)
        elif kind is AliasEvent:
            return self._alias(start)
        elif depth >= limits.NESTING:
            raise TooDeep
        elif kind is MappingStartEvent:
            value = {}
            while type(event := next_event()) is not MappingEndEvent:
                name = self._name(event)
                value[name] = self._value(next_event(), depth + 1)
            if "<<" in value:
                value = _merged(value)
        else:
            value = []
            while type(event := next_event()) is not SequenceEndEvent:
                value.append(self._value(event, depth + 1))
        if start.anchor:
            length = event.end_mark.index - start.start_mark.index + self._aliased - aliased
            self._anchors[start.anchor] = value, length
        return value

    def _alias(self, event: Any) -> object:
        if event.anchor not in self._anchors:
            raise _at(event, f"has the alias *{event.anchor}, which is not defined before it")
        value, length = self._anchors[event.anchor]
        self._aliased += length
        for used, limit, scope in (
            (self._aliased - self._aliased_before_object, limits.ALIAS_BYTES_AN_OBJECT, "an object"),
            (self._aliased, limits.ALIAS_BYTES_A_FILE, "a file"),
        ):
            if used > limit:
                raise _at(event, f"has aliases that expand past the limit of {limits.size(limit)} {scope}")
        return value


def _is_integer(text: str) -> bool:
    digits = text.removeprefix("-")
    plain = digits.isdecimal() and digits.isascii() and (digits[0] != "0" or text == "0")
    return plain and len(digits) <= _INT64_DIGITS


def _merged(mapping: dict[str, object]) -> dict[str, object]:
    """Apply the merge key `<<`."""
    sources = mapping.pop("<<", None)
    for source in sources if isinstance(sources, list) else [sources]:
        if isinstance(source, dict):
            mapping = source | mapping
    return mapping


def _at(event: Any, problem: str) -> UnreadableFile:
    return UnreadableFile(f"line {event.start_mark.line + 1} {problem}")
