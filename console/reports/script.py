"""What `--script` prints: a plan as a shell script that someone else can read and run."""

from collections.abc import Iterator
from textwrap import wrap

import msgspec

from console.engine.conditions import Exists, PlanCondition
from console.engine.plan import Plan
from console.engine.proposal import Proposal
from console.engine.shell import kubectl, subshell, word
from console.engine.steps import Create, Patch, SetEnv, Step
from console.engine.steps.bulk import sampled
from console.model import kinds
from console.model.masking import masked
from console.model.text import one_line
from console.reports.review import review

RISK_NOT_ACCEPTED = (
    "This plan may lose data, and --yes does not confirm that. Run it in a terminal without --yes, or add "
    "--accept-data-loss."
)


def script(proposal: Proposal, *, verbose: bool = False) -> str:
    """Return the script, with the plan's review in its opening comments. A refused plan has no commands."""
    return "\n".join(_lines(proposal, verbose)) + "\n"


def _comment(text: str, prefix: str = "") -> Iterator[str]:
    lines = wrap(one_line(text), 73 - len(prefix), break_long_words=False, break_on_hyphens=False)
    return (f"# {' ' * len(prefix) if number else prefix}{line}" for number, line in enumerate(lines))


def _lines(proposal: Proposal, verbose: bool) -> Iterator[str]:
    plan = proposal.plan
    if plan and not proposal.refused and any(map(_holds_config, plan.steps)):
        yield from _comment("This script contains spec.config or variables unmasked, which may be credentials.")
    yield from _comment(f"{proposal.title}, planned from {proposal.cluster}")
    yield "#"
    for line in review(proposal, verbose=verbose):
        yield from _comment(line.text, line.prefix)
    if proposal.risks:
        yield from _comment(RISK_NOT_ACCEPTED)
    if plan is None or proposal.refused or not plan.steps:
        return
    yield "#\n# Log in to that cluster, then run this with sh or paste it into bash.\n# It stops at the first error."
    yield subshell("\n".join(_commands(plan, proposal)), proposal.source)


def _holds_config(step: Step) -> bool:
    stored = msgspec.json.decode(msgspec.json.encode(step))
    return bool(masked(stored) != stored)


def _commands(plan: Plan, proposal: Proposal) -> Iterator[str]:
    if not proposal.resuming:  # The run has changed those objects, and has its backup.
        yield from (*_guards(plan), *_backup(plan))
    for number, step in enumerate(plan.steps, 1):
        if proposal.is_done(number):
            continue
        yield ""
        yield from _comment(f"{step.headline()}. {step.reason()}", f"{number}. ")
        if isinstance(step, Patch | SetEnv):
            yield from (f"#    {line}" for line in step.diff())
        yield step.commands()


def _guards(plan: Plan) -> Iterator[str]:
    touched = filter(None, (step.required() for step in sampled(plan.steps)))
    guards: list[PlanCondition] = list(dict.fromkeys((*map(Exists, touched), *plan.premises)))
    if guards:
        yield "\n# Stop unless these are still the objects that the plan was made from."
    for guard in guards:
        message = word(f"Changed since the plan was made. The plan expects that {guard.describe()}, unchanged.")
        yield f"{guard.kubectl()} ||\n  {{ echo {message} >&2; exit 1; }}"


def _backup(plan: Plan) -> Iterator[str]:
    created = {step.target.key for step in sampled(plan.steps) if isinstance(step, Create) and not step.if_absent}
    # An InstallPlan may hold a bundle's Secret, and kubectl cannot leave that out.
    if keys := [key for key in plan.at_risk if key not in created and key.kind != kinds.INSTALL_PLAN]:
        yield "\n# Save a backup that only you can read."
        yield 'backup=$(mktemp olmconsole-backup.XXXXXX)\necho "The backup is $backup"'
        for key in keys:
            yield f'{kubectl("get", key, "--ignore-not-found", "-o", "yaml")} >>"$backup"; echo --- >>"$backup"'
