"""The plan for an OpenShift upgrade as text and as Markdown: one table of operators by releases, then the details."""

from collections.abc import Iterator, Sequence

from console.analysis.openshift import Minor
from console.cluster_upgrade.plan import (
    ObstacleKind,
    OpenShiftPlan,
    OperatorMove,
    PlannedCluster,
    ReleaseStage,
    UpgradeObstacle,
)
from console.model.kinds import Key
from console.model.text import count
from console.olm.operator import ManagedOperator
from console.reports.lines import Line, Tone, section
from console.reports.markdown import escaped, nested_list, table
from console.reports.tables import folded_rows, table_lines


def upgrade_summary(results: Sequence[PlannedCluster]) -> str:
    """Return one line, such as "3 of 9 operators must move (5 hops), 1 is blocked"."""
    plans = [result.plan for result in results if result.plan]
    moves = [(n, move) for n, plan in enumerate(plans) for stage in plan.stages for move in stage.moves]
    moving = {(n, move.after.key) for n, move in moves}
    unasked = {(n, move.after.key) for n, plan in enumerate(plans) for stage in plan.stages for move in stage.automatic}
    operators, hops = sum(len(all_operators(plan)) for plan in plans), sum(len(move.hops) for _, move in moves)
    totals = (
        (len(unasked - moving), "more upgrades by itself", "more upgrade by themselves"),
        (sum(len(plan.blocked) for plan in plans), "is blocked", "are blocked"),
        (sum(len(plan.unplanned) for plan in plans), "could not be planned", "could not be planned"),
        (
            sum(not plan or bool(plan.incomplete) for _, plan, _ in results),
            "cluster was not read in full",
            "clusters were not read in full",
        ),
    )
    first = f"{len(moving)} of {count(operators, 'operator')} must move" + (f" ({count(hops, 'hop')})" if hops else "")
    return ", ".join((first, *(count(*total) for total in totals if total[0]))) + "."


def all_operators(plan: OpenShiftPlan) -> list[ManagedOperator]:
    """Return each operator as it is now. A dependency that the plan adds has nothing installed."""
    added = {operator.key: operator._replace(installed=None) for operator in plan.stages[-1].operators}
    operators = (added | {operator.key: operator for operator in plan.operators}).values()
    return sorted(operators, key=lambda operator: (operator.key.namespace, operator.key.name))


def upgrade_lines(results: Sequence[PlannedCluster], target: Minor, width: int | None) -> Iterator[Line]:
    yield Line(_title(results, target), Tone.HEADING)
    yield Line()
    headings, *rows = _table(results)
    if rows:
        cells = [[heading.upper() for heading in headings], *rows]
        titles, *folded = folded_rows(cells, width) if width else cells
        header, *body = table_lines(titles, ((row, "") for row in folded))
        yield Line(header.plain, Tone.HEADING)
        yield from (Line(row.plain) for row in body)
        yield Line()
    for result in results:
        if details := list(_details(result)):
            yield from section(f"Cluster {result.name}", details) if len(results) > 1 else details
            yield Line()
    yield Line(upgrade_summary(results), Tone.HEADING)


def upgrade_markdown(results: Sequence[PlannedCluster], target: Minor) -> str:
    headings, *rows = _table(results)
    blocks = [f"## {escaped(_title(results, target))}", table(headings, *rows) if rows else ""]
    blocks.append(f"**{escaped(upgrade_summary(results))}**")
    for result in results:
        blocks += (f"### {escaped(result.name)}" if len(results) > 1 else "", nested_list(_details(result)))
    return "\n\n".join(filter(None, blocks)) + "\n"


def _title(results: Sequence[PlannedCluster], target: Minor) -> str:
    name, plan, _ = results[0]
    subject = f"{name}, from {plan.version}" if plan and len(results) == 1 else count(len(results), "cluster")
    return f"Operators for the upgrade to OpenShift {target} ({subject})"


def _table(results: Sequence[PlannedCluster]) -> list[list[str]]:
    """Return the headings, and then the rows."""
    releases = sorted({stage.release for result in results if result.plan for stage in result.plan.stages})
    rows = [["Cluster", "Operator", "Now", *(f"On {release}" for release in releases)]]
    for name, plan, _ in results:
        stages = {stage.release: stage for stage in plan.stages} if plan else {}
        for operator in all_operators(plan) if plan else ():
            now = operator.installed.title if operator.installed else "not installed"
            cells = (_cell(operator.key, stages[on], plan) if plan and on in stages else "" for on in releases)
            rows.append([name, operator.key.path, now, *cells])
    return [row if len(results) > 1 else row[1:] for row in rows]


def _cell(key: Key, stage: ReleaseStage, plan: OpenShiftPlan) -> str:
    obstacles = [found for found in plan.obstacles if found.key == key and found.release <= stage.release]
    words = [found.kind.value.replace("-", " ") for found in obstacles if found.release == stage.release]
    if move := next((move for move in (*stage.moves, *stage.automatic) if move.after.key == key), None):
        notes = (*(move.after.channels if move.after.channels != move.before.channels else ()),)
        notes += ("automatic",) if move.automatic else ()
        version = f"→ {move.hops[-1].bundle.title}" if move.hops else "change"
        words.insert(0, f"{version} ({', '.join(notes)})" if notes else version)
    return ", ".join(dict.fromkeys(words)) or ("?" if obstacles else "–")


def _details(result: PlannedCluster) -> Iterator[Line]:
    if (plan := result.plan) is None:
        yield Line(f"This cluster was not planned. {result.error}", Tone.ERROR, "✗")
        return
    yield from section("Problems", (line for obstacle in plan.obstacles for line in _obstacle_lines(obstacle, plan)))
    for stage, following in zip(plan.stages, (*plan.stages[1:], None), strict=True):
        before = f", before the upgrade to {following.release}" if following else ""
        yield from section(f"While the cluster is on {stage.release}{before}", _stage_lines(stage))
    warnings = (Line(f"{found.key.path}: {found.message}", Tone.WARNING, "!") for found in plan.warnings)
    yield from section("Warnings", warnings)
    yield from section("Notes", (Line(text, Tone.MUTED, "·") for text in (plan.incomplete, *plan.notices) if text))


def _obstacle_lines(obstacle: UpgradeObstacle, plan: OpenShiftPlan) -> Iterator[Line]:
    if obstacle.kind is ObstacleKind.UNKNOWN:
        yield Line(f"{obstacle.key.path} was not planned. {obstacle.message}", Tone.WARNING, "?")
        return
    yield Line(f"{obstacle.key.path}, on {obstacle.release}: {obstacle.message}", Tone.ERROR, "✗")
    yield from (Line(f"Option: {text}", indent=1) for text in workaround_texts(obstacle, plan))


def workaround_texts(obstacle: UpgradeObstacle, plan: OpenShiftPlan) -> list[str]:
    return [f"{text} {command.render(plan.source)}" if command else text for text, command in obstacle.workarounds]


def _stage_lines(stage: ReleaseStage) -> Iterator[Line]:
    done_by_olm = {move.after.key for move in stage.moves if move.automatic}
    for move in (*(move for move in stage.automatic if move.after.key not in done_by_olm), *stage.moves):
        yield Line(f"{move.after.key.path}: {_action(move)}", mark="·" if move.automatic else "→")
        yield Line(move.reason, Tone.MUTED, indent=1)


def _action(move: OperatorMove) -> str:
    before, after, versions = move.before, move.after, [pick.bundle.title for pick in move.hops]
    route = " → ".join((before.installed.title, *versions) if before.installed else versions)
    changed = before.channels != after.channels
    channels = " and then ".join(dict.fromkeys((*(pick.channel for pick in move.hops), *after.channels[:changed])))
    if not versions:
        return f"change the channel to {channels}" if changed else "change its approval"
    if before.installed is None:
        return f"OLM installs {route} from channel {channels}"
    if move.automatic:
        return f"OLM upgrades it by itself, {route} in channel {channels}"
    if changed:
        return f"change the channel from {', '.join(before.channels)}, and upgrade {route} in {channels}"
    return f"upgrade {route} in channel {channels}"
