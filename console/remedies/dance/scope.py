"""What a dance takes in: a Subscription, the children that it owns, and the CSVs of each."""

from typing import NamedTuple

from console.analysis.packages import is_of_package
from console.model import kinds, names
from console.model.commands import olmconsole
from console.model.csv import Csv
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.model.workloads import Deployment
from console.remedies.dance.pinning import pinned
from console.remedies.documents import with_metadata
from console.remedies.parts.lookups import existing
from console.remedies.reads import Reads
from console.remedies.recreators import recreators
from console.remedies.remedy import Refused


class NeverInstalled(Refused):
    pass


class Member(NamedTuple):
    subscription: Subscription
    csvs: tuple[Csv, ...]  # Two in an upgrade, none if the CSV is gone. The pinned one is last.
    pin: str  # The CSV to reinstall.
    child: bool
    managers: tuple[str, ...]  # Who would re-create the Subscription, besides its parent and OLM.
    dependency: bool  # OLM subscribes by itself to what an installed operator requires.

    @property
    def csv(self) -> Csv | None:
        return self.csvs[-1] if self.csvs else None

    @property
    def csv_key(self) -> Key:
        return Key(kinds.CSV, self.subscription.namespace, self.pin)

    @property
    def deployments(self) -> list[Key]:
        declared = self.csv.deployments if self.csv else ()
        return [Key(kinds.DEPLOYMENT, self.subscription.namespace, deployment.name) for deployment in declared]


def members_of(key: Key, read: Reads) -> list[Member]:
    """Each parent before its children."""
    family = [existing(read, Subscription, key)]
    neighbours = read.all(Subscription, key.namespace)
    for parent in family:
        family += [
            neighbour
            for neighbour in neighbours
            if neighbour.key not in {known.key for known in family}
            and any(owner.known and owner.key == parent.key for owner in neighbour.meta.owners)
        ]
    return [_member(member, neighbours, read, child=member is not family[0]) for member in family]


def _member(subscription: Subscription, neighbours: list[Subscription], read: Reads, *, child: bool) -> Member:
    present = read.all(Csv, subscription.namespace)
    csvs = [csv for csv in present if csv.key in subscription.csv_keys or is_of_package(csv, subscription.package)]
    for key in subscription.csv_keys:
        if (named := read.get(Csv, key)) and named.is_copy:
            raise Refused(
                f"{subscription.key} is bound to a copy: {named.name} is installed in {named.original_namespace}.",
                "Delete this Subscription, or dance the one there.",
            )
        if named is None and not read.live and read.all_if_readable(Csv, key.namespace) is None:
            existing(read, Csv, key)
    for other in neighbours:
        shared = other.package == subscription.package or any(csv.key in other.csv_keys for csv in csvs)
        if shared and other.key != subscription.key:
            raise Refused(
                f"Subscriptions {subscription.name} and {other.name} are both to {subscription.package}.",
                "Delete one first:",
                olmconsole("fix", "subscription-duplicate"),
            )
    pin = _running(csvs, read) or subscription.installed_csv or subscription.current_csv
    if not pin:
        raise NeverInstalled(
            f"{subscription.key} has never installed anything, so there is nothing to reinstall.",
            "See what stops it:",
            olmconsole("check", "-n", subscription.namespace),
        )
    document = read.document_of(subscription)
    if child:
        document = with_metadata(document, ownerReferences=None)
    annotations = Fields(pinned(document, pin)).at("metadata").mapping("annotations")
    managers = tuple(recreators(with_metadata(document, annotations=annotations)))
    dependency = any(_depends_on(csv, subscription, csvs, read) for csv in present if csv not in csvs)
    return Member(subscription, tuple(sorted(csvs, key=lambda csv: csv.name == pin)), pin, child, managers, dependency)


def _running(csvs: list[Csv], read: Reads) -> str:
    """In an upgrade, the newest that has taken a Deployment over: going back from that would be a downgrade."""
    newest_first = sorted(csvs, key=lambda csv: csv.sort_version, reverse=True)
    for csv in newest_first:
        keys = (Key(kinds.DEPLOYMENT, csv.namespace, deployment.name) for deployment in csv.deployments)
        deployments = filter(None, (read.get(Deployment, key) for key in keys))
        owned = any(owner.key == csv.key for deployment in deployments for owner in deployment.meta.owners)
        if owned or csv.phase in ("Installing", "Succeeded"):
            return csv.name
    return newest_first[-1].name if csvs else ""


def _depends_on(csv: Csv, subscription: Subscription, providers: list[Csv], read: Reads) -> bool:
    properties = Fields(read.document_of(csv)).at("metadata", "annotations").text(names.PROPERTIES)
    by_api = any(set(csv.required_crds) & set(provider.owned_crds) for provider in providers)
    return by_api or f'"packageName":"{subscription.package}"' in properties.replace(" ", "")
