"""The operators that a reinstall takes in: a Subscription, the children that it owns, and the CSVs of each."""

from collections.abc import Sequence
from typing import NamedTuple

from console.analysis.reinstall import csvs_of, dependents_of, family_of, running_csv
from console.engine.documents import with_metadata
from console.model import kinds
from console.model.csv import Csv
from console.model.fields import Json
from console.model.kinds import Key
from console.model.managers import managers_of, without_olm
from console.model.subscription import Subscription
from console.operations.lookups import existing
from console.session.fresh import FreshView


class Member(NamedTuple):
    subscription: Subscription
    document: Json
    csvs: tuple[Csv, ...]  # Two in an upgrade, none if the CSV is gone. The one that runs is last.
    pin: str  # The CSV to install.
    child: bool
    managers: tuple[str, ...]  # Who would re-create the Subscription, besides its parent and OLM.
    dependency: bool  # OLM subscribes by itself to what an installed operator requires.
    spec_changes: Json = {}  # noqa: RUF012  What is different about the Subscription afterwards.

    @property
    def csv(self) -> Csv | None:
        return self.csvs[-1] if self.csvs else None

    @property
    def csv_key(self) -> Key:
        return Key(kinds.CSV, self.subscription.namespace, self.pin)

    @property
    def changes_version(self) -> bool:
        return self.csv is not None and self.csv.name != self.pin

    @property
    def final(self) -> Json:
        return self.document | {"spec": self.document["spec"] | self.spec_changes}

    @property
    def deployments(self) -> list[Key]:
        declared = self.csv.deployments if self.csv else ()
        return [Key(kinds.DEPLOYMENT, self.subscription.namespace, deployment.name) for deployment in declared]


def members_of(key: Key, view: FreshView) -> list[Member]:
    """Return the operator and its children, each parent first, and each pinned to the version that it runs."""
    family = family_of(view, existing(view, Subscription, key))
    return [_member(subscription, view, child=subscription.key != key) for subscription in family]


def keys_of(members: Sequence[Member]) -> set[Key]:
    return {
        key
        for member in members
        for key in (member.subscription.key, member.csv_key, *(csv.key for csv in member.csvs), *member.deployments)
    }


def _member(subscription: Subscription, view: FreshView, *, child: bool) -> Member:
    for key in subscription.csv_keys:
        if view.find(key) is None and not view.absent(key):
            existing(view, Csv, key)
    document, pin = view.document_of(subscription), running_csv(view, subscription)
    csvs = sorted(csvs_of(view, subscription), key=lambda csv: csv.name == pin)
    managers = without_olm(managers_of(with_metadata(document, ownerReferences=None) if child else document))
    dependency = bool(dependents_of(view, subscription))
    return Member(subscription, document, tuple(csvs), pin, child, tuple(map(str, managers)), dependency)


def neighbours_of(members: Sequence[Member], view: FreshView) -> list[Subscription]:
    ours = keys_of(members)
    return [other for other in view.all(Subscription, members[0].subscription.namespace) if other.key not in ours]
