"""A schema's limits on a number, in Go's arithmetic."""

import math
import operator
from typing import Any

from console.model.fields import Fields
from console.preview.schema.problems import Problem, unless

_INT64 = 2**63
_INT32 = 2**31
_FLOAT32 = 3.4e38
_EXACT_FLOATS = 2**53
_BOUNDS = {
    ("minimum", False): (operator.ge, "at least"),
    ("minimum", True): (operator.gt, "above"),
    ("maximum", False): (operator.le, "at most"),
    ("maximum", True): (operator.lt, "below"),
}


def as_decoded(value: Any) -> Any:
    """The value as OLM receives it: a whole number is an integer if it fits in 64 bits, and otherwise a float."""
    if type(value) is float and value.is_integer() and -_INT64 <= value < _INT64:
        return int(value)
    if type(value) is int and not -_INT64 <= value < _INT64:
        return float(value) if value.bit_length() < 1024 else math.inf
    return value


def is_whole(number: float) -> bool | None:
    """None if it is off by a rounding error, which versions of the validator forgive to different degrees."""
    if not abs(number) < _EXACT_FLOATS:
        return False
    return number.is_integer() or (None if math.isclose(number, round(number), rel_tol=1e-8) else False)


def number_problems(schema: Fields, value: float) -> list[Problem]:
    given = {keyword: schema.raw.get(keyword) for keyword in ("minimum", "maximum", "multipleOf")}
    # The API server keeps every limit as a float.
    limits = {keyword: float(as_decoded(limit)) for keyword, limit in given.items() if type(limit) in (int, float)}
    problems = []
    for keyword, limit in limits.items():
        if keyword == "multipleOf":
            problems += unless(_is_multiple(value, limit), f"be a multiple of {given[keyword]}")
        else:
            compare, words = _BOUNDS[keyword, schema.flag(f"exclusive{keyword.title()}")]
            bound = _limit_for(value, limit)
            problems += unless(None if bound is None else compare(value, bound), f"be {words} {given[keyword]}")
    if not all(_in_range(schema, number) for number in (value, *limits.values())):
        size = schema.text("format") or schema.text("type")
        problems.append(Problem(f"or one of its limits is not a valid {size} (only recent OLM rejects this)", False))
    return problems


def _limit_for(value: float, limit: float) -> float | None:
    """Go cuts the fraction off a limit to compare it with an integer. An overflow depends on the processor."""
    if isinstance(value, float):
        return limit
    return int(limit) if -_INT64 <= limit < _INT64 else None


def _is_multiple(value: float, limit: float) -> bool | None:
    factor = _limit_for(value, limit)
    if factor is None:
        return None
    if factor <= 0:
        return False
    if isinstance(value, int):
        return value % factor == 0
    return is_whole(1 / factor * value if factor < 1 else value / factor)


def _in_range(schema: Fields, number: float) -> bool:
    if schema.text("type") == "integer":
        end = _INT32 if schema.text("format") == "int32" else _INT64
        return -end <= number < end and number == int(number)
    return schema.text("format") != "float" or abs(number) <= _FLOAT32
