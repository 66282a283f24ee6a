"""The Kubernetes objects in a file, however they are wrapped."""

import re
from collections.abc import Callable, Iterator

from console.model.events import Change, ChangeType, change
from console.model.fields import Fields, Json
from console.model.kinds import KINDS
from console.model.parsing import key_of
from console.sources.files import limits
from console.sources.files.json_values import json_values
from console.sources.files.limits import TooDeep, UnreadableFile
from console.sources.files.pastes import refuse_curly_quotes, refuse_stray_object
from console.sources.files.text import InputText
from console.sources.files.yaml_values import yaml_values

_JSON_START = re.compile(r'(\[\s*)?\{\s*"')
_SQUARE = bytes.maketrans(b"{}", b"[]")
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_KIND = re.compile(r'\bkind"?: *"?(\w+)')


def values(text: InputText, parse_float: Callable[[str], object] | None = None) -> Iterator[tuple[bool, object]]:
    """Each value, with whether it is an item of a list. By default, 4.10 is text in YAML and a float in JSON."""
    for listed, value in (json_values if _JSON_START.match(text.head) else yaml_values)(text, parse_float):
        text.object_ended()
        yield listed, value


class Documents:
    """Iterate for the objects. Afterwards, the attributes say what held them."""

    def __init__(self, text: InputText, parse_float: Callable[[str], object] | None = None) -> None:
        self._text = text
        self._parse_float = parse_float
        self.bare = 0
        self.lists = 0
        self.incomplete = ""  # Why a list is known to lack items.

    def __iter__(self) -> Iterator[Json]:
        # The server's own lists give the kind once, and YAML puts it after the items.
        unlabelled: list[Json] = []
        last: Json | None = None  # Held back until it is known to be whole.
        items = 0
        for listed, value in values(self._text, self._parse_float):
            if self._text.length > limits.DUMP_BYTES:
                raise too_large()
            fields = Fields(value)
            refuse_curly_quotes(fields.raw)
            if listed:
                if last is not None and "kind" in last:
                    yield from _flattened(last)
                elif last is not None:
                    unlabelled.append(last)
                last, items = fields.raw, items + 1
                continue
            refuse_stray_object(fields.raw)
            if _is_list(fields):
                self.lists += 1
                if "apiVersion" in fields.raw and not fields.text("kind") and items:
                    self.incomplete = "its list is cut off"
                    if items > 1:
                        self.incomplete += f", so the last object ({key_of(last)}) is left out"
                        last = None
                elif fields.at("metadata").text("continue"):
                    self.incomplete = "it is one page of a longer list"
                for item in filter(None, (*unlabelled, last)):
                    yield from _flattened(_item_type(fields) | item)
            elif fields.text("kind"):
                self.bare += 1
                yield fields.raw
            unlabelled, last, items = [], None, 0


def _is_list(fields: Fields) -> bool:
    kind = fields.text("kind")
    return "items" in fields.raw and (not kind or kind.endswith("List"))


def _item_type(wrapper: Fields) -> Json:
    kind = wrapper.text("kind").removesuffix("List")
    return {"apiVersion": wrapper.text("apiVersion"), "kind": kind} if kind else {}


def _flattened(item: Json) -> Iterator[Json]:
    """`jq -s` and `oc process` put lists in lists."""
    stack = [item]
    while stack:
        fields = Fields(stack.pop())
        if _is_list(fields):
            stack += [_item_type(fields) | inner.raw for inner in reversed(fields.each("items"))]
        elif fields.text("kind"):
            yield fields.raw


def checked_change(time: float, type: ChangeType, document: Json) -> Change | None:
    """As `change`, for a document that no API server has vouched for."""
    try:
        event = change(time, type, document)
    except RecursionError:
        raise TooDeep from None
    except UnicodeEncodeError:
        raise UnreadableFile("it has an escape such as \\ud800, which is not a valid Unicode character") from None
    if event and _is_too_deep(event.body):
        raise TooDeep
    return event


def _is_too_deep(body: bytes) -> bool:
    """On the JSON's brackets alone, as walking the document takes as long as parsing it."""
    if body.count(b"{") + body.count(b"[") <= limits.NESTING:
        return False
    marks = body.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_SQUARE, _NOT_STRUCTURE)
    brackets = b"".join(marks.replace(b'""', b"").split(b'"')[::2])
    for _ in range(limits.NESTING):
        brackets = brackets.replace(b"[]", b"")
        if not brackets:
            return False
    return True


def kinds_named(damaged: str) -> set[str]:
    """Every kind that text which cannot be parsed may have held."""
    return {kind.removesuffix("List") for kind in _KIND.findall(damaged)} & KINDS.keys()


def too_large() -> UnreadableFile:
    return UnreadableFile(f"it is past the size limit of {limits.size(limits.DUMP_BYTES)}")
