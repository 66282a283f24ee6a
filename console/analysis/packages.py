"""Which package a CSV is of. Its name proves nothing: etcdoperator.v0.9.4 is of the package etcd."""

from collections.abc import Collection

from console.model import names
from console.model.csv import Csv
from console.model.names import component_labels
from console.model.subscription import Subscription
from console.olm.v0.copies import component_label
from console.olm.v0.replacement import successor


def package_of(csv: Csv) -> str:
    """Empty if it does not say, or if its label was cut short."""
    suffix = f".{csv.namespace}"
    labels = (label for label in component_labels(csv.meta.labels) if label.endswith(suffix))
    return csv.package or next(labels, "").removeprefix(names.COMPONENT_PREFIX).removesuffix(suffix)


def package_labels(csv: Csv) -> list[str]:
    """The component labels that it has or should have, for looking it up by package."""
    return [component_label(csv.package, csv.namespace)] if csv.package else component_labels(csv.meta.labels)


def is_of_package(csv: Csv, package: str) -> bool:
    if csv.package:
        return csv.package == package
    return component_label(package, csv.namespace) in csv.meta.labels


def relink_obstacle(
    subscription: Subscription, csv: Csv, subscriptions: Collection[Subscription], csvs: Collection[Csv]
) -> str:
    """Why the Subscription's status must not be pointed at this CSV. Empty if it may be."""
    if subscription.csv_keys:
        return f"the Subscription already names {subscription.csv_keys[0].name}"
    if csv.is_copy:
        return f"{csv.name} is a copy"
    if not is_of_package(csv, subscription.package):
        return f"nothing on {csv.name} shows that it belongs to package {subscription.package}"
    if csv.deleting or csv.phase != "Succeeded":
        return f"{csv.name} is {'being deleted' if csv.deleting else csv.phase or 'new'}, not Succeeded"
    if newer := successor(csv, csvs):
        return f"{csv.name} is being replaced by {newer.name}"
    if claim := next((other for other in subscriptions if csv.key in other.csv_keys), None):
        return f"Subscription {claim.name} already refers to {csv.name}"
    return ""
