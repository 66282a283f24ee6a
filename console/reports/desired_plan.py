"""The plan for a desired state, and the result of applying it, as lines of text."""

from collections.abc import Collection, Iterable, Iterator

from console.desired.apply import OperatorProgress, State
from console.desired.plan import Action, ClusterPlan, OperatorChange, UnlistedOperator
from console.model.masking import masked_text
from console.model.text import count, listing
from console.olm.operator import Hop
from console.preview.result import Preview
from console.reports.folding import fold
from console.reports.lines import Line, Tone, section
from console.reports.preview_review import hop_lines, risk_lines, unchecked_lines
from console.reports.preview_text import unchecked

_MARKS = {
    Action.NONE: ("=", Tone.MUTED),
    Action.INSTALL: ("+", Tone.HEADING),
    Action.UPGRADE: ("↑", Tone.HEADING),
    Action.ROLLBACK: ("↓", Tone.WARNING),
    Action.CHANGE: ("~", Tone.HEADING),
    Action.BLOCKED: ("✖", Tone.ERROR),
}
_ADDED = ("+", "~")
_STATES = {
    State.DONE: ("✔", Tone.GOOD),
    State.FAILED: ("✖", Tone.ERROR),
    State.ROLLED_BACK: ("↓", Tone.WARNING),
}


def plan_lines(plan: ClusterPlan, *, verbose: bool = False) -> list[Line]:
    """Return the changes in the order of work. What is blocked comes last, beside the summary."""
    body = plan_body(plan, verbose=verbose, blocked_first=False)
    return [Line(f"Plan for {plan.source.name}", Tone.HEADING), *body, Line(plan.summary, Tone.HEADING)]


def plan_body(plan: ClusterPlan, *, verbose: bool, blocked_first: bool) -> Iterator[Line]:
    changing = [change for change in plan.operators if change.action is not Action.NONE]
    for change in sorted(changing, key=lambda change: change.can_apply is blocked_first):
        mark, tone = _MARKS[change.action]
        yield from (Line(), Line(f"{change.key.path}: {headline(change)}", tone, mark))
        yield from (line._replace(indent=line.indent + 2) for line in change_lines(change, verbose=verbose))
    yield from (Line(), *closing_lines(plan, verbose=verbose))


def overview_lines(plan: ClusterPlan) -> Iterator[Line]:
    """Yield one line for each operator that changes, with the blocked ones first."""
    for change in sorted(plan.operators, key=lambda change: change.can_apply):
        if change.action is not Action.NONE:
            notes = change_notes(change) if change.can_apply else ""
            tone = Tone.ERROR if not change.can_apply else Tone.WARNING if notes else Tone.PLAIN
            text = f"{change.key.path}: {headline(change)}"
            yield Line(f"{text} ({notes})" if notes else text, tone, _MARKS[change.action][0], 1)


def change_notes(change: OperatorChange) -> str:
    """Return why the change is blocked or, in a few words, what a reader should look at."""
    if reason := next(filter(None, (*change.blockers, change.unknown)), ""):
        return masked_text(reason)
    operators = [operator for hop in (change.preview.hops if change.preview else ()) for operator in hop.operators]
    risks = len({risk for operator in operators for risk in operator.risks}) + len(change.warnings)
    risks += len(change.questions) + (len(list(_workarounds(change.preview))) if change.preview else 0)
    notes = (
        *(f"adds {bundle.name}" for bundle in change.dependencies),
        count(risks, "warning") if risks else "",
        "" if all(operator.bundle_read for operator in operators) else "not previewed",
    )
    return ", ".join(filter(None, notes))


def headline(change: OperatorChange) -> str:
    old, new = (bundle.title if bundle else "" for bundle in (change.installed, change.target))
    match change.action:
        case Action.INSTALL:
            return f"install {new}"
        case Action.UPGRADE:
            return f"upgrade {route(change)}"
        case Action.ROLLBACK:
            return f"roll back {old} → {new}"
        case Action.BLOCKED:
            return f"blocked ({old or 'not installed'} → {new})" if new and new != old else "blocked"
        case _:
            return f"stays at {old}"


def route(change: OperatorChange) -> str:
    versions = (change.installed, *(hop.bundle for hop in change.hops), change.target)
    return " → ".join(dict.fromkeys(bundle.title for bundle in versions if bundle))


def change_lines(change: OperatorChange, *, verbose: bool, examples: bool = False) -> Iterator[Line]:
    """Without `verbose` or `examples`, a hop names only what it removes or overwrites, and counts the rest."""
    yield from (Line(masked_text(blocker), Tone.ERROR, "✖") for blocker in change.blockers)
    if change.unknown:
        yield Line(f"The hops are not known. {masked_text(change.unknown)}", Tone.ERROR, "?")
    yield from (Line(f"{setting}.", mark="·") for setting in change.settings)
    yield from (Line(note, mark="·") for hop in change.hops for note in _hop_notes(hop))
    if change.action is Action.ROLLBACK:
        yield Line("This is an older version. The apply command needs --allow-rollback for it.", Tone.WARNING, "▲")
    yield from (Line(masked_text(question), Tone.QUESTION, "?") for question in change.questions)
    yield from (Line(masked_text(str(warning)), Tone.WARNING, "▲") for warning in fold(change.warnings))
    if preview := change.preview:
        yield from _workarounds(preview)
        yield from risk_lines(preview, verbose=verbose)
        if verbose or change.can_apply:
            lines = hop_lines(preview, verbose=verbose)
            yield from (line for line in lines if verbose or examples or (line.indent < 2 and line.mark not in _ADDED))
        if verbose or not preview.bundles_read:
            yield from section("Not checked", unchecked_lines(preview, verbose=verbose))


def _hop_notes(hop: Hop) -> Iterator[str]:
    if hop.pinned:
        yield f"OLM would skip {hop.bundle.title}, so a temporary Subscription asks for that version."
    for pick in hop.companions:
        if pick.is_dependency:
            yield f"New dependency: {pick.bundle.name}, from channel {pick.channel} of {pick.catalog.path}."


def _workarounds(preview: Preview) -> Iterator[Line]:
    for blocker in preview.blockers:
        if blocker.automatic:
            yield Line(f"{blocker.message} olmconsole works around this: {blocker.workaround}", Tone.WARNING, "▲")


def closing_lines(plan: ClusterPlan, *, verbose: bool) -> Iterator[Line]:
    unchanged = plan.with_action(Action.NONE)
    warnings = (f"{change.key.path}: {warning}" for change in unchanged for warning in change.warnings)
    yield from (Line(masked_text(text), Tone.WARNING, "▲") for text in (*warnings, *plan.notices))
    if names := [f"{change.key.path} {route(change)}" for change in unchanged]:
        yield Line(f"Unchanged: {listing(names, len(names) if verbose else 5)}.", Tone.MUTED)
    if names := list(map(_describe_unlisted, plan.unlisted)):
        yield Line(f"Not in the manifests, and left as they are: {listing(names, len(names))}.", Tone.MUTED)
    previews = (change.preview for change in plan.operators if change.preview and change.preview.bundles_read)
    subjects = fold(item.subject for preview in previews for item in unchecked(preview))
    counted = ((found.text, len(found.others)) for found in subjects if not verbose)
    brief = (Line(f"{text}, and {more} like it" if more else text, Tone.MUTED, "·") for text, more in counted)
    yield from section("Not checked", brief)
    lanes = [list(dict.fromkeys(goal.subject.path for goal in lane)) for lane in plan.lanes]
    if sum(map(len, lanes)) > 1 and plan.can_apply:
        in_turn = [Line(", then ".join(lane), Tone.MUTED, "·") for lane in lanes if len(lane) > 1]
        others = f"{'The other' if in_turn else 'All'} operators are independent, and can be changed in parallel."
        rest = [Line(others, Tone.MUTED, "·")] if len(lanes) > max(1, len(in_turn)) else []
        yield from section("Order of work", (*in_turn, *rest))


def _describe_unlisted(operator: UnlistedOperator) -> str:
    manager = f" (managed by {operator.managed_by})" if operator.managed_by else ""
    return f"{operator.key.path} {operator.version}".strip() + manager


def progress_line(progress: OperatorProgress) -> Line:
    mark, tone = _STATES.get(progress.state, ("·", Tone.MUTED))
    text = (
        f"{progress.key.path}: {progress.state}. {progress.text}"
        if progress.text
        else f"{progress.key.path}: {progress.state}."
    )
    return Line(masked_text(text), tone, mark)


def result_lines(results: Iterable[OperatorProgress]) -> Iterator[Line]:
    """Yield each operator's result, with what to run after a failure, and then the totals."""
    listed = sorted(results, key=lambda progress: progress.state is not State.DONE)
    for progress in listed:
        yield progress_line(progress)
        yield from (line._replace(indent=line.indent + 2) for line in follow_up_lines(progress))
    yield Line(result_totals(listed), Tone.HEADING)


def follow_up_lines(progress: OperatorProgress) -> Iterator[Line]:
    """Yield the lasting side effects of an operator's run, and what to run after a failure."""
    if outcome := progress.outcome:
        yield from map(Line, outcome.notices)
        if progress.state is State.FAILED and outcome.commands:
            yield Line("What you can run next:")
            yield from (Line(command, indent=1) for command in outcome.commands)


def result_totals(results: Collection[OperatorProgress]) -> str:
    totals = ((state, sum(progress.state is state for progress in results)) for state in State)
    return f"{count(len(results), 'operator')}: {', '.join(f'{total} {state}' for state, total in totals if total)}"
