"""The review of a plan, for the command line, a script's header and the console.

It opens with what changes and what is at risk. Without `verbose`, routine steps and passed checks are only counted, and
repeated warnings are folded. Refusals, questions and irreversible effects are always shown.
"""

from collections.abc import Iterator

from console.engine.plan import Plan
from console.engine.proposal import Proposal, Verdict
from console.engine.steps import Step, singles
from console.model.text import count
from console.reports.folding import fold
from console.reports.lines import Line, Tone, section
from console.reports.preview_review import blocker_lines, hop_lines, risk_lines, unchecked_lines, verdict_lines

_MOST_STEPS = 5  # Of a plan that writes more often, only the deletions are listed.


def review(proposal: Proposal, *, verbose: bool = False, previous: Proposal | None = None) -> list[Line]:
    """Return the lines of the review, without a title. `previous` is the plan of this run that was reviewed last."""
    return [
        *section("Why this is refused", _refusal(proposal)),
        *section("What would change" if proposal.refused else "What changes", _changes(proposal, verbose)),
        *section("What is at risk", _risks(proposal, verbose)),
        *_not_checked(proposal, previous, verbose),
        *(verdict_lines(proposal.preview) if proposal.preview else ()),
        *_passed(proposal, verbose),
        *section("Steps", _all_steps(proposal) if verbose else ()),
    ]


def question_lines(proposal: Proposal) -> Iterator[Line]:
    return (Line(question, Tone.QUESTION, "?") for question in proposal.questions)


def warning_lines(proposal: Proposal, *, verbose: bool) -> Iterator[Line]:
    warnings = [
        f"{found.text} {found.instead}".strip() for found in proposal.results if found.verdict is Verdict.WARNING
    ]
    return (Line(str(warning), Tone.WARNING, "▲") for warning in (warnings if verbose else fold(warnings)))


def _refusal(proposal: Proposal) -> Iterator[Line]:
    for result in proposal.results:
        if result.verdict is Verdict.FAILED:
            yield Line(result.text, Tone.ERROR, "✖")
            if result.instead:
                yield Line(result.instead, Tone.GOOD, "→", 1)


def _changes(proposal: Proposal, verbose: bool) -> Iterator[Line]:
    plan = proposal.plan
    for line in plan.summary.splitlines() if plan else ():
        yield Line(line.strip(), indent=int(line.startswith(" ")))
    if proposal.preview:
        yield from hop_lines(proposal.preview, verbose=verbose, first_only=True)
    if plan and not (verbose or proposal.refused):
        yield from _main_steps(proposal, plan)


def _main_steps(proposal: Proposal, plan: Plan) -> Iterator[Line]:
    left = [step for number, step in enumerate(plan.steps, 1) if not proposal.is_done(number)]
    if done := len(plan.steps) - len(left):
        yield Line(f"Already done: {done} of {count(len(plan.steps), 'step')}.", Tone.MUTED)
    writes = [step for step in left if step.WRITES]
    if proposal.preview and len(writes) == 1:
        return  # The summary has already described the approval.
    deletions = [step for step in writes if _deletes(step)]
    listed = deletions if deletions and len(writes) > _MOST_STEPS else writes[:_MOST_STEPS]
    yield from (Line(step.headline(), mark="·") for step in listed)
    if len(listed) < len(writes):
        yield Line(f"and {count(len(writes) - len(listed), 'other step')}", Tone.MUTED, indent=1)


def _deletes(step: Step) -> bool:
    return any(part.DELETES for _, part in singles([step]))


def _risks(proposal: Proposal, verbose: bool) -> Iterator[Line]:
    yield from question_lines(proposal)
    if proposal.preview:
        yield from blocker_lines(proposal.preview, proposal.source, already_said=proposal.refusal)
        yield from risk_lines(proposal.preview, verbose=verbose)
    yield from warning_lines(proposal, verbose=verbose)
    if proposal.irreversible and not proposal.refused:
        losses = proposal.irreversible if verbose else [" ".join(map(str, fold(proposal.irreversible)))]
        yield from (Line(f"Irreversible: {loss}", mark="!") for loss in losses)


def _not_checked(proposal: Proposal, previous: Proposal | None, verbose: bool) -> Iterator[Line]:
    lines = list(unchecked_lines(proposal.preview, verbose=verbose)) if proposal.preview else []
    before = set(unchecked_lines(previous.preview, verbose=verbose)) if previous and previous.preview else set()
    if lines and not verbose and before == set(lines):
        yield Line("Not checked: the same as for the previous hop.", Tone.MUTED)
    else:
        yield from section("Not checked", lines)


def _passed(proposal: Proposal, verbose: bool) -> Iterator[Line]:
    passed = [result.text for result in proposal.results if result.verdict is Verdict.PASSED]
    if verbose:
        yield from section("Checks that passed", (Line(text, Tone.GOOD, "✔") for text in passed))
    elif passed:
        yield Line(f"{count(len(passed), 'pre-flight check')} passed.", Tone.GOOD, "✔")


def _all_steps(proposal: Proposal) -> Iterator[Line]:
    for number, step in enumerate(proposal.plan.steps if proposal.plan and not proposal.refused else (), 1):
        if proposal.is_done(number):
            yield Line(f"Done: {step.headline()}.", Tone.MUTED, f"{number:2}.")
        else:
            yield Line(f"{step.headline()}. {step.reason()}", mark=f"{number:2}.")
