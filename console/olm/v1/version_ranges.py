"""A ClusterExtension's `version`, such as `~1.2`, `>=1.0, <2` or `1.x || 3.0.0`, as Masterminds/semver reads it."""

import re

from console.olm.versions import RELEASED, Precedence, identifiers, precedence

_PART = r"(\d{1,19}|[xX*])"
_TERM = re.compile(rf"(!=|>=|=>|<=|=<|~>|[=<>~^]|)v?{_PART}(?:\.{_PART})?(?:\.{_PART})?(?:-([\w.-]+))?(?:\+[\w.-]+)?")


def allows(written: str, version: str) -> bool | None:
    """None if the range cannot be read."""
    parsed, answers = precedence(version), []
    for alternative in written.split("||"):
        joined = re.sub(r"(?<=[<>=~^])\s+", "", re.sub(r"(\S+) - (\S+)", r">=\1 <=\2", alternative))
        terms = [_TERM.fullmatch(term) for term in joined.replace(",", " ").split()]
        if not terms or None in terms:
            return None
        matches = list(filter(None, terms))
        # A pre-release counts only where the range names one.
        considered = parsed is not None and (parsed[3] == RELEASED or any(match[5] for match in matches))
        answers.append(considered and parsed is not None and all(_holds(match, parsed) for match in matches))
    return any(answers)


def _holds(term: re.Match[str], version: Precedence) -> bool:
    sign, *parts, prerelease = term.groups()
    given: list[int] = []
    for part in parts:
        if not (part and part.isdecimal()):
            break
        given.append(int(part))
    major, minor, patch = (*given, 0, 0, 0)[:3]
    lowest = (major, minor, patch, (0, *identifiers(prerelease)) if prerelease else RELEASED)

    def shares(length: int) -> bool:
        return list(version[: min(length, len(given))]) == given[:length]

    within = version == lowest if len(given) == 3 else version >= lowest and shares(3)
    match sign:
        case "~" | "~>":
            return version >= lowest and shares(2)
        case "^":
            return version >= lowest and shares(next((n for n, part in enumerate(given, 1) if part), 3))
        case ">":
            return version > lowest and not within
        case "<":
            return version < lowest
        case ">=" | "=>":
            return version >= lowest
        case "<=" | "=<":
            return version < lowest or within
    return within != (sign == "!=")
