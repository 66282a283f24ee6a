"""The plans for a desired state as JSON, for scripts, and as Markdown, for a ticket or a pull request."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from console.desired.plan import Action, ClusterPlan, OperatorChange, summarize
from console.model.fields import Json
from console.model.masking import masked_text
from console.model.text import count
from console.olm.bundle import Bundle
from console.reports.desired_plan import change_lines, change_notes, closing_lines, headline, plan_lines, route
from console.reports.json_report import SCHEMA_VERSION
from console.reports.lines import Line, Tone
from console.reports.markdown import escaped, folded, nested_list, table
from console.reports.preview_documents import hop_json


class PlanResult(NamedTuple):
    name: str  # Of the cluster.
    plan: ClusterPlan | None
    error: str = ""  # Why there is no plan.


def fleet_summary(results: Sequence[PlanResult]) -> str:
    changes = [change for result in results if result.plan for change in result.plan.operators]
    unread = [result.name for result in results if result.plan is None]
    parts = (summarize(changes) if changes or not unread else "", f"not read: {', '.join(unread)}" if unread else "")
    return "; ".join(filter(None, parts))


def plans_text(results: Sequence[PlanResult], *, verbose: bool) -> Iterator[Line]:
    for name, plan, error in results:
        yield from plan_lines(plan, verbose=verbose) if plan else [Line(f"{name} was not read. {error}", Tone.ERROR)]
        if len(results) > 1:
            yield Line()
    if len(results) > 1:
        yield Line(f"On {len(results)} clusters: {fleet_summary(results)}", Tone.HEADING)


def plans_json(results: Sequence[PlanResult]) -> Json:
    plans = [(name, plan) for name, plan, _ in results if plan]
    return {
        "schemaVersion": SCHEMA_VERSION,
        "summary": fleet_summary(results),
        "clusters": [
            {"name": name, "error": error or None, "notices": list(plan.notices) if plan else []}
            for name, plan, error in results
        ],
        "operators": [_operator(change, name, plan) for name, plan in plans for change in plan.operators],
        "unlisted": [
            {
                "cluster": name,
                "namespace": operator.key.namespace or None,
                "name": operator.key.name,
                "package": operator.package,
                "version": operator.version or None,
                "managedBy": operator.managed_by or None,
            }
            for name, plan in plans
            for operator in plan.unlisted
        ],
    }


def _operator(change: OperatorChange, cluster: str, plan: ClusterPlan) -> Json:
    previews = change.preview.hops if change.preview else ()
    hops = [
        hop_json(preview, plan.source) | {"pinned": hop.pinned}
        for hop, preview in zip(change.hops, previews, strict=True)
    ]
    lanes = (place for place, lane in enumerate(plan.lanes, 1) if any(goal.subject == change.key for goal in lane))
    return {
        "cluster": cluster,
        "kind": change.key.kind,
        "namespace": change.key.namespace or None,
        "name": change.key.name,
        "package": change.package,
        "action": change.action.value,
        "from": version_json(change.installed),
        "to": version_json(change.target),
        "hops": None if change.unknown else hops,
        "newDependencies": [
            {"package": bundle.package} | (version_json(bundle) or {}) for bundle in change.dependencies
        ],
        "settings": list(change.settings),
        "blockers": [masked_text(text) for text in filter(None, (*change.blockers, change.unknown))],
        "warnings": [masked_text(text) for text in (*change.warnings, *change.questions)],
        "lane": next(lanes, None),
    }


def version_json(bundle: Bundle | None) -> Json | None:
    return {"csv": bundle.name, "version": bundle.version or None} if bundle else None


def plans_markdown(results: Sequence[PlanResult]) -> str:
    return "\n\n".join(filter(None, _blocks(results))) + "\n"


def _blocks(results: Sequence[PlanResult]) -> Iterator[str]:
    is_fleet = len(results) > 1
    yield f"## Operator plan for {count(len(results), 'cluster') if is_fleet else escaped(results[0].name)}"
    rows = [
        (*([name] if is_fleet else []), change.key.path, change.action.value, route(change), change_notes(change))
        for name, plan, _ in results
        for change in sorted(plan.operators if plan else (), key=lambda change: change.can_apply)
        if change.action is not Action.NONE
    ]
    if rows:
        yield table((*(["Cluster"] if is_fleet else []), "Operator", "Action", "Versions", "Notes"), *rows)
    yield f"**{escaped(fleet_summary(results))}**"
    for name, plan, error in results:
        yield f"### {escaped(name)}" if is_fleet else ""
        if plan is None:
            yield escaped(f"This cluster was not read. {error}")
            continue
        for change in plan.operators:
            if change.action is not Action.NONE:
                details = nested_list(change_lines(change, verbose=False, examples=True))
                yield folded(f"{change.key.path}: {headline(change)}", details)
        yield nested_list(closing_lines(plan, verbose=False))
