"""From a finding to the fresh objects that it is about."""

from typing import TypeVar

from console.analysis.targets import Targets, targets_of
from console.model.catalogs import Channel, PackageManifest
from console.model.commands import olmconsole
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Record
from console.model.subscription import InstallPlan, Subscription
from console.remedies.remedy import Refused
from console.session.fresh import FreshView

R = TypeVar("R", bound=Record)

CHECK_AGAIN = ("See how things stand now:", olmconsole("check"))


def existing(view: FreshView, type: type[R], key: Key | None) -> R:
    if key is None:
        raise Refused(f"Nothing shows which {type.KIND} this is about.", *CHECK_AGAIN)
    record = view.get(type, key)
    if record is None and not view.absent(key):
        raise Refused(f"{key} could not be read.", "Collect it too, or run this against the cluster.")
    if record is None or record.deleting:
        raise Refused(f"{key} is {'being deleted' if record else 'gone'}.", *CHECK_AGAIN)
    return record


def subscription_of(view: FreshView, csv: Csv) -> Subscription | None:
    return next(
        (subscription for subscription in view.all(Subscription, csv.namespace) if csv.key in subscription.csv_keys),
        None,
    )


def subscribers(view: FreshView, plan: InstallPlan) -> list[Subscription]:
    """The Subscriptions that point at this plan. Its owner references do not tell."""
    return [
        subscription
        for subscription in view.all(Subscription, plan.namespace)
        if subscription.plan and subscription.plan.key == plan.key
    ]


def csvs_of(view: FreshView, subscription: Subscription) -> list[Csv]:
    """Those that exist: the installed one and, in an upgrade, the next."""
    return [csv for csv in view.all(Csv, subscription.namespace) if csv.key in subscription.csv_keys]


def fresh_targets(view: FreshView, csv: Csv) -> Targets:
    targets = targets_of(view.partial, csv)
    if targets is None:
        raise Refused(f"{csv.namespace} does not have exactly one OperatorGroup.", "Fix that first.")
    return targets


def offers_of(view: FreshView, subscription: Subscription, *also_in: str) -> list[PackageManifest] | None:
    """Its package, in each catalog that has it. None if its own catalog's packages cannot be read."""
    own = subscription.catalog.namespace
    listed = {namespace: view.all_if_readable(PackageManifest, namespace) for namespace in (own, *also_in)}
    if not listed[own]:  # While the packages API starts, it answers with nothing.
        return None
    packages = {offer.key: offer for found in listed.values() for offer in found or ()}
    return [offer for offer in packages.values() if offer.package == subscription.package]


def subscribed_channel(subscription: Subscription, offer: PackageManifest) -> Channel | None:
    return next(
        (channel for channel in offer.channels if channel.name == (subscription.channel or offer.default_channel)), None
    )
