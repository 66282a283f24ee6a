"""An upgrade, hop by hop. Each hop is a plan of its own, since OLM shows the next InstallPlan only after the last."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import structs

from console.analysis.catalogs import manifest_of
from console.analysis.pending import is_unapproved, pending_plan, unapproved_plan
from console.engine.refusal import NoInstallPlan, NothingToDo, Refused
from console.model.catalogs import Channel, PackageManifest
from console.model.commands import Command, olmconsole
from console.model.csv import Csv
from console.model.subscription import InstallPlan, Subscription
from console.olm.versions import is_newer
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.goals import SettingsGoal, UpgradeGoal
from console.operations.lookups import existing
from console.operations.settings.settings import channel_in, plan_settings, visible_manifest
from console.operations.upgrade.approval import plan_approval, preview_for
from console.operations.upgrade.target import target_version
from console.operations.upgrade.waits import finish_last_hop, until_planned, until_working
from console.session.fresh import FreshView
from console.upgrades.versions import newer_channel, version_in


def next_for_upgrade(goal: UpgradeGoal, view: FreshView, so_far: SoFar) -> Decision:
    subscription = existing(view, Subscription, goal.subject)
    moves = goal.channel not in ("", subscription.channel)
    pending = None if moves else pending_plan(view, subscription)
    with _previewing(pending, subscription, view):
        installed = _installed(goal, subscription, view)
        in_catalog = view.live or goal.to or goal.channel
        manifest = (
            visible_manifest(view, subscription, subscription.catalog)
            if in_catalog
            else manifest_of(view, subscription)
        )
    channel = channel_in(manifest, goal.channel or subscription.channel)
    target = goal.to and target_version(goal.to, goal.subject, installed, manifest, channel)
    before = so_far.plans[0].installed.get(goal.subject.path) if so_far.plans else ""
    at_head = channel is not None and channel.head == installed.name and not pending
    arrived = target == installed.version if goal.to else at_head or before not in ("", None, installed.name)

    # At the end too: the neighbours that were held back get their new plan only once the namespace resolves.
    if (so_far.plans or not (arrived or moves)) and (decision := finish_last_hop(subscription, view, so_far)):
        return decision
    if arrived and not moves:
        if wait := until_working(goal.subject, view, so_far):
            return wait
        raise NothingToDo(_arrival(goal, installed, manifest, channel))
    needs_approval = any(other.manual for other in view.all(Subscription, subscription.namespace))
    # A plan keeps the approval mode that it was made with, so a file's preview is of that plan in any case.
    if moves or not (needs_approval or (pending and not view.live)):
        return _preparation(goal, view, so_far, make_manual=not needs_approval)
    with _previewing(pending, subscription, view):
        approve = [_command(goal, "approve", pending.name)] if pending and is_unapproved(pending) else []
        if wait := until_working(goal.subject, view, so_far, *approve):
            return wait
        if pending and pending.phase:
            return _hop(goal, subscription, pending, view, target, manifest)
    expected = bool(so_far.plans) or (channel is not None and installed.name in channel.entries)
    if wait := until_planned(subscription, view, so_far, expected=expected):
        return wait
    reinstall = [_command(goal, "upgrade", subscription.name, "--to", goal.to, "--reinstall")] if goal.to else []
    raise NoInstallPlan(
        f"No InstallPlan waits for {goal.subject}: OLM has found no upgrade from {installed.name}."
        if view.live
        else f"No InstallPlan that waits for {goal.subject} is in this input.",
        "See why, or skip the missing edge:" if reinstall else "See why:",
        _command(goal, "list"),
        *reinstall,
    )


@contextmanager
def _previewing(pending: InstallPlan | None, subscription: Subscription, view: FreshView) -> Iterator[None]:
    """Whatever refuses the hop, the user sees what it would have been."""
    try:
        yield
    except Refused as refusal:
        if pending and pending.phase and refusal.preview is None:
            refusal.preview = preview_for(pending, view, subscription)
        raise


def _installed(goal: UpgradeGoal, subscription: Subscription, view: FreshView) -> Csv:
    if present := [csv for key in subscription.csv_keys if (csv := view.get(Csv, key))]:
        return present[-1]
    cause = f"{goal.subject} has no CSV to upgrade."
    if plan := unapproved_plan(view, subscription):
        raise Refused(cause, "A plan for one waits for approval:", _command(goal, "approve", plan.name))
    raise NoInstallPlan(cause, "See why:", _command(goal, "check"))


def _preparation(goal: UpgradeGoal, view: FreshView, so_far: SoFar, *, make_manual: bool) -> NextPlan:
    if any(plan.stage != "resync" for plan in so_far.plans):
        cause = f"Something has put the channel or the approval of {goal.subject} back, so OLM may upgrade it unasked."
        raise Refused(cause, "Make that change wherever the Subscription is applied from.")
    plan = plan_settings(SettingsGoal(goal.subject, goal.channel, manual=make_manual or None), view)
    automatic = _command(goal, "set", goal.subject.name, "--approval", "Automatic").render(
        view.session.snapshot().source
    )
    notice = f"The approval of {goal.subject.name} was Automatic, and stays Manual until you run: {automatic}"
    summary = f"Before the first hop: {plan.summary}"
    return NextPlan(structs.replace(plan, summary=summary, stage="preparation", notice=notice if make_manual else ""))


def _hop(
    goal: UpgradeGoal,
    subscription: Subscription,
    pending: InstallPlan,
    view: FreshView,
    target: str,
    manifest: PackageManifest | None,
) -> NextPlan:
    if not is_unapproved(pending):
        cause = f"{pending.key} is {pending.phase}, and does not wait for approval."
        raise Refused(cause, "See how it stands:", _command(goal, "check"))
    (plan, preview), csv = plan_approval(pending, goal.gate, view, only=subscription), subscription.current_csv
    version = (preview and preview.operators[0].new_version) or version_in(csv, manifest)
    if target in ("", version):
        return NextPlan(plan, preview)
    if not is_newer(target, version):
        raise Refused(
            f"OLM's next hop is {csv}, which skips {target}.",
            "OLM always takes the successor nearest the head. Choose a --channel that ends sooner, or go there:",
            _command(goal, "upgrade", subscription.name, "--to", csv),
        )
    return NextPlan(structs.replace(plan, summary=f"{plan.summary} It is a hop on the way to {target}."), preview)


def _arrival(goal: UpgradeGoal, installed: Csv, manifest: PackageManifest | None, channel: Channel | None) -> str:
    words = f"{goal.subject} is at {installed.version or installed.name}"
    if channel is None:
        return f"{words}."
    if channel.head != installed.name:
        return f"{words}, and channel {channel.name} goes on to {channel.head_version or channel.head}."
    newer, version = newer_channel(manifest, installed.version)
    elsewhere = f" Channel {newer} is at {version}." if newer else ""
    return f"{words}, and is up to date in channel {channel.name}.{elsewhere}"


def _command(goal: UpgradeGoal, *arguments: str) -> Command:
    return olmconsole(*arguments, "-n", goal.subject.namespace)
