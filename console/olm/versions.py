"""Versions, and ranges such as `>=1.2.0 <1.4.x || 2.0.0`, as OLM's library (blang/semver) reads them."""

import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from semver import Version

# Sorts as semantic versions do, and compares far faster than the library's objects.
Precedence = tuple[int, int, int, tuple[Any, ...]]
Comparison = tuple[Callable[[Precedence, Precedence], bool], Precedence]

LOWEST: Precedence = (-1, 0, 0, ())
HIGHEST: Precedence = (1 << 64, 0, 0, ())
RELEASED = (1,)  # The last part of a precedence without a pre-release.

_TERM = re.compile(r"([<>]=?|==?|!=?|)(\d\S*)")
_WILDCARD = re.compile(r"(\d{1,19})(?:\.(\d{1,19}))?(?:\.x)+")
_OPERATORS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!": operator.ne, "!=": operator.ne,
}  # fmt: skip


@lru_cache(maxsize=1 << 16)
def precedence(version: str) -> Precedence | None:
    """Parse a version. Returns None if it is not a semantic version."""
    try:
        parsed = Version.parse(version)
        prerelease = (0, *identifiers(parsed.prerelease)) if parsed.prerelease else RELEASED
    except ValueError:
        return None
    return parsed.major, parsed.minor, parsed.patch, prerelease


def identifiers(dotted: str) -> tuple[tuple[int, int | str], ...]:
    """In the order of pre-releases: numbers by value, and before words."""
    return tuple((0, int(part)) if part.isdecimal() else (1, part) for part in dotted.split(".") if part)


def is_newer(version: str, than: str) -> bool:
    ours, theirs = precedence(version), precedence(than)
    return ours is not None and theirs is not None and ours > theirs


class VersionRange(NamedTuple):
    alternatives: tuple[tuple[Comparison, ...], ...]

    def holds(self, version: Precedence) -> bool:
        return any(all(compare(version, bound) for compare, bound in terms) for terms in self.alternatives)

    def bounds(self) -> tuple[Precedence, Precedence]:
        """It holds no version outside these."""

        def limits(terms: tuple[Comparison, ...], *operators: object) -> list[Precedence]:
            return [bound for compare, bound in terms if compare in (*operators, operator.eq)]

        return (
            min(max(limits(terms, operator.gt, operator.ge), default=LOWEST) for terms in self.alternatives),
            max(min(limits(terms, operator.lt, operator.le), default=HIGHEST) for terms in self.alternatives),
        )


def in_range(version: str, written: str) -> bool:
    """A range that OLM cannot parse holds no version."""
    parsed, versions = precedence(version), parse_range(written)
    return parsed is not None and versions is not None and versions.holds(parsed)


@lru_cache(maxsize=1 << 16)
def parse_range(written: str) -> VersionRange | None:
    parts = re.sub(r"(?<=[<>=]) +", "", written).split(" || ")
    try:
        return VersionRange(
            tuple(tuple(found for term in part.split() or [""] for found in _comparisons(term)) for part in parts)
        )
    except ValueError:
        return None


def _comparisons(term: str) -> list[Comparison]:
    if not (match := _TERM.fullmatch(term)):
        raise ValueError(term)
    sign, version = match.groups()
    if not (wildcard := _WILDCARD.fullmatch(version)):
        if (exact := precedence(version)) is None:
            raise ValueError(term)
        return [(_OPERATORS.get(sign, operator.eq), exact)]
    major, minor = int(wildcard[1]), int(wildcard[2] or 0)
    first = (major, minor, 0, RELEASED)
    beyond = (major, minor + 1, 0, RELEASED) if version.count(".") == 2 else (major + 1, 0, 0, RELEASED)
    match sign:
        case ">" | "<=":
            return [(operator.ge if sign == ">" else operator.lt, beyond)]
        case ">=" | "<":
            return [(_OPERATORS[sign], first)]
        case "!" | "!=":
            return [(operator.lt, first), (operator.ge, beyond)]  # Which nothing satisfies, in OLM too.
    return [(operator.ge, first), (operator.lt, beyond)]
