"""The reference page, from the remedies' own words."""

from console.checks.registry import all_checks
from console.remedies.registry import all_remedies
from console.remedies.remedy import Remedy

_HEAD = """\
# Remedies

What each remedy changes, and the permissions that it needs beyond those for reading. Pre-flight asks the API server
about the very objects of a plan, so a missing permission is found before the first write. [Repairs](repairs.md) has
what is common to all: backup, Lease, resume and undo.

Made from the remedies by `python -m console.remedies.reference > docs/remedies.md`.

"""


def reference_page() -> str:
    remedies = all_remedies().values()
    index = "".join(f"| [`{remedy.name}`](#{remedy.name}) | {remedy.title} |\n" for remedy in remedies)
    return f"{_HEAD}| Remedy | Does |\n|---|---|\n{index}{''.join(map(_section, remedies))}"


def _section(remedy: Remedy) -> str:
    codes = ", ".join(f"[`{code}`](findings.md#{code})" for code in _fixed_by(remedy))
    permissions = "; ".join(remedy.permissions)
    return f"\n## {remedy.name}\n\n{remedy.changes}\n\n- **For:** {codes}\n- **Permissions:** {permissions}\n"


def _fixed_by(remedy: Remedy) -> list[str]:
    """A check names its remedies in the words on its fix."""
    return [code for code, check in all_checks().items() if remedy.name in check.fix.lower()]


if __name__ == "__main__":
    print(reference_page(), end="")
