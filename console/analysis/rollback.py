"""The version before the one that is installed, and whether OLM could go back to it."""

from collections.abc import Iterator

from console.analysis.catalogs import followed_channel, manifest_of
from console.analysis.reinstall import csvs_of, deletion_obstacles, family_of
from console.analysis.resolvable import Obstacle, resolution_obstacles
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.state.view import View


def previous_version(view: View, subscription: Subscription) -> str:
    """A CSV's name, or empty. OLM writes into `replaces` what an upgrade really replaced, whatever the bundle says."""
    csvs = csvs_of(view, subscription)
    if not csvs:
        upgrading = subscription.current_csv not in ("", subscription.installed_csv)
        return subscription.installed_csv if upgrading else ""
    newest, plan = csvs[-1], view.get(InstallPlan, subscription.plan.key) if subscription.plan else None
    if plan and plan.approved and subscription.current_csv not in ("", *(csv.name for csv in csvs)):
        return newest.name  # The upgrade began, and never got as far as its CSV.
    return csvs[-2].name if len(csvs) > 1 else newest.replaces if newest.replaces != newest.name else ""


def channel_with(view: View, subscription: Subscription, csv: str) -> str | None:
    """Its own channel if that may have the CSV, or else another of its package. None if provably none has."""
    if (package := manifest_of(view, subscription)) is None:
        return subscription.channel
    own = subscription.channel or package.default_channel
    channels = sorted(
        package.channels, key=lambda channel: (channel.name != own, channel.name != package.default_channel)
    )
    found = next((channel.name for channel in channels if csv == channel.head or csv in channel.entries), None)
    if found == own or (found is None and not any(channel.entries for channel in channels)):
        return subscription.channel
    return found


def version_change_obstacles(view: View, subscription: Subscription, csv: str) -> Iterator[Obstacle]:
    family = family_of(view, subscription)
    yield from deletion_obstacles(view, family)
    yield from resolution_obstacles(view, family, holding_back=True)
    if channel_with(view, subscription, csv) is None and (package := manifest_of(view, subscription)):
        has = listing(dict.fromkeys(entry for channel in package.channels for entry in channel.entries))
        cause = (
            f"{csv} is not in any channel of {subscription.catalog}, so it cannot be installed. The catalog has {has}."
        )
        yield Obstacle(cause, "Point the Subscription at a catalog that has it, such as an earlier tag of this one.")


def offer_rollback(view: View, csv: Csv | None) -> tuple[str, ...]:
    """For a check's remedies: the CSV came by an upgrade that has not completed."""
    if csv is None or not csv.replaces or csv.replaces == csv.name:
        return ()
    subscription = next((found for found in view.all(Subscription, csv.namespace) if csv.key in found.csv_keys), None)
    # OLM removes the old CSV once the new one has succeeded.
    if subscription is None or csv.replaces not in (old.name for old in csvs_of(view, subscription)):
        return ()
    return () if any(version_change_obstacles(view, subscription, csv.replaces)) else ("rollback",)


def replaced_csv_obstacle(view: View, csv: Csv, subscription: Subscription | None) -> Obstacle | None:
    """Why deleting a CSV that was left Replacing, for OLM to install it again, would do harm or fail."""
    if subscription is None:
        return Obstacle(
            f"No Subscription would install {csv.name} again.", "Create a Subscription to its package first."
        )
    for declared in csv.deployments:
        if running := view.find(Key(kinds.DEPLOYMENT, csv.namespace, declared.name)):
            cause = f"{running.key} still runs, and would lose its cluster permissions if the CSV were deleted."
            return Obstacle(
                cause, "Reinstall the operator with olmconsole dance instead, which keeps its pods running."
            )
    channel = followed_channel(view, subscription)
    if channel and channel.entries and csv.name not in channel.entries:
        return Obstacle(f"{csv.name} is no longer in channel {channel.name}.", "Subscribe to a channel that has it.")
    return next(resolution_obstacles(view, [subscription]), None)
