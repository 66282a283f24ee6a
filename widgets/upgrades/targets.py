"""Asks which version an upgrade is to stop at."""

import asyncio
from typing import Any, NamedTuple

from textual.app import App

from console.analysis.resolver_input import route_of
from console.model.catalogs import PackageManifest
from console.model.csv import Csv
from console.model.errors import CannotProceed
from console.model.kinds import CLUSTER_EXTENSION, CSV, Key
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.olm.versions import is_newer
from console.operations.goals import UpgradeGoal
from console.session.fresh import FreshView
from console.session.session import Session
from console.upgrades.versions import followed_channel, version_in
from widgets.background import off_thread
from widgets.guide import entry as guide
from widgets.picker import Choice, Picker
from widgets.upgrades.previews import route_to_latest

_QUIET_SECONDS = 1.0
_BETWEEN = "intermediate version"


class UpgradeTarget(NamedTuple):
    title: str
    note: str
    csv: str = ""  # Empty for one hop, whichever OLM chooses.
    channel: str = ""  # Empty for the one that it follows.


_NEXT = UpgradeTarget("The next version", "next version")


async def choose_target(app: App[Any], session: Session, operator: Key) -> None:
    find_targets = _extension_targets if operator.kind == CLUSTER_EXTENSION else upgrade_targets
    lookup = off_thread(find_targets, session, operator)
    if not (await asyncio.wait([lookup], timeout=_QUIET_SECONDS))[0]:
        app.notify(f"Reading the versions of {operator.name} from its catalog…")
    targets = await lookup

    def chosen(place: str | None) -> None:
        if place:
            guide.start_goal(app, session, UpgradeGoal(operator, targets[int(place)].csv, targets[int(place)].channel))

    if len(targets) == 1 and not targets[0].channel:
        chosen("0")
    else:
        choices = [Choice(str(place), target.title, target.note) for place, target in enumerate(targets)]
        await app.push_screen(Picker(f"Upgrade {operator.name} to", choices), chosen)


def upgrade_targets(session: Session, key: Key) -> list[UpgradeTarget]:
    """Return the versions on offer, nearest first. If none is known, offer the next one, so that the guide says why."""
    with session.reading() as view:
        if (subscription := view.get(Subscription, key)) is None:
            return [_NEXT]
        manifest = view.get(PackageManifest, PackageManifest.key_for(subscription.catalog, subscription.package))
        installed = view.get(Csv, Key(CSV, key.namespace, subscription.installed_csv))
        route = route_of(view, subscription)
    followed = followed_channel(manifest, subscription.channel)
    waiting = subscription.current_csv if subscription.current_csv != subscription.installed_csv else ""
    first = UpgradeTarget(version_in(waiting, manifest) or "The next version", "next version")
    after = version_in(waiting, manifest) or (installed.version if installed else "")
    later = [
        UpgradeTarget(version, f"latest in {followed.name}" if name == followed.head else _BETWEEN, name)
        for name in (reversed(followed.entries or (followed.head,)) if followed else ())
        if followed and is_newer(version := version_in(name, manifest), after)
    ]
    if route and route.hops:  # OLM stops at no version that is not on its route.
        stops = (hop.bundle for hop in route.hops if hop.bundle.name != waiting)
        at_head = f"latest in {followed.name}" if followed else "latest"
        later = [UpgradeTarget(stop.title, at_head if stop == route.head else _BETWEEN, stop.name) for stop in stops]
    elsewhere = [
        UpgradeTarget(version, f"changes the channel to {channel.name}", channel.head, channel.name)
        for channel in (manifest.channels if manifest and installed else ())
        if channel is not followed
        and installed
        and is_newer(version := version_in(channel.head, manifest), installed.version)
    ]
    return [first, *later, *elsewhere] if waiting else [*later, *elsewhere] or [first]


def _extension_targets(session: Session, key: Key) -> list[UpgradeTarget]:
    view = FreshView(session).partial
    try:
        extension = view.get(ClusterExtension, key)
        hops = route_to_latest(view, extension).hops if extension else ()
    except CannotProceed:  # The review reports the cause.
        hops = ()
    notes = {0: "next version", len(hops) - 1: "latest"}
    targets = [
        UpgradeTarget(hop.bundle.title, notes.get(at, _BETWEEN), hop.bundle.version) for at, hop in enumerate(hops)
    ]
    return targets or [_NEXT]
