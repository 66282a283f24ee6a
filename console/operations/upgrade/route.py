"""The hops from the installed version to the one that is wanted, and their preview before the first write."""

from collections.abc import Iterator

from msgspec import structs

from console.analysis.resolver_input import namespace_state
from console.engine.objections import REGARDLESS
from console.engine.refusal import NoInstallPlan, Refused
from console.model.commands import Command, olmconsole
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
    """With no `to`, the first. Where the route does not reach it, those that do not pass it."""
    if not to or (place := route.place_of(to)):
        return route.hops[: place if to else 1]
    return tuple(hop for hop in route.hops if not is_newer(hop.bundle.version, to.removeprefix("v")))


def refuse_unreachable(goal: UpgradeGoal, route: UpgradeRoute, target: str) -> None:
    """Unless the route leads to the version, or may do so."""
    if route.place_of(target) if target else route.hops:
        return
    if passing := next((hop for hop in route.hops if is_newer(hop.bundle.version, target)), None):
        which = (
            "next hop"
            if passing is route.hops[0]
            else f"hop from {route.hops[route.hops.index(passing) - 1].bundle.title}"
        )
        raise skipping(goal, which, passing.bundle.name, target)
    if route.end is RouteEnd.UNKNOWN:
        return
    reason, commands = route.reason or "Its channel ends there.", [command(goal, "list")]
    if route.hops:
        last = route.hops[-1].bundle.title
        cause = f"OLM would take {goal.subject} only as far as {last}. {reason}"
        raise Refused(cause, "To go that far:", command(goal, "upgrade", goal.subject.name, *_to(goal, last)))
    if goal.to and route.end is RouteEnd.STRANDED:
        commands.append(command(goal, "upgrade", goal.subject.name, *_to(goal, goal.to), "--reinstall"))
    instead = "See the others, or skip the missing edge:" if commands[1:] else "See how its neighbours stand:"
    raise NoInstallPlan(f"OLM has no upgrade for {goal.subject}. {reason}", instead, *commands)


def skipping(goal: UpgradeGoal, which: str, csv: str, target: str) -> Refused:
    return Refused(
        f"OLM's {which} is {csv}, which skips {target}.",
        "OLM always takes the successor nearest the head. Choose a --channel that ends sooner, or go there:",
        command(goal, "upgrade", goal.subject.name, *_to(goal, csv)),
    )


def preview_up_to(to: str, route: UpgradeRoute, view: FreshView, planned: Preview | None) -> Preview | None:
    """None if not even the first hop is known."""
    hops = hops_to(to, route)
    if not hops and planned is None:
        return None
    preview = preview_route(view, hops, planned)
    last = preview.hops[-1].operators[0]
    if to and route.end is RouteEnd.UNKNOWN and to != last.new_csv and to.removeprefix("v") != last.new_version:
        reason = route.reason or "The catalog no longer leads to the plan that waits."
        return structs.replace(preview, rest_unknown=reason)
    return preview


def gated(goal: UpgradeGoal, decision: NextPlan, preview: Preview | None) -> NextPlan:
    """The first plan of a run, unless a hop on its way is predicted to fail."""
    ahead = list(_blockers_ahead(preview)) if preview else []
    if preview and ahead and not goal.gate.ignore_blockers:
        number, blocker = ahead[0]
        reachable = [hop.operators[0].new_version or hop.operators[0].new_csv for hop in preview.hops[: number - 1]]
        sooner = [command(goal, "upgrade", goal.subject.name, *_to(goal, version)) for version in reachable[-1:]]
        instead = f"{blocker.workaround} {REGARDLESS}{' To stop before that hop:' * bool(sooner)}"
        refusal = Refused(f"{_failing(preview, number)} {blocker.message}", instead, *sooner)
        refusal.preview = preview
        raise refusal
    questions = (
        f"{_failing(preview, number)} {blocker.message} Go on regardless?" for number, blocker in ahead if preview
    )
    return NextPlan(structs.replace(decision.plan, questions=(*decision.plan.questions, *questions)), preview)


def _blockers_ahead(preview: Preview) -> Iterator[tuple[int, Blocker]]:
    """Those that no plan works around, and that the guard of the first approval does not know."""
    for number, hop in enumerate(preview.hops, 1):
        is_guarded = number == 1 and preview.plan is not None
        for blocker in hop.blockers:
            if not blocker.automatic and (not is_guarded or blocker.kind is BlockerKind.IMAGE_MISSING):
                yield number, blocker


def _failing(preview: Preview, number: int) -> str:
    csv = preview.hops[number - 1].operators[0].new_csv
    return f"Hop {number} of {len(preview.hops)}, to {csv}, is predicted to fail."


def _to(goal: UpgradeGoal, version: str) -> tuple[str, ...]:
    return ("--channel", goal.channel, "--to", version) if goal.channel else ("--to", version)


def command(goal: UpgradeGoal, *arguments: str) -> Command:
    return olmconsole(*arguments, "-n", goal.subject.namespace)
