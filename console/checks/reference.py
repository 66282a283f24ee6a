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
        "cure": check.cure,
        "needs": list(check.needs),
    }


def as_text(check: Check, width: int) -> str:
    paragraphs = (f"{check.code} ({check.severity}): {check.title}", check.meaning)
    labelled = (f"{label}: {words}" for label, words in _details(check))
    return "\n\n".join(fill(each, width, break_on_hyphens=False) for each in (*paragraphs, *labelled))


def as_markdown(checks: Sequence[Check]) -> str:
    index = "".join(f"| [`{each.code}`](#{each.code}) | {each.severity} | {each.title} |\n" for each in checks)
    sections = (
        f"\n## {each.code}\n\n{_escaped(each.meaning)}\n\n"
        + "".join(f"- **{label}:** {_escaped(words)}\n" for label, words in _details(each))
        for each in checks
    )
    return (
        "# Findings\n\nMade from the checks by `olmconsole explain -o markdown > docs/findings.md`.\n\n"
        f"| Code | Severity | What is wrong |\n|---|---|---|\n{index}{''.join(sections)}"
    )


def _details(check: Check) -> list[tuple[str, str]]:
    return [("Not when", check.not_when), ("Cure", check.cure), ("Reads", ", ".join(check.needs))]


def _escaped(words: str) -> str:
    return words.replace("<", "&lt;")
