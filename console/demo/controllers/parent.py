"""A parent operator, which subscribes to other operators and owns their Subscriptions and CSVs."""

from collections.abc import Iterable

from console.demo.bundle import CHILD_PACKAGES, OWN_PACKAGE
from console.demo.cache import CachedObject
from console.demo.controller import Controller
from console.demo.documents import manifest
from console.demo.registry import DEFAULT_CHANNEL
from console.demo.variants import Variant
from console.model import kinds
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.subscription import Subscription
from console.model.workloads import Pod
from console.olm.v0.owner import owner_reference


class ParentOperator(Controller):
    """It runs in each ready pod whose environment names child packages."""

    WRITER = "odf-operator"
    WATCHES = (kinds.POD, kinds.SUBSCRIPTION)
    DELAY = 3.0

    def start(self) -> None:
        self._remembered: dict[str, Json] = {}  # By the pod's UID, so a new pod remembers nothing.

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        namespace = entry.key.namespace
        return (
            (namespace,) if any(CHILD_PACKAGES in _env(pod) for pod in self.cache.entries(kinds.POD, namespace)) else ()
        )

    def reconcile(self, namespace: str) -> None:
        for entry in self.cache.entries(kinds.POD, namespace):
            env, pod = _env(entry), entry.record
            if CHILD_PACKAGES not in env or not isinstance(pod, Pod) or not pod.ready or pod.deleting:
                continue
            by_package = {
                subscription.package: subscription for subscription in self.cache.all(Subscription, namespace)
            }
            own = by_package.get(env[OWN_PACKAGE])
            if own is None or (reference := owner_reference(own.key, self.cache.record)) is None:
                continue
            if self.world.faulty(Variant.KEEPS_OWNER_UID, namespace):
                reference = self._remembered.setdefault(pod.uid, reference)
            owners = [reference | {"controller": True, "blockOwnerDeletion": True}]
            for package in env[CHILD_PACKAGES].split(","):
                if child := by_package.get(package):
                    self._own(child, owners)
                else:
                    self._subscribe(pod, own, package, owners)

    def _own(self, child: Subscription, owners: list[Json]) -> None:
        for record in (self.cache.get(Csv, child.namespace, child.installed_csv), child):
            if record and not record.deleting:
                self.patch(record.key, {"metadata": {"ownerReferences": owners}})

    def _subscribe(self, pod: Pod, own: Subscription, package: str, owners: list[Json]) -> None:
        spec = {
            "name": package,
            "channel": DEFAULT_CHANNEL,
            "source": own.catalog.name,
            "sourceNamespace": own.catalog.namespace,
        }
        self.create(manifest(kinds.SUBSCRIPTION, own.namespace, package, owners=owners, spec=spec))
        details = f'{{"Subscription": "{package}", "ownerUID": "{owners[0]["uid"]}"}}'
        self.world.logs[pod.uid].append(f"{self.timestamp}  INFO  controllers.Subscription  created  {details}")


def _env(pod: CachedObject) -> dict[str, str]:
    containers = Fields(pod.document).at("spec").each("containers")
    return {
        variable.text("name"): variable.text("value") for container in containers for variable in container.each("env")
    }
