"""The plan for an OpenShift upgrade as JSON. A fleet has the same form, as each entry names its cluster."""

from collections.abc import Iterator, Sequence

from console.analysis.openshift import Minor
from console.cluster_upgrade.plan import OpenShiftPlan, OperatorMove, PlannedCluster, ReleaseStage
from console.desired.plan import Action
from console.model.fields import Json
from console.model.kinds import Key
from console.olm.operator import ManagedOperator, Pick
from console.reports.desired_documents import version_json
from console.reports.json_report import SCHEMA_VERSION
from console.reports.openshift_plan import all_operators, upgrade_summary, workaround_texts


def upgrade_json(results: Sequence[PlannedCluster], target: Minor) -> Json:
    plans = [(name, plan) for name, plan, _ in results if plan]
    stages: dict[Minor, Json] = {}
    for name, plan in plans:
        for stage in plan.stages:
            listed = stages.setdefault(stage.release, {"release": str(stage.release), "operators": [], "automatic": []})
            listed["operators"] += _stage_operators(name, plan, stage)
            listed["automatic"] += (_move(name, move) for move in stage.automatic)
    return {
        "schemaVersion": SCHEMA_VERSION,
        "target": str(target),
        "summary": upgrade_summary(results),
        "clusters": [
            {
                "name": name,
                "version": plan.version if plan else None,
                "error": (plan.incomplete if plan else error) or None,
                "notices": list(plan.notices) if plan else [],
            }
            for name, plan, error in results
        ],
        "operators": [_overall(name, plan, operator) for name, plan in plans for operator in all_operators(plan)],
        "stages": [stages[release] for release in sorted(stages)],
        "problems": [
            _about(name, found.key, found.release, found.kind.value, found.message)
            | {"options": workaround_texts(found, plan)}
            for name, plan in plans
            for found in plan.obstacles
        ],
        "warnings": [_about(name, *warning) for name, plan in plans for warning in plan.warnings],
    }


def _identity(cluster: str, key: Key) -> Json:
    return {"cluster": cluster, "kind": key.kind, "namespace": key.namespace or None, "name": key.name}


def _about(cluster: str, key: Key, release: Minor, type: str, message: str) -> Json:
    return _identity(cluster, key) | {"release": str(release), "type": type, "message": message}


def _change(cluster: str, before: ManagedOperator, after: ManagedOperator, hops: Sequence[Pick], idle: Action) -> Json:
    action = idle if not hops else Action.UPGRADE if before.installed else Action.INSTALL
    return _identity(cluster, after.key) | {
        "package": after.package,
        "action": action.value,
        "from": version_json(before.installed),
        "to": version_json(after.installed),
        "fromChannel": ",".join(before.channels) or None,
        "channel": ",".join(after.channels) or None,
        "hops": [
            {"from": version_json(pick.replaces), "to": version_json(pick.bundle), "channel": pick.channel}
            for pick in hops
        ],
    }


def _move(cluster: str, move: OperatorMove) -> Json:
    why = {"automatic": move.automatic, "cause": move.cause.value, "reason": move.reason}
    return _change(cluster, move.before, move.after, move.hops, Action.CHANGE) | why


def _stage_operators(cluster: str, plan: OpenShiftPlan, stage: ReleaseStage) -> Iterator[Json]:
    """Yield those that move, and those that must and cannot."""
    entries = {move.after.key: _move(cluster, move) for move in stage.moves}
    operators = {operator.key: operator for operator in (*plan.operators, *stage.operators)}
    for key, release, kind, message, _ in plan.obstacles:
        if release == stage.release and key in plan.blocked and key in operators:
            staying = _change(cluster, operators[key], operators[key], (), Action.NONE)
            entries.setdefault(key, staying | {"automatic": False, "cause": kind.value, "reason": message})
            entries[key]["action"] = Action.BLOCKED.value
    yield from entries.values()


def _overall(cluster: str, plan: OpenShiftPlan, before: ManagedOperator) -> Json:
    key = before.key
    after = next((operator for operator in plan.stages[-1].operators if operator.key == key), before)
    hops = [pick for stage in plan.stages for pick in stage.picks if pick.operator == key]
    changes = any(move.after.key == key for stage in plan.stages for move in stage.moves)
    entry = _change(cluster, before, after, hops, Action.CHANGE if changes else Action.NONE)
    if key in plan.unplanned:
        return entry | {"action": Action.BLOCKED.value, "to": None, "hops": None}
    return entry | {"action": Action.BLOCKED.value} if key in plan.blocked else entry
