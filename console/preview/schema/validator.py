"""Validates custom resources against a CRD's schema.

It follows the API server's validator, also where that departs from JSON Schema. Unlike the API server, OLM neither
defaults nor prunes first, and checks no CEL rule and no list type.
"""

import math
from typing import Any

from console.model.fields import Fields, Json
from console.model.text import elided, listing
from console.preview.schema import formats, patterns
from console.preview.schema.numbers import as_decoded, is_whole, number_problems
from console.preview.schema.problems import Problem, unless

_DEEPEST = 100
# A step holds one value against one schema. What a resource leaves unused is there for the next.
_STEPS_AT_FIRST = 200_000
_STEPS_PER_RESOURCE = 5_000
_TYPES: dict[type, str] = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
}
_SIZES: dict[type, tuple[str, str]] = {
    str: ("Length", "characters"),
    list: ("Items", "items"),
    dict: ("Properties", "fields"),
}


class _TooMuchWork(Exception):
    pass


class Validator:
    """For the resources of one schema, which share a limit on the work done."""

    def __init__(self, schema: Fields) -> None:
        self._schema = schema
        self._steps_left = _STEPS_AT_FIRST

    def problems(self, resource: Any) -> list[Problem]:
        """The resource is valid if there are none, and invalid if one of them is certain."""
        self._steps_left = max(self._steps_left, 0) + _STEPS_PER_RESOURCE
        try:
            return self._check(self._schema, resource, "", 0)
        except _TooMuchWork:
            return [Problem("the schema or the object is too large or too deeply nested", certain=False)]

    def _check(self, schema: Fields, value: Any, path: str, depth: int) -> list[Problem]:
        self._steps_left -= 1 + len(schema.raw["enum"]) // 10 if isinstance(schema.raw.get("enum"), list) else 1
        if self._steps_left < 0 or depth > _DEEPEST:
            raise _TooMuchWork
        value = as_decoded(value)
        own = _type_problems(schema, value)
        if any(problem.certain for problem in own):
            return _placed(own, path)
        own += _enum_problems(schema, value)
        if value is None:
            return _placed(own, path)
        own += _limit_problems(schema, value) + self._choice_problems(schema, value, depth + 1)
        problems = _placed(own, path)
        for part in schema.each("allOf"):
            problems += self._check(part, value, path, depth + 1)
        if isinstance(value, dict):
            problems += self._field_problems(schema, value, f"{path}." if path else "", depth + 1)
        elif isinstance(value, list) and (items := schema.at("items")):
            for index, item in enumerate(value):
                problems += self._check(items, item, f"{path}[{index}]", depth + 1)
        return problems

    def _field_problems(self, schema: Fields, value: Json, prefix: str, depth: int) -> list[Problem]:
        properties, required = schema.at("properties"), schema.texts("required")
        self._steps_left -= (len(value) + len(required)) // 10
        problems = [Problem(f"{prefix}{name} is required") for name in required if name not in value]
        for name, part in value.items():
            if name in properties.raw:
                problems += self._check(properties.at(name), part, f"{prefix}{name}", depth)
            elif schema.raw.get("additionalProperties") is False:
                problems.append(Problem(f"{prefix}{name} is not allowed"))
            elif other := schema.at("additionalProperties"):
                problems += self._check(other, part, f"{prefix}{name}", depth)
        return problems

    def _choice_problems(self, schema: Fields, value: Any, depth: int) -> list[Problem]:
        problems = []
        if fits := [self._fits(choice, value, depth) for choice in schema.each("anyOf")]:
            met = True in fits or (None if None in fits else False)
            problems += unless(met, "match one of the schemas in anyOf")
        if fits := [self._fits(choice, value, depth) for choice in schema.each("oneOf")]:
            met = None if None in fits and fits.count(True) < 2 else fits.count(True) == 1
            problems += unless(met, "match exactly one of the schemas in oneOf")
        if isinstance(schema.raw.get("not"), dict):
            fit = self._fits(schema.at("not"), value, depth)
            problems += unless(None if fit is None else not fit, "not match the schema in 'not'")
        return problems

    def _fits(self, schema: Fields, value: Any, depth: int) -> bool | None:
        problems = self._check(schema, value, "", depth)
        if any(problem.certain for problem in problems):
            return False
        return None if problems else True


def _placed(problems: list[Problem], path: str) -> list[Problem]:
    return [Problem(f"{path or 'the object'} {text}", certain) for text, certain in problems]


def _type_problems(schema: Fields, value: Any) -> list[Problem]:
    wanted = ["integer", "string"] if schema.flag("x-kubernetes-int-or-string") else schema.text("type").split()
    actual = _TYPES.get(type(value), "null")
    if actual in wanted or (actual == "integer" and "number" in wanted):
        return []
    known = formats.is_known(schema.text("format"))
    met: bool | None
    if value is None:
        met = not wanted or schema.flag("nullable")
    elif actual == "number" and "integer" in wanted:
        met = is_whole(value)
    elif known is False or "integer" in wanted or "number" in wanted:
        met = not wanted
    elif actual in ("string", "array"):
        # With a format, the server skips the type of a string or an array. Recent ones drop a format on other types.
        met = not wanted or (known if wanted == ["string"] else None)
    else:
        met = False if wanted or known else None
    return unless(met, f"be of type {' or '.join(wanted) or 'string'}, not {actual}")


def _enum_problems(schema: Fields, value: Any) -> list[Problem]:
    allowed = schema.raw.get("enum")
    if not isinstance(allowed, list) or not allowed or any(_is_member(value, as_decoded(one)) for one in allowed):
        return []
    return unless(False, f"be one of {listing(map(str, allowed), most=10)}")


def _is_member(value: Any, member: Any) -> bool:
    """Go first converts the value to the member's type: 1.5 becomes 1, and 65 becomes "A". Null is never a member."""
    if type(value) is float and type(member) is int:
        return math.isfinite(value) and int(value) == member
    if type(value) is int and type(member) is str:
        return len(member) == 1 and ord(member) == value
    return value is not None and _same(value, member)


def _same(left: Any, right: Any) -> bool:
    """Python's own comparison takes True for 1."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(_same(part, right[name]) for name, part in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(_same, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def _limit_problems(schema: Fields, value: Any) -> list[Problem]:
    if type(value) in (int, float):
        return number_problems(schema, value)
    problems = []
    if type(value) in _SIZES:
        keyword, unit = _SIZES[type(value)]
        fewest, most = schema.number(f"min{keyword}"), schema.number(f"max{keyword}", len(value))
        problems += unless(len(value) >= fewest, f"have at least {fewest} {unit}")
        problems += unless(len(value) <= most, f"have at most {most} {unit}")
    if isinstance(value, str):
        if pattern := schema.text("pattern"):
            problems += unless(patterns.matches(pattern, value), f"match {elided(pattern, 200)}")
        if name := schema.text("format"):
            problems += unless(formats.has_format(name, value), f"have the format {name}")
    return problems
