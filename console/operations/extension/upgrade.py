"""An upgrade of a ClusterExtension. OLM v1 has no approval, so each hop moves the pin to the next version."""

from msgspec import structs

from console.analysis.resolver_input import selected_catalogs
from console.engine.plan import Plan
from console.engine.refusal import NothingToDo, Refused
from console.engine.steps.set_version import SetVersion
from console.model.commands import olmconsole, operator_arguments
from console.model.errors import CannotProceed
from console.model.operators import ClusterExtension
from console.olm.operator import ManagedOperator, RouteEnd, UpgradeRoute
from console.olm.v1.overrides import PREFLIGHT
from console.olm.v1.pins import pinned_route
from console.olm.v1.refusals import parse_refused_changes
from console.olm.v1.version_ranges import allows
from console.olm.versions import is_newer
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.extension.hops import (
    installed_extension,
    losses_of,
    plan_restoring,
    plan_version,
    until_healthy,
)
from console.operations.goals import UpgradeGoal
from console.operations.reverts import CHANGE_THE_SOURCE
from console.operations.upgrade.route import gated
from console.preview.extension.install import without_crd_preflight
from console.preview.route import preview_route
from console.session.fresh import FreshView


def next_for_extension_upgrade(goal: UpgradeGoal, view: FreshView, so_far: SoFar) -> Decision:
    extension = installed_extension(view, goal.subject)
    if plan := plan_restoring(view, extension):
        return NextPlan(plan)
    hops_done = sum(plan.stage == "hop" for plan in so_far.plans)
    if hops_done and not goal.to:
        raise NothingToDo
    channels = (goal.channel,) if goal.channel and (goal.channel,) != extension.channels else None
    route = _route(goal, extension, channels, view)
    if not route.hops:
        return _at_target(goal, extension, channels, route, view, so_far)
    hops = route.hops if goal.to and not hops_done else route.hops[:1]
    preview = preview_route(without_crd_preflight(view, extension) if goal.skip_crd_preflight else view, hops)
    try:
        if (hops_done or not goal.gate.ignore_blockers) and (wait := until_healthy(view, extension, so_far)):
            return wait
        # The blockers come first, because they say more than a refusal for what could not be read.
        questions = gated(goal, NextPlan(Plan(summary="", steps=())), preview).plan.questions
        plan = _plan_hop(goal, extension, route, channels, view, is_only_hop=len(hops) == 1 and not hops_done)
    except Refused as refusal:
        refusal.preview = preview
        raise
    return NextPlan(structs.replace(plan, questions=(*plan.questions, *questions)), preview)


def _route(
    goal: UpgradeGoal, extension: ClusterExtension, channels: tuple[str, ...] | None, view: FreshView
) -> UpgradeRoute:
    operator = ManagedOperator.of_extension(extension)
    if is_newer(extension.installed_version, goal.to.removeprefix("v")):
        rollback = olmconsole("rollback", *operator_arguments(extension.key), "--to", goal.to)
        cause = f"{extension.key} is at {extension.installed_version}, which is newer than {goal.to}."
        raise Refused(cause, "To roll back, run:", rollback)
    operator = operator._replace(channels=channels or operator.channels)
    route = pinned_route(operator, selected_catalogs(view.partial, extension), view.catalogs, goal.to)
    if route.end is RouteEnd.UNKNOWN:
        raise CannotProceed(f"The route of {extension.key} is not known. {route.reason}")
    reaches = route.end not in (RouteEnd.FAILS, RouteEnd.STRANDED)
    if not reaches and (goal.to or not route.hops):
        raise Refused(route.reason, "To see what the catalogs offer, run:", olmconsole("search", extension.package))
    return route


def _at_target(
    goal: UpgradeGoal,
    extension: ClusterExtension,
    channels: tuple[str, ...] | None,
    route: UpgradeRoute,
    view: FreshView,
    so_far: SoFar,
) -> Decision:
    key, installed = extension.key, extension.installed_version
    if channels or (extension.version_range and not allows(extension.version_range, installed)):
        if any(plan.stage == "hop" for plan in so_far.plans):
            raise Refused(f"Something has reverted the version or the channels of {key}.", CHANGE_THE_SOURCE)
        step = SetVersion(view.document_of(extension), installed, (), channels, why="This is the installed version.")
        return NextPlan(plan_version(view, extension, step, f"Pin {key} to the installed version, {installed}."))
    if wait := until_healthy(view, extension, so_far):
        return wait
    latest = route.head.title if route.head and route.end is RouteEnd.PINNED else ""
    ahead = f"The latest version is {latest}." if latest else "It is up to date."
    raise NothingToDo(ahead if so_far.plans else f"{key} is at {installed}. {ahead}")


def _plan_hop(
    goal: UpgradeGoal,
    extension: ClusterExtension,
    route: UpgradeRoute,
    channels: tuple[str, ...] | None,
    view: FreshView,
    *,
    is_only_hop: bool,
) -> Plan:
    version, target = route.hops[0].bundle.version, route.hops[-1].bundle.version
    overrides = (PREFLIGHT,) if goal.skip_crd_preflight and not extension.skips_crd_preflight else ()
    step = SetVersion(
        view.document_of(extension), version, overrides, channels, why="OLM v1 installs the new version immediately."
    )
    if (
        overrides
        and view.live
        and not (is_only_hop or losses_of(view, step).preflight_refuses or _was_refused(extension))
    ):
        step = structs.replace(step, overrides=())
    on_the_way = f" This is one hop of the upgrade to {target}." if goal.to and target != version else ""
    summary = f"Upgrade {extension.key} from {extension.installed_version} to {version}.{on_the_way}"
    plan = plan_version(view, extension, step, summary, goal.gate.stable_for)
    return structs.replace(plan, upgraded=(extension.key,))


def _was_refused(extension: ClusterExtension) -> bool:
    """An older OLM v1 refuses more than the preview predicts."""
    return bool(extension.error and parse_refused_changes(extension.error.message))
