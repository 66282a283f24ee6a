"""The reference page, from the remedies' own words."""

from console.checks.registry import all_checks
from console.remedies.registry import all_remedies
from console.remedies.remedy import Remedy

_HEAD = """\
# Remedies

What each remedy changes, and the rights that it needs beyond those for reading. Pre-flight asks the API server about
the very objects of a plan, so a missing right is found before the first write. [Repairs](repairs.md) has what is
common to all: backup, Lease, resume and undo.

Made from the remedies by `python -m console.remedies.reference > docs/remedies.md`.

"""


def reference_page() -> str:
    remedies = all_remedies().values()
    index = "".join(f"| [`{each.name}`](#{each.name}) | {each.title} |\n" for each in remedies)
    return f"{_HEAD}| Remedy | Does |\n|---|---|\n{index}{''.join(map(_section, remedies))}"


def _section(remedy: Remedy) -> str:
    codes = ", ".join(f"[`{code}`](findings.md#{code})" for code in _cured_by(remedy))
    return f"\n## {remedy.name}\n\n{remedy.changes}\n\n- **For:** {codes}\n- **Rights:** {'; '.join(remedy.rights)}\n"


def _cured_by(remedy: Remedy) -> list[str]:
    """A check names its remedies in the words on its cure."""
    return [code for code, check in all_checks().items() if remedy.name in check.fix.lower()]


if __name__ == "__main__":
    print(reference_page(), end="")
