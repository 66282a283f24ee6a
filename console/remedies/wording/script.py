"""What `--dry-run` prints: a plan as a shell script that someone else can read and run."""

from collections.abc import Iterator
from textwrap import wrap

from console.model.text import one_line
from console.remedies.conditions import Condition, Exists
from console.remedies.engine.backup import keys_at_risk
from console.remedies.engine.drift import sampled
from console.remedies.engine.proposal import Proposal
from console.remedies.plan import Plan
from console.remedies.steps import Create, Delete, Patch, Restart, SetEnv, Wait, subject
from console.remedies.wording.commands import commands
from console.remedies.wording.conditions import describe
from console.remedies.wording.shell import kubectl, test, word
from console.remedies.wording.steps import diff, headline


def script(proposal: Proposal) -> str:
    """Of a refused plan there are only comments."""
    return "\n".join(_lines(proposal)) + "\n"


def _comment(text: str, indent: str = "") -> Iterator[str]:
    lines = wrap(one_line(text), 73, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False)
    return (f"# {line}" for line in lines)


def _lines(proposal: Proposal) -> Iterator[str]:
    plan = proposal.plan
    yield from _comment(f"{proposal.title}, planned from {proposal.cluster}")
    for line in plan.summary.splitlines() if plan else ():
        yield from _comment(line)
    yield "#"
    for result in proposal.results:
        yield from _comment(f"{result.verdict.symbol} {result.text} {result.instead}", "  ")
    for lost in proposal.irreversible:
        yield from _comment(f"Cannot be given back: {lost}", "  ")
    if plan is None or proposal.refused or not plan.steps:
        return
    yield "#\n# Run this with sh or paste it into bash, logged in to that cluster. It stops at the first error."
    yield "(\nset -e"
    yield from _guards(plan)
    yield from _backup(plan)
    for number, step in enumerate(plan.steps, 1):
        yield ""
        yield from _comment(f"{number}. {headline(step)}. {'' if isinstance(step, Wait) else step.why}", "   ")
        if isinstance(step, Patch | SetEnv):
            yield from (f"#    {line}" for line in diff(step))
        yield commands(step)
    yield ")"


def _guards(plan: Plan) -> Iterator[str]:
    touched = (
        target
        for step in sampled(plan)
        if isinstance(step, SetEnv | Restart) or (isinstance(step, Patch | Delete) and not step.if_present)
        if (target := subject(step)) and target.uid
    )
    guards: list[Condition] = list(dict.fromkeys((*map(Exists, touched), *plan.premises)))
    if guards:
        yield "\n# Stop unless these are still the objects that the plan was made from."
    for guard in guards:
        complaint = word(f"Changed since the plan was made, which expects that {describe(guard)} as it was.")
        yield f"{test(guard)} ||\n  {{ echo {complaint} >&2; exit 1; }}"


def _backup(plan: Plan) -> Iterator[str]:
    created = {step.target.key for step in sampled(plan) if isinstance(step, Create) and not step.if_absent}
    if keys := [key for key in keys_at_risk(plan) if key not in created]:
        yield "\n# Back up, readable by you alone."
        yield 'backup=$(mktemp olmconsole-backup.XXXXXX)\necho "The backup is $backup"'
        for key in keys:
            yield f'{kubectl("get", key, "--ignore-not-found", "-o", "yaml")} >>"$backup"; echo --- >>"$backup"'
