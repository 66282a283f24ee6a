"""What one write changed in a document, and which field manager made it."""

import json
from collections.abc import Iterator, Sequence
from itertools import islice

from console.model.fields import Fields, Json
from console.model.masking import masked

MOST_LINES = 24
_LONGEST_LINE = 240
_ABSENT = object()
# These change with every write, or repeat what the entry says.
_NOISE = {"resourceVersion", "managedFields", "generation", "observedGeneration", "lastUpdated"}
_NOISE |= {"lastUpdateTime", "lastTransitionTime"}


def diff(before: Json, after: Json) -> tuple[str, ...]:
    before, after = _without_common(before, after)
    lines = list(islice(_lines("", masked(before), masked(after)), MOST_LINES + 1))
    return (*lines[:MOST_LINES], "  …") if len(lines) > MOST_LINES else tuple(lines)


def _without_common(before: Json, after: Json) -> tuple[Json, Json]:
    """Most writes leave a CSV's large spec alone, and it need not be masked."""
    changed = [name for name in before | after if before.get(name) != after.get(name)]
    old, new = ({name: side[name] for name in changed if name in side} for side in (before, after))
    return old, new


def _lines(path: str, old: object, new: object) -> Iterator[str]:
    if old == new:
        return
    if isinstance(new, dict) and (isinstance(old, dict) or (old is _ABSENT and new)):
        old = old if isinstance(old, dict) else {}
        # Plain values first: a phase matters more than the history beside it.
        for name in sorted(new | old, key=lambda name: isinstance(new.get(name), dict | list)):
            if name not in _NOISE:
                yield from _lines(f"{path}.{name}", old.get(name, _ABSENT), new.get(name, _ABSENT))
    elif isinstance(old, list) and isinstance(new, list):
        was, now = _by_identity(old), _by_identity(new)
        if was is None or now is None:
            yield from (_line("-", f"{path}[]", item) for item in old if item not in new)
            yield from (_line("+", f"{path}[]", item) for item in new if item not in old)
        else:
            for name in was | now:
                yield from _lines(f"{path}[{name}]", was.get(name, _ABSENT), now.get(name, _ABSENT))
    else:
        yield from (_line(sign, path, value) for sign, value in (("-", old), ("+", new)) if value is not _ABSENT)


def _by_identity(items: list[object]) -> dict[str, object] | None:
    """Containers, variables and owners have names, and conditions have types."""
    named = {Fields(item).text("name") or Fields(item).text("type"): item for item in items}
    return named if len(named) == len(items) and "" not in named else None


def _line(sign: str, path: str, value: object) -> str:
    line = f"{sign} {path[1:]}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
    return line if len(line) <= _LONGEST_LINE else line[: _LONGEST_LINE - 1] + "…"


def manager(before: Json, after: Json, path: Sequence[str]) -> str:
    """Who wrote the field at `path`. Empty where `managedFields` does not tell."""
    earlier = [entry.raw for entry in Fields(before).at("metadata").each("managedFields")]
    entries = Fields(after).at("metadata").each("managedFields")
    owners = [entry for entry in entries if _holds(entry.at("fieldsV1"), path)]
    moved = [entry for entry in entries if entry.raw not in earlier]
    # An entry that is unchanged may still be the writer: its time is in whole seconds.
    writers = [entry for entry in owners if entry.raw not in earlier] or owners or moved
    newest = max((entry.time("time") or 0 for entry in writers), default=0)
    return " or ".join(dict.fromkeys(entry.text("manager") for entry in writers if (entry.time("time") or 0) == newest))


def _holds(fields: Fields, path: Sequence[str]) -> bool:
    """`*` in the path stands for any item of a list."""
    if not path:
        return True
    names = list(fields.raw) if path[0] == "*" else [path[0]]
    return any(name in fields.raw and _holds(fields.at(name), path[1:]) for name in names)
