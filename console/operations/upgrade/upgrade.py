"""An upgrade, hop by hop. Each hop is a plan of its own, since OLM shows the next InstallPlan only after the last."""

from msgspec import structs

from console.analysis.catalogs import manifest_of
from console.analysis.pending import is_unapproved, pending_plan, unapproved_plan
from console.engine.refusal import NoInstallPlan, NothingToDo, Refused
from console.engine.steps import Wait
from console.model.catalogs import Channel, PackageManifest
from console.model.csv import Csv
from console.model.subscription import InstallPlan, Subscription
from console.olm.operator import UpgradeRoute
from console.olm.versions import is_newer
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.goals import SettingsGoal, UpgradeGoal
from console.operations.lookups import existing
from console.operations.settings.settings import channel_in, plan_settings, visible_manifest
from console.operations.upgrade.approval import plan_approval, preview_for
from console.operations.upgrade.route import command, gated, preview_up_to, refuse_unreachable, route_for, skipping
from console.operations.upgrade.target import target_version
from console.operations.upgrade.waits import finish_last_hop, until_planned, until_working
from console.session.fresh import FreshView
from console.upgrades.versions import newer_channel, version_in


def next_for_upgrade(goal: UpgradeGoal, view: FreshView, so_far: SoFar) -> Decision:
    subscription = existing(view, Subscription, goal.subject)
    pending = None if _moves(goal, subscription) else pending_plan(view, subscription)
    route = route_for(view, subscription, goal.channel, pending)
    is_first = all(plan.stage == "resync" for plan in so_far.plans)
    try:
        decision = _decide(goal, subscription, pending, route, view, so_far)
    except Refused as refusal:
        # Whatever refuses the hop, the user sees what it would have been.
        planned = preview_for(pending, view, subscription) if pending and pending.phase else None
        refusal.preview = (
            preview_up_to(goal.to, route, view, planned) if is_first and subscription.installed_csv else planned
        )
        raise
    if not is_first or isinstance(decision, Wait) or decision.plan.stage == "resync":
        return decision
    return gated(goal, decision, preview_up_to(goal.to, route, view, decision.preview))


def _moves(goal: UpgradeGoal, subscription: Subscription) -> bool:
    return goal.channel not in ("", subscription.channel)


def _decide(
    goal: UpgradeGoal,
    subscription: Subscription,
    pending: InstallPlan | None,
    route: UpgradeRoute,
    view: FreshView,
    so_far: SoFar,
) -> Decision:
    moves, installed = _moves(goal, subscription), _installed(goal, subscription, view)
    in_catalog = view.live or goal.to or goal.channel or view.session.given_catalogs
    manifest = (
        visible_manifest(view, subscription, subscription.catalog) if in_catalog else manifest_of(view, subscription)
    )
    channel = channel_in(manifest, goal.channel or subscription.channel)
    place = route.place_of(goal.to)
    target = (
        route.hops[place - 1].bundle.version
        if place
        else goal.to and target_version(goal.to, goal.subject, installed, manifest, channel)
    )
    before = so_far.plans[0].installed.get(goal.subject.path) if so_far.plans else ""
    head = (route.head and route.head.name) or (channel and channel.head)
    at_head = head == installed.name and not pending
    arrived = target == installed.version if goal.to else at_head or before not in ("", None, installed.name)

    # At the end too: the neighbours that were held back get their new plan only once the namespace resolves.
    if (so_far.plans or not (arrived or moves)) and (decision := finish_last_hop(subscription, view, so_far)):
        return decision
    if arrived and not moves:
        if wait := until_working(goal.subject, view, so_far):
            return wait
        raise NothingToDo(_describe_result(goal, installed, manifest, channel))
    if not arrived and (goal.to or not moves):
        refuse_unreachable(goal, route, target)
    needs_approval = any(other.manual for other in view.all(Subscription, subscription.namespace))
    # A plan keeps the approval mode that it was made with, so a file's preview is of that plan in any case.
    if moves or not (needs_approval or (pending and not view.live)):
        return _preparation(goal, view, so_far, make_manual=not needs_approval)
    approve = [command(goal, "approve", pending.name)] if pending and is_unapproved(pending) else []
    if wait := until_working(goal.subject, view, so_far, *approve):
        return wait
    if pending and pending.phase:
        return _hop(goal, subscription, pending, view, target, manifest, on_route=bool(place))
    expected = bool(route.hops or so_far.plans) or (channel is not None and installed.name in channel.entries)
    if not view.session.given_catalogs and (wait := until_planned(subscription, view, so_far, expected=expected)):
        return wait
    reinstall = (
        [command(goal, "upgrade", subscription.name, "--to", goal.to, "--reinstall")]
        if goal.to and not route.hops
        else []
    )
    raise NoInstallPlan(
        f"No InstallPlan is pending for {goal.subject}. OLM found no upgrade from {installed.name}."
        if view.live
        else f"The input has no pending InstallPlan for {goal.subject}.",
        "Find out why, or reinstall at that version without an upgrade path:" if reinstall else "To find out why, run:",
        command(goal, "list"),
        *reinstall,
    )


def _installed(goal: UpgradeGoal, subscription: Subscription, view: FreshView) -> Csv:
    if present := [csv for key in subscription.csv_keys if (csv := view.get(Csv, key))]:
        return present[-1]
    cause = f"{goal.subject} has no installed CSV to upgrade."
    if plan := unapproved_plan(view, subscription):
        raise Refused(
            cause,
            "The InstallPlan for its first install is waiting for approval. To approve it, run:",
            command(goal, "approve", plan.name),
        )
    raise NoInstallPlan(cause, "To find out why, run:", command(goal, "check"))


def _preparation(goal: UpgradeGoal, view: FreshView, so_far: SoFar, *, make_manual: bool) -> NextPlan:
    if any(plan.stage != "resync" for plan in so_far.plans):
        cause = (
            f"Something has reverted the channel or the approval mode of {goal.subject}, so OLM may upgrade it "
            "automatically."
        )
        raise Refused(cause, "Make that change in the source that the Subscription is deployed from.")
    plan = plan_settings(SettingsGoal(goal.subject, goal.channel, manual=make_manual or None), view)
    automatic = command(goal, "set", goal.subject.name, "--approval", "Automatic").render(
        view.session.snapshot().source
    )
    notice = (
        f"The approval of {goal.subject.name} was changed from Automatic to Manual. To change it back, run: {automatic}"
    )
    summary = f"Before the first upgrade: {plan.summary}"
    return NextPlan(structs.replace(plan, summary=summary, stage="preparation", notice=notice if make_manual else ""))


def _hop(
    goal: UpgradeGoal,
    subscription: Subscription,
    pending: InstallPlan,
    view: FreshView,
    target: str,
    manifest: PackageManifest | None,
    *,
    on_route: bool,
) -> NextPlan:
    if not is_unapproved(pending):
        cause = f"{pending.key} is not waiting for approval. Its phase is {pending.phase}."
        raise Refused(cause, "To see the current state, run:", command(goal, "check"))
    (plan, preview), csv = plan_approval(pending, goal.gate, view, only=subscription), subscription.current_csv
    version = (preview and preview.operators[0].new_version) or version_in(csv, manifest)
    if target in ("", version):
        return NextPlan(plan, preview)
    if not (on_route or is_newer(target, version)):
        raise skipping(goal, "next upgrade", csv, target)
    return NextPlan(
        structs.replace(plan, summary=f"{plan.summary} This is one hop of the upgrade to {target}."), preview
    )


def _describe_result(
    goal: UpgradeGoal, installed: Csv, manifest: PackageManifest | None, channel: Channel | None
) -> str:
    words = f"{goal.subject} is at {installed.version or installed.name}"
    if channel is None:
        return f"{words}."
    if channel.head != installed.name:
        return f"{words}. The latest version in channel {channel.name} is {channel.head_version or channel.head}."
    newer, version = newer_channel(manifest, installed.version)
    elsewhere = f" Channel {newer} has a newer version, {version}." if newer else ""
    return f"{words}, and is up to date in channel {channel.name}.{elsewhere}"
