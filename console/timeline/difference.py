"""What one write changed in a document, and which field manager made it."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from console.model.fields import Fields, Json
from console.model.masking import masked

MOST_LINES = 24
_LONGEST_LINE = 240
ABSENT = object()
# These change with every write, or repeat what the entry says.
_NOISE = {"resourceVersion", "managedFields", "generation", "observedGeneration", "lastUpdated"}
_NOISE |= {"lastUpdateTime", "lastTransitionTime"}


class FieldChange(NamedTuple):
    path: str  # Such as spec.containers[manager].image. It ends in [] for an item of a list without names.
    old: object  # ABSENT if the field was added.
    new: object  # ABSENT if the field was removed.


def diff(before: Json, after: Json) -> tuple[str, ...]:
    sides = (
        _line(sign, path, value)
        for path, old, new in field_changes(before, after)
        for sign, value in (("-", old), ("+", new))
        if value is not ABSENT
    )
    lines = list(islice(sides, MOST_LINES + 1))
    return (*lines[:MOST_LINES], "  …") if len(lines) > MOST_LINES else tuple(lines)


def field_changes(before: Json, after: Json) -> Iterator[FieldChange]:
    """Yield each field that differs, with credentials and environment variables masked."""
    # Most writes leave a CSV's large spec alone, and then it need not be masked.
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    old, new = (masked({name: side[name] for name in changed if name in side}) for side in (before, after))
    return _changes("", old, new)


def _changes(path: str, old: object, new: object) -> Iterator[FieldChange]:
    if old == new:
        return
    if isinstance(new, dict) and (isinstance(old, dict) or (old is ABSENT and new)):
        old = old if isinstance(old, dict) else {}
        # Plain values first: a phase matters more than the history beside it.
        for name in sorted(new | old, key=lambda name: isinstance(new.get(name), dict | list)):
            if name not in _NOISE:
                yield from _changes(f"{path}.{name}" if path else name, old.get(name, ABSENT), new.get(name, ABSENT))
    elif isinstance(old, list) and isinstance(new, list):
        was, now = _by_identity(old), _by_identity(new)
        if was is None or now is None:
            yield from (FieldChange(f"{path}[]", item, ABSENT) for item in old if item not in new)
            yield from (FieldChange(f"{path}[]", ABSENT, item) for item in new if item not in old)
        else:
            for name in was | now:
                yield from _changes(f"{path}[{name}]", was.get(name, ABSENT), now.get(name, ABSENT))
    else:
        yield FieldChange(path, old, new)


def _by_identity(items: list[object]) -> dict[str, object] | None:
    """Index a list by its items' names or types. Return None if they have neither, or if two share one."""
    named = {Fields(item).text("name") or Fields(item).text("type"): item for item in items}
    return named if len(named) == len(items) and "" not in named else None


def _line(sign: str, path: str, value: object) -> str:
    line = f"{sign} {path}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
    return line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…"


def manager(before: Json, after: Json, path: Sequence[str]) -> str:
    """Return the field manager that wrote the field at `path`, or an empty string if `managedFields` does not say."""
    earlier = [entry.raw for entry in Fields(before).at("metadata").each("managedFields")]
    entries = Fields(after).at("metadata").each("managedFields")
    owners = [entry for entry in entries if _holds(entry.at("fieldsV1"), path)]
    moved = [entry for entry in entries if entry.raw not in earlier]
    # An entry that is unchanged may still be the writer: its time is in whole seconds.
    writers = [entry for entry in owners if entry.raw not in earlier] or owners or moved
    newest = max((entry.time("time") or 0 for entry in writers), default=0)
    return " or ".join(dict.fromkeys(entry.text("manager") for entry in writers if (entry.time("time") or 0) == newest))


def _holds(fields: Fields, path: Sequence[str]) -> bool:
    """Return whether a `fieldsV1` tree has the path. `*` in the path stands for any item of a list."""
    if not path:
        return True
    names = list(fields.raw) if path[0] == "*" else [path[0]]
    return any(name in fields.raw and _holds(fields.at(name), path[1:]) for name in names)
