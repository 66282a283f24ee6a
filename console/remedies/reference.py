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

## In the console

`f` on a finding, or `ctrl+o` on an operator for the dance, opens the guide. Nothing is written before step 4.

| Step | What you see | Keys |
|---|---|---|
| 1. Choose | The remedies, gentlest first, each with its pre-flight verdict; then any choice that is yours | `enter` |
| 2. Review | The plan, pre-flight, and each step's diff and command | `tab` pane, `c` copy, `r` check again |
| 3. Confirm | The cluster's name. Type `yes`, or the object's name if the plan deletes | `tab` step by step |
| 4. Run | Each step's state, what it waits for and for how long | `p` pause, `s` one step, `a` or `ctrl+c` abort |
| 5. Result | The verdict, and the trees before and after | `u` undo, `r` resume, `c` copy the report |

With `--readonly` or `--from`, the guide ends at step 2 and shows the plan as commands. A run that was left unfinished
is offered at the next start.

## Reference

"""


def reference_page() -> str:
    remedies = all_remedies().values()
    index = "".join(f"| [`{each.name}`](#{each.name}) | {each.title} |\n" for each in remedies)
    return f"{_HEAD}| Remedy | Does |\n|---|---|\n{index}{''.join(map(_section, remedies))}"


def _section(remedy: Remedy) -> str:
    codes = ", ".join(f"[`{code}`](findings.md#{code})" for code in _cured_by(remedy))
    return f"\n### {remedy.name}\n\n{remedy.changes}\n\n- **For:** {codes}\n- **Rights:** {'; '.join(remedy.rights)}\n"


def _cured_by(remedy: Remedy) -> list[str]:
    """A check names its remedies in the words on its cure."""
    return [code for code, check in all_checks().items() if remedy.name in check.cure.lower()]


if __name__ == "__main__":
    print(reference_page(), end="")
