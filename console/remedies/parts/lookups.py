"""From a finding to the fresh objects that it is about."""

from typing import TypeVar

from console.analysis.targets import Targets, targets_of
from console.model.catalogs import Channel, PackageManifest
from console.model.csv import Csv
from console.model.findings import Finding
from console.model.kinds import Key
from console.model.record import Record
from console.model.subscription import InstallPlan, Subscription
from console.remedies.reads import Reads
from console.remedies.remedy import Case, Refused

R = TypeVar("R", bound=Record)

LOOK_AGAIN = "Run `olmconsole check` to see how things stand now."


def involved(finding: Finding, kind: str) -> list[Key]:
    """The finding's object and those related to it, of one kind."""
    return list(dict.fromkeys(ref.key for ref in (finding.object, *finding.related) if ref.key.kind == kind))


def existing(read: Reads, type: type[R], key: Key) -> R:
    record = read.get(type, key)
    if record is None and not read.absent(key):
        raise Refused(f"{key} is not in this input.", "Collect it too, or run this against the cluster.")
    if record is None or record.deleting:
        raise Refused(f"{key} is {'being deleted' if record else 'gone'}.", LOOK_AGAIN)
    return record


def plan_in(case: Case) -> InstallPlan:
    """The InstallPlan that the finding is about."""
    keys = involved(case.finding, InstallPlan.KIND)
    if not keys:
        raise Refused(f"{case.finding.object.key} names no InstallPlan.", LOOK_AGAIN)
    return existing(case.read, InstallPlan, keys[0])


def subscription_of(read: Reads, csv: Csv) -> Subscription | None:
    return next((each for each in read.all(Subscription, csv.namespace) if csv.key in each.csv_keys), None)


def subscribers(read: Reads, plan: InstallPlan) -> list[Subscription]:
    """The Subscriptions that point at this plan. Its owner references do not tell."""
    return [each for each in read.all(Subscription, plan.namespace) if each.plan and each.plan.key == plan.key]


def csvs_of(read: Reads, subscription: Subscription) -> list[Csv]:
    """Those that exist: the installed one and, in an upgrade, the next."""
    return [csv for csv in read.all(Csv, subscription.namespace) if csv.key in subscription.csv_keys]


def fresh_reach(read: Reads, csv: Csv) -> Targets:
    reach = targets_of(read.partial, csv)
    if reach is None:
        raise Refused(f"{csv.namespace} does not have exactly one OperatorGroup.", "Cure that first.")
    return reach


def offers_of(read: Reads, subscription: Subscription, *also_in: str) -> list[PackageManifest] | None:
    """Its package, in each catalog that has it. None if its own catalog's packages cannot be read."""
    home = subscription.catalog.namespace
    listed = {namespace: read.all_if_readable(PackageManifest, namespace) for namespace in (home, *also_in)}
    if not listed[home]:  # While the packages API starts, it answers with nothing.
        return None
    packages = {each.key: each for found in listed.values() for each in found or ()}
    return [each for each in packages.values() if each.package == subscription.package]


def subscribed_channel(subscription: Subscription, offer: PackageManifest) -> Channel | None:
    return next((each for each in offer.channels if each.name == (subscription.channel or offer.default_channel)), None)


def offered_channel(read: Reads, subscription: Subscription) -> Channel | None:
    """Its channel in its own catalog, if that can be read."""
    offer = next((each for each in offers_of(read, subscription) or () if each.catalog == subscription.catalog), None)
    return subscribed_channel(subscription, offer) if offer else None
