"""Compares a desired state with a cluster, and previews every hop. It writes nothing, and never waits for OLM."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from msgspec import structs

from console.desired.extensions import plan_extension
from console.desired.installed import installed_operators
from console.desired.ordering import independent_groups
from console.desired.plan import Action, ClusterPlan, OperatorChange, UnlistedOperator
from console.desired.state import DesiredState
from console.desired.subscriptions import NamespacePlan, SubscriptionPlanner
from console.engine.objections import preview_of
from console.model import kinds
from console.model.errors import CannotProceed
from console.model.images import Images
from console.model.subscription import Subscription
from console.olm.bundle import Bundle
from console.operations.goals import ApplyGoal, HealthGate
from console.operations.operations import Operations
from console.preview.result import Preview
from console.preview.route import preview_in_turn
from console.session.fresh import FreshView

_AT_ONCE = 4


def plan_cluster(
    operations: Operations,
    desired: DesiredState,
    gate: HealthGate | None = None,
    on_progress: Callable[[str], None] = lambda text: None,
    *,
    scope: str | None = None,
) -> ClusterPlan:
    """Raises InvalidManifest for a version that the catalog does not have."""
    gate, desired = gate or HealthGate(), desired.in_scope(scope)
    view, snapshot = FreshView(operations.session).partial, operations.session.snapshot()
    interrupted = {journal.plan.subject for journal in operations.unfinished() if journal.plan.remedy == ApplyGoal.NAME}

    # Each ClusterExtension is planned by itself, like a namespace of Subscriptions.
    extensions = {str(wanted.key): wanted for wanted in desired.operators if not wanted.key.namespace}

    def plan_namespace(name: str) -> NamespacePlan:
        if name in extensions:
            return plan_extension(view, desired, extensions[name], gate, interrupted)
        return SubscriptionPlanner(view, desired, name, interrupted).plan(gate)

    on_progress("Reading the catalogs")
    namespaces = sorted({wanted.key.namespace or str(wanted.key) for wanted in desired.operators})
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        plans = dict(zip(namespaces, pool.map(plan_namespace, namespaces), strict=True))
        groups = independent_groups({name: list(_bundles(plan)) for name, plan in plans.items()})
        lanes = sorted(([plans[name] for name in group] for group in groups), key=lambda lane: lane[0].changes[0].key)
        images = (
            view.session.images() if any(change.hops for plan in plans.values() for change in plan.changes) else None
        )
        previewed = list(pool.map(partial(_preview_lane, view, images, gate, on_progress), lanes))
    return ClusterPlan(
        source=snapshot.source,
        operators=tuple(change for lane in previewed for change in lane),
        lanes=tuple(filter(None, (tuple(goal for plan in lane for goal in plan.goals) for lane in lanes))),
        unlisted=tuple(_unlisted(view, desired, scope)) if desired.is_complete else (),
        notices=tuple(_notices(view, desired, scope)),
    )


def _bundles(plan: NamespacePlan) -> Iterator[Bundle]:
    """Yields the versions that are in play, for the operators that change."""
    for change in plan.changes:
        if change.action is not Action.NONE:
            yield from filter(None, (change.installed, change.target))
            yield from (pick.bundle for hop in change.hops for pick in hop.picks)


def _preview_lane(
    view: FreshView,
    images: Images | None,
    gate: HealthGate,
    on_progress: Callable[[str], None],
    lane: Sequence[NamespacePlan],
) -> list[OperatorChange]:
    """Each operator is previewed on the cluster as those before it will leave it."""
    previewed, projected = [], view
    for plan in lane:
        projected = projected.assuming(plan.assumed)
        for change in plan.changes:
            if not change.hops:
                previewed.append(change)
                continue
            on_progress(f"Previewing {change.key.path}")
            preview, after = preview_in_turn(projected, change.hops, images)
            if not preview.hops[0].was_read and (planned := _waiting_plan(view, change)):
                preview, after = preview_in_turn(projected, change.hops, images, planned)
            previewed.append(_judged(change, preview, gate))
            projected = after
    return previewed


def _waiting_plan(view: FreshView, change: OperatorChange) -> Preview | None:
    """Returns the preview of the first hop from the bundle that OLM has unpacked, for when no registry answers."""
    subscription, csvs = view.get(Subscription, change.key), [pick.bundle.name for pick in change.hops[0].picks]
    if not (subscription and subscription.plan and subscription.current_csv == csvs[0]):
        return None
    try:
        preview = view.once(preview_of, subscription.plan.key)
    except CannotProceed:
        return None
    planned = {operator.new_csv: operator for operator in preview.operators}
    return (
        structs.replace(preview, operators=tuple(planned[csv] for csv in csvs)) if planned.keys() >= {*csvs} else None
    )


def _judged(change: OperatorChange, preview: Preview, gate: HealthGate) -> OperatorChange:
    failing = [
        f"{hop.operators[0].new_csv} is predicted to fail. {blocker.message} {blocker.workaround}"
        for hop in preview.hops
        for blocker in hop.blockers
        if not blocker.automatic
    ]
    if gate.ignore_blockers or not failing:
        return structs.replace(change, preview=preview, warnings=(*failing, *change.warnings))
    return structs.replace(change, preview=preview, action=Action.BLOCKED, blockers=(*change.blockers, *failing))


def _unlisted(view: FreshView, desired: DesiredState, scope: str | None) -> Iterator[UnlistedOperator]:
    for record, operator, creator in installed_operators(view, scope):
        if desired.wanted_for(record.key, operator.package) is None:
            version = operator.installed.title if operator.installed else ""
            yield UnlistedOperator(record.key, operator.package, version, creator)


def _notices(view: FreshView, desired: DesiredState, scope: str | None) -> Iterator[str]:
    if desired.is_complete and not view.is_complete(kinds.SUBSCRIPTION, scope):
        yield "Not every Subscription was read, so the manifests may leave out more operators than are listed."
