"""What `explain` prints, and the reference page, from the checks' own words."""

from collections.abc import Sequence
from textwrap import fill

from console.checks.check import Check
from console.model.fields import Json


def as_json(check: Check) -> Json:
    return {
        "code": check.code,
        "severity": check.severity.value,
        "title": check.title,
        "meaning": check.meaning,
        "notWhen": check.not_when,
        "cure": check.fix,
        "needs": list(check.needs),
    }


def as_text(check: Check, width: int) -> str:
    paragraphs = (f"{check.code} ({check.severity}): {check.title}", check.meaning)
    labelled = (f"{label}: {words}" for label, words in _details(check))
    return "\n\n".join(fill(name, width, break_on_hyphens=False) for name in (*paragraphs, *labelled))


def as_markdown(checks: Sequence[Check]) -> str:
    index = "".join(f"| [`{check.code}`](#{check.code}) | {check.severity} | {check.title} |\n" for check in checks)
    sections = (
        f"\n## {check.code}\n\n{_escaped(check.meaning)}\n\n"
        + "".join(f"- **{label}:** {_escaped(words)}\n" for label, words in _details(check))
        for check in checks
    )
    return (
        "# Findings\n\nMade from the checks by `olmconsole explain -o markdown > docs/findings.md`.\n\n"
        f"| Code | Severity | What is wrong |\n|---|---|---|\n{index}{''.join(sections)}"
    )


def _details(check: Check) -> list[tuple[str, str]]:
    return [("Not reported when", check.not_when), ("Fix", check.fix), ("Reads", ", ".join(check.needs))]


def _escaped(words: str) -> str:
    return words.replace("<", "&lt;")
