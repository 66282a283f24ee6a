"""The hops from the installed version to the one that is wanted, and their preview before the first write."""

from collections.abc import Iterator

from msgspec import structs

from console.analysis.resolver_input import namespace_state
from console.engine.objections import IGNORE_BLOCKERS_HINT
from console.engine.refusal import NoInstallPlan, Refused
from console.model import kinds
from console.model.commands import Command, olmconsole, operator_arguments
from console.model.subscription import InstallPlan, Subscription
from console.olm.operator import Hop, RouteEnd, UpgradeRoute
from console.olm.v0.routes import route_alone
from console.olm.versions import is_newer
from console.operations.decision import NextPlan
from console.operations.goals import UpgradeGoal
from console.preview.result import Blocker, BlockerKind, Preview
from console.preview.route import preview_route
from console.session.fresh import FreshView


def route_for(view: FreshView, subscription: Subscription, channel: str, pending: InstallPlan | None) -> UpgradeRoute:
    state, key = namespace_state(view.partial, subscription.namespace), subscription.key
    if subscription.deleting or all(operator.key != key for operator in state.operators):
        return UpgradeRoute((), RouteEnd.UNKNOWN, f"{key} is being deleted.")
    operator = state.operator(key)
    state = state.replacing(operator._replace(channels=(channel,))) if channel else state
    begun = operator.installed is not None and operator.installed.name == subscription.current_csv
    route = route_alone(state, view.catalogs, key, subscription.current_csv if pending and not begun else "")
    # A plan that exists can be approved, whatever the resolver would say now.
    return route._replace(end=RouteEnd.UNKNOWN) if pending and not route.hops else route


def hops_to(to: str, route: UpgradeRoute) -> tuple[Hop, ...]:
    """Return the hops up to `to`, or only the first without it.

    If the route does not reach `to`, return those that do not pass it.
    """
    if not to or (place := route.place_of(to)):
        return route.hops[: place if to else 1]
    return tuple(hop for hop in route.hops if not is_newer(hop.bundle.version, to.removeprefix("v")))


def refuse_unreachable(goal: UpgradeGoal, route: UpgradeRoute, target: str) -> None:
    """Refuse unless the route leads to the version, or might."""
    if route.place_of(target) if target else route.hops:
        return
    if passing := next((hop for hop in route.hops if is_newer(hop.bundle.version, target)), None):
        which = (
            "next upgrade"
            if passing is route.hops[0]
            else f"upgrade from {route.hops[route.hops.index(passing) - 1].bundle.title}"
        )
        raise skipping(goal, which, passing.bundle.name, target)
    if route.end is RouteEnd.UNKNOWN:
        return
    reason, commands = route.reason or "The channel has no later version.", [command(goal, "list")]
    if route.hops:
        last = route.hops[-1].bundle.title
        cause = f"OLM can upgrade {goal.subject} only as far as {last}. {reason}"
        raise Refused(
            cause, "To upgrade to that version, run:", command(goal, "upgrade", goal.subject.name, *_to(goal, last))
        )
    if goal.to and route.end is RouteEnd.STRANDED:
        commands.append(command(goal, "upgrade", goal.subject.name, *_to(goal, goal.to), "--reinstall"))
    instead = (
        "List the available versions, or reinstall at that version without an upgrade path:"
        if commands[1:]
        else "To see the operators in the namespace, run:"
    )
    raise NoInstallPlan(f"OLM has no upgrade for {goal.subject}. {reason}", instead, *commands)


def skipping(goal: UpgradeGoal, which: str, csv: str, target: str) -> Refused:
    return Refused(
        f"OLM's {which} goes to {csv}, which skips {target}.",
        "OLM always picks the version nearest to the head of the channel. Use --channel to choose a channel "
        "that ends earlier, or upgrade to that version:",
        command(goal, "upgrade", goal.subject.name, *_to(goal, csv)),
    )


def preview_up_to(to: str, route: UpgradeRoute, view: FreshView, planned: Preview | None) -> Preview | None:
    """Return the preview of each hop up to `to`, or None if not even the first hop is known."""
    hops = hops_to(to, route)
    if not hops and planned is None:
        return None
    preview = preview_route(view, hops, planned)
    last = preview.hops[-1].operators[0]
    if to and route.end is RouteEnd.UNKNOWN and to != last.new_csv and to.removeprefix("v") != last.new_version:
        reason = route.reason or "The pending InstallPlan installs a version that the catalog no longer leads to."
        return structs.replace(preview, rest_unknown=reason)
    return preview


def gated(goal: UpgradeGoal, decision: NextPlan, preview: Preview | None) -> NextPlan:
    """Return the run's first plan. Refuses if a later hop is predicted to fail."""
    ahead = list(_blockers_ahead(preview)) if preview else []
    if preview and ahead and not goal.gate.ignore_blockers:
        number, blocker = ahead[0]
        reachable = [hop.operators[0].new_version or hop.operators[0].new_csv for hop in preview.hops[: number - 1]]
        sooner = [_upgrade_to(goal, version) for version in reachable[-1:]]
        instead = f"{blocker.workaround} {IGNORE_BLOCKERS_HINT}{' To stop before that hop, run:' if sooner else ''}"
        refusal = Refused(f"{_failing(preview, number)} {blocker.message}", instead, *sooner)
        refusal.preview = preview
        raise refusal
    questions = (
        f"{_failing(preview, number)} {blocker.message} Continue anyway?" for number, blocker in ahead if preview
    )
    return NextPlan(structs.replace(decision.plan, questions=(*decision.plan.questions, *questions)), preview)


def _blockers_ahead(preview: Preview) -> Iterator[tuple[int, Blocker]]:
    """Yield the blockers that have no workaround and that the first approval's guard does not see."""
    for number, hop in enumerate(preview.hops, 1):
        is_guarded = number == 1 and preview.plan is not None
        for blocker in hop.blockers:
            if not blocker.automatic and (not is_guarded or blocker.kind is BlockerKind.IMAGE_MISSING):
                yield number, blocker


def _failing(preview: Preview, number: int) -> str:
    csv = preview.hops[number - 1].operators[0].new_csv
    return f"The upgrade to {csv} (hop {number} of {len(preview.hops)}) is predicted to fail."


def _to(goal: UpgradeGoal, version: str) -> tuple[str, ...]:
    return ("--channel", goal.channel, "--to", version) if goal.channel else ("--to", version)


def command(goal: UpgradeGoal, *arguments: str) -> Command:
    return olmconsole(*arguments, "-n", goal.subject.namespace)


def _upgrade_to(goal: UpgradeGoal, version: str) -> Command:
    if goal.subject.kind == kinds.CLUSTER_EXTENSION:
        skip = ["--skip-crd-preflight"] if goal.skip_crd_preflight else []
        return olmconsole("upgrade", *operator_arguments(goal.subject), *_to(goal, version), *skip)
    return command(goal, "upgrade", goal.subject.name, *_to(goal, version))
