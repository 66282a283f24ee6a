"""catalog-operator: resolving a namespace's Subscriptions into one shared InstallPlan."""

from collections.abc import Iterable, Sequence

from console.demo.cache import CachedObject, InformerCache
from console.demo.controller import CatalogOperator
from console.demo.controllers import unpack
from console.demo.controllers.catalogs import READY
from console.demo.controllers.resolver import ResolvedBundle, Unsatisfiable, resolve
from console.demo.controllers.steps import bundle_lookup, plan_steps
from console.demo.documents import filled, manifest, owned_by, pointer
from console.demo.registry import OLM_NAMESPACE
from console.model import kinds
from console.model.catalogs import CatalogSource
from console.model.csv import Csv
from console.model.fields import Json
from console.model.operators import OperatorGroup
from console.model.subscription import InstallPlan, Subscription
from console.olm.v0.copies import component_label

_RESOLUTION_FAILED, _UNPACKING, _UNPACK_FAILED = "ResolutionFailed", "BundleUnpacking", "BundleUnpackFailed"
_PENDING = "UpgradePending"
_LATE_WRITE, _SYNC_SECONDS = "/late-write", 0.3
_LINK_FIELDS = ("installedCSV", "currentCSV", "installPlanRef")


def visible_catalogs(cache: InformerCache, namespace: str) -> list[CatalogSource]:
    return [catalog for catalog in cache.all(CatalogSource) if catalog.namespace in (namespace, OLM_NAMESPACE)]


class SubscriptionController(CatalogOperator):
    """What the two controllers of a Subscription's status share."""

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        if entry.key.kind in (kinds.CATALOG_SOURCE, kinds.JOB):
            return self.cache.namespaces_with(kinds.SUBSCRIPTION)
        return (entry.key.namespace,) if self.cache.entries(kinds.SUBSCRIPTION, entry.key.namespace) else ()

    def subscriptions(self, namespace: str) -> list[Subscription]:
        """One whose owners are all gone is left out: the garbage collector always gets to it first."""
        return [
            subscription
            for subscription in self.cache.all(Subscription, namespace)
            if not subscription.meta.owners
            or any(
                not owner.known or ((live := self.cache.record(owner.key)) and live.uid == owner.uid)
                for owner in subscription.meta.owners
            )
        ]

    def report(self, subscription: Subscription, fields: Json, *conditions: Json, clear: Sequence[str] = ()) -> None:
        """Set fields and conditions of the status, and remove the conditions of the types in `clear`."""
        before = self.status_of(subscription)
        kept = (condition for condition in before.get("conditions", ()) if condition["type"] not in clear)
        by_type = {condition["type"]: condition for condition in (*kept, *conditions)}
        status = before | fields | {"conditions": [by_type[type] for type in sorted(by_type)]}
        if status != {"conditions": []} | before:
            self.set_status(subscription, status | {"lastUpdated": self.timestamp})


class SubscriptionResolver(SubscriptionController):
    WATCHES = (kinds.SUBSCRIPTION, kinds.CSV, kinds.OPERATOR_GROUP, kinds.CATALOG_SOURCE, kinds.JOB)
    DELAY = 0.5

    def start(self) -> None:
        self._read_by_sync: dict[str, dict[kinds.Key, Json]] = {}

    def reconcile(self, work: str) -> None:
        if work.endswith(_LATE_WRITE):
            self._write_late(self._read_by_sync.pop(work, {}))
        else:
            self._sync(work)

    def _write_late(self, statuses: dict[kinds.Key, Json]) -> None:
        """A sync that fails ends by writing the statuses that it began with, to whatever has the name by then."""
        for key, status in statuses.items():
            if subscription := self.cache.record(key):
                present = self.status_of(subscription)
                if any(present.get(name) != status.get(name) for name in _LINK_FIELDS):
                    self.set_status(subscription, status)

    def _sync(self, namespace: str) -> None:
        subscriptions, groups = self.subscriptions(namespace), self.cache.all(OperatorGroup, namespace)
        if subscriptions and len(groups) != 1:
            self.log(f'sync "{namespace}" failed: found {len(groups)} operatorGroups, expected 1', "error")
            return
        moved = [self._follow_csv(subscription) for subscription in subscriptions]
        if any(moved) or all(subscription.plan and subscription.state == _PENDING for subscription in subscriptions):
            return
        catalogs = {catalog.key: catalog for catalog in visible_catalogs(self.cache, namespace)}
        if dead := next((catalog for catalog in catalogs.values() if catalog.state != READY), None):
            self._fail(subscriptions, "ErrorPreventedResolution", _unreachable(dead))
            return
        csvs = [csv for csv in self.cache.all(Csv, namespace) if not csv.is_copy]
        try:
            choices = resolve(subscriptions, csvs, catalogs, self.world.registry)
        except Unsatisfiable as error:
            self._fail(subscriptions, "ConstraintsNotSatisfiable", str(error))
            return
        if waiting := self._unpack(choices, catalogs, groups[0]):
            for subscription in subscriptions:
                unpacking = self.condition(subscription, waiting[0], True, *waiting[1:])
                self.report(subscription, {}, unpacking, clear=[_UNPACKING])
            return
        changed = {
            subscriber.key: bundle.name for subscriber, bundle, _ in choices if subscriber.current_csv != bundle.name
        }
        planned = self._plan(subscriptions, choices) if changed else {}
        # OLM leaves BundleUnpacking standing until a sync finds nothing to install.
        cleared = [_RESOLUTION_FAILED, _UNPACK_FAILED, *([] if changed else [_UNPACKING])]
        for subscription in subscriptions:
            fields = planned | {"currentCSV": changed[subscription.key]} if subscription.key in changed else {}
            self.report(subscription, fields, clear=cleared)

    def _follow_csv(self, subscription: Subscription) -> bool:
        """`installedCSV` says that the CSV exists, whatever its phase."""
        current = subscription.current_csv
        exists = self.cache.get(Csv, subscription.namespace, current)
        fields = {"state": "AtLatestKnown", "installedCSV": current} if exists else {"state": _PENDING}
        if not current or fields["state"] == subscription.state:
            return False
        self.report(subscription, fields)
        return True

    def _fail(self, subscriptions: list[Subscription], reason: str, message: str) -> None:
        self.log(f"resolution failed: {message}", "warning", namespace=subscriptions[0].namespace)
        for subscription in subscriptions:
            self.report(subscription, {}, self.condition(subscription, _RESOLUTION_FAILED, True, reason, message))
        work = subscriptions[0].namespace + _LATE_WRITE
        self._read_by_sync[work] = {subscription.key: self.status_of(subscription) for subscription in subscriptions}
        self.schedule(work, self.now + _SYNC_SECONDS * self.world.pace)

    def _unpack(
        self, choices: list[ResolvedBundle], catalogs: dict[kinds.Key, CatalogSource], group: OperatorGroup
    ) -> tuple[str, ...]:
        """The type, reason and message of the condition to report, or nothing when all is unpacked."""
        jobs = [
            unpack.unpack_job(self, catalogs[choice.subscription.catalog], choice.bundle, group)
            for choice in choices
            if self._is_packed(choice)
        ]
        for job in jobs:
            if failed := job.raised("Failed"):
                message = f"bundle unpacking failed. Reason: {failed.reason}, and Message: {failed.message}"
                self.log(message, "warning", namespace=group.namespace)
                return _UNPACK_FAILED, _UNPACK_FAILED, message
        return () if all(job.raised("Complete") for job in jobs) else (_UNPACKING, "UnpackingInProgress")

    def _is_packed(self, choice: ResolvedBundle) -> bool:
        catalog = self.cache.record(choice.subscription.catalog)
        return isinstance(catalog, CatalogSource) and not self.world.registry.catalogs[catalog.image].inline

    def _plan(self, subscriptions: list[Subscription], choices: list[ResolvedBundle]) -> Json:
        """Make the plan, and return the status that points at it."""
        namespace = subscriptions[0].namespace
        # Of two Subscriptions that ask for one bundle, the one that has a CSV tells what it replaces.
        replacing = {choice.bundle.name: choice for choice in choices if choice.replaces}
        distinct = ({choice.bundle.name: choice for choice in choices} | replacing).values()
        steps = [step for choice in distinct for step in plan_steps(choice, packed=self._is_packed(choice))]
        lookups = [bundle_lookup(choice) for choice in distinct if self._is_packed(choice)]
        csv_names = list(dict.fromkeys(step["resolving"] for step in steps))
        plans = self.cache.all(InstallPlan, namespace)
        generation = 1 + max(
            *(earlier.generation for earlier in plans),
            *(self.status_of(subscription).get("installPlanGeneration", 0) for subscription in subscriptions),
            0,
        )
        manual = any(subscription.manual for subscription in subscriptions)
        spec = {
            "clusterServiceVersionNames": csv_names,
            "approval": "Manual" if manual else "Automatic",
            "approved": not manual,
            "generation": generation,
        }
        labels = {component_label(choice.bundle.package, namespace): "" for choice in choices}
        owners = map(owned_by, subscriptions)
        plan = self.create(manifest(kinds.INSTALL_PLAN, namespace, "install-", labels=labels, owners=owners, spec=spec))
        status = {"phase": "RequiresApproval" if manual else "Installing", "plan": steps, "bundleLookups": lookups}
        self.patch(plan.key, {"status": filled(status)}, status=True)
        self.log(f"created installplan for {', '.join(csv_names)}", ip=plan.key.name, namespace=namespace)
        uid = plan.metadata["uid"]
        return {
            "state": _PENDING,
            "installPlanGeneration": generation,
            "installPlanRef": pointer(plan.key, uid=uid),
            "installplan": pointer(plan.key, uuid=uid, namespace=""),
        }


def _unreachable(catalog: CatalogSource) -> str:
    refused = f"transport: Error while dialing: dial tcp {catalog.address}: connect: connection refused"
    return (
        f"error using catalogsource {catalog.key.path}: failed to list bundles: "
        f'rpc error: code = Unavailable desc = connection error: desc = "{refused}"'
    )
