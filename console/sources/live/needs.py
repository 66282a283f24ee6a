"""What else must be read, given the OLM objects seen so far."""

from collections.abc import Hashable
from typing import NamedTuple, TypeVar

from console.model import kinds, names
from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.csv import Csv
from console.model.events import Change
from console.model.kinds import KINDS, Key
from console.model.operators import ClusterExtension, OperatorGroup
from console.model.platform import Namespace
from console.model.rbac import Role
from console.model.record import Record
from console.model.serving import ApiService, ValidatingWebhooks
from console.model.subscription import Subscription
from console.model.workloads import Deployment

_RELEVANT = (
    Subscription,
    Csv,
    CatalogSource,
    OperatorGroup,
    Namespace,
    ApiService,
    ValidatingWebhooks,
    ClusterExtension,
    ClusterCatalog,
)
_PACKAGES_API = Key(kinds.API_SERVICE, "", f"v1.{KINDS[kinds.PACKAGE_MANIFEST].group}")

_R = TypeVar("_R", bound=Record)


class PackageQuery(NamedTuple):
    namespace: str  # The catalog's.
    package: str  # Empty for all that the catalogs there offer.


class PackageNeed(NamedTuple):
    subscriber: str  # The Subscription's namespace, where its owner may read what they cannot elsewhere.
    fingerprint: Hashable  # When this changes, the answer may have.


class Needs:
    """`note` is called from the reflectors' threads, and the rest from the one that plans."""

    def __init__(self, namespace: str | None) -> None:
        self._namespace = namespace
        self._records: dict[str, dict[Key, Record]] = {}

    def note(self, change: Change) -> bool:
        """Whether this may change what is needed."""
        return isinstance(change.record, _RELEVANT) and self.note_found(change)

    def note_found(self, change: Change) -> bool:
        """Also for OLM's own Deployments and a dance's Roles, which are the only ones to be given here."""
        record = change.record
        records = self._records.setdefault(record.key.kind, {})
        if change.type == "DELETED" or (isinstance(record, Csv) and record.is_copy):
            return records.pop(record.key, None) is not None
        records[record.key] = record
        return True

    def namespaces(self) -> set[str]:
        """Where an operator, a catalog or OLM runs. The last two can be the cause of a fault anywhere."""
        hooks = self._all(ValidatingWebhooks) + self._all(ValidatingWebhooks, kinds.MUTATING_WEBHOOKS)
        services = [hook.service for config in hooks if config.labelled_csv for hook in config.webhooks]
        services += (api.service for api in self._all(ApiService) if api.labelled_csv)
        places = [
            *self._reported(Subscription),
            *self._reported(Csv),
            *self._all(CatalogSource),
            *self._all(Deployment),
            *self._reported(Role),
        ]
        served = {service.namespace for service in services if service}
        if self._namespace:
            served = {self._namespace}
        return ({record.namespace for record in places} | served | self._olm_v1_namespaces()) - {""}

    def _olm_v1_namespaces(self) -> set[str]:
        """Return where the extensions run and, if OLM v1 is in use, where its controllers do."""
        extensions = self._all(ClusterExtension)
        installed = {
            found.install_namespace for found in extensions if self._namespace in (None, found.install_namespace)
        }
        in_use = bool(extensions) or bool(self._all(ClusterCatalog))
        return installed | {name for name in names.OLM_V1_NAMESPACES if in_use and self.exists(name)}

    def targets(self) -> set[str]:
        """Where the operators of groups that are not global need permissions."""
        installed = {csv.namespace for csv in self._all(Csv)}
        found: set[str] = set()
        for group in self._all(OperatorGroup):
            named = {*group.target_namespaces, *group.resolved}
            if group.namespace in installed and self._namespace in (None, group.namespace):
                found |= named
                if not group.target_namespaces and not group.selector.empty:
                    found |= {ns.name for ns in self._all(Namespace) if group.selector.matches(ns.meta.labels)}
        return found - {""}

    def catalog_namespaces(self) -> set[str]:
        return {subscription.catalog.namespace for subscription in self._all(Subscription)}

    def exists(self, namespace: str) -> bool:
        """True where namespaces cannot be read."""
        known = self._records.get(kinds.NAMESPACE)
        return not known or Key(kinds.NAMESPACE, "", namespace) in known

    def conversion_crds(self) -> set[str]:
        return {crd for csv in self._reported(Csv) for hook in csv.webhooks for crd in hook.conversion_crds}

    def extensions(self) -> set[str]:
        return {
            found.name for found in self._all(ClusterExtension) if self._namespace in (None, found.install_namespace)
        }

    def packages(self) -> dict[PackageQuery, PackageNeed]:
        api = next((api for api in self._all(ApiService) if api.key == _PACKAGES_API), None)
        catalogs = {
            catalog.key: (catalog.uid, catalog.image, catalog.state, catalog.last_connect)
            for catalog in self._all(CatalogSource)
        }
        subscriptions = self._reported(Subscription)
        # Old OLM writes no condition when it cannot resolve.
        unresolved = {
            subscription.catalog.namespace
            for subscription in subscriptions
            if subscription.raised("ResolutionFailed") or not subscription.csv_keys
        }
        needs = {}
        for subscription in subscriptions:
            where = subscription.catalog.namespace
            fingerprint = (
                api and (api.uid, bool(api.raised("Available"))),
                frozenset(item for item in catalogs.items() if item[0].namespace == where),
            )
            if where in unresolved or subscription.package:
                query = PackageQuery(where, "" if where in unresolved else subscription.package)
                needs[query] = PackageNeed(subscription.namespace, fingerprint)
        return needs

    def _reported(self, type: type[_R]) -> list[_R]:
        return [record for record in self._all(type) if self._namespace in (None, record.namespace)]

    def _all(self, type: type[_R], kind: str = "") -> list[_R]:
        records = list(self._records.get(kind or type.KIND, {}).values())
        return [record for record in records if isinstance(record, type)]
