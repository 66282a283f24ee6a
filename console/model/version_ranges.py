"""Ranges such as `>=1.2.0 <1.4.x || 2.0.0`, as OLM's library (blang/semver) reads a skipRange."""

import re
from functools import lru_cache

from semver import Version

_TERM = re.compile(r"([<>]=?|==?|!=?|)(\d\S*)")
_WILDCARD = re.compile(r"(\d+)(?:\.(\d+))?(?:\.x)+")
# The outcomes of a comparison that satisfy each operator.
_ACCEPTS = {"<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1), "!": (-1, 1), "!=": (-1, 1)}

_Bound = tuple[str, Version]


def in_range(version: str, written: str) -> bool:
    """OLM ignores a range that it cannot parse, so such a one holds no version."""
    try:
        parsed, alternatives = Version.parse(version), _alternatives(written)
    except ValueError:
        return False
    return any(
        all(parsed.compare(bound) in _ACCEPTS.get(operator, (0,)) for operator, bound in bounds)
        for bounds in alternatives
    )


@lru_cache(maxsize=4096)
def _alternatives(written: str) -> list[list[_Bound]]:
    parts = re.sub(r"(?<=[<>=]) +", "", written).split(" || ")
    return [[bound for term in part.split() or [""] for bound in _bounds(term)] for part in parts]


def _bounds(term: str) -> list[_Bound]:
    if not (match := _TERM.fullmatch(term)):
        raise ValueError(term)
    operator, version = match.groups()
    if not (wildcard := _WILDCARD.fullmatch(version)):
        return [(operator, Version.parse(version))]
    first = Version(int(wildcard[1]), int(wildcard[2] or 0))
    beyond = first.bump_minor() if version.count(".") == 2 else first.bump_major()
    match operator:
        case ">" | "<=":
            return [(">=" if operator == ">" else "<", beyond)]
        case ">=" | "<":
            return [(operator, first)]
        case "!" | "!=":
            return [("<", first), (">=", beyond)]  # Which nothing satisfies, in OLM too.
    return [(">=", first), ("<", beyond)]
