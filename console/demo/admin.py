"""What a person would do with kubectl, and to the world around the cluster, to set up a scenario."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from console.demo.bundle import IMAGES, DemoBundle, deployment_spec
from console.demo.controllers.catalogs import READY
from console.demo.documents import manifest
from console.demo.packages import CHILDREN
from console.demo.registry import CATALOGS, DEFAULT_CHANNEL, OLM_NAMESPACE, CatalogImage
from console.demo.variants import Variant
from console.demo.world import World
from console.model import kinds, names
from console.model.cluster import Cluster, Propagation
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of

T = TypeVar("T")

GLOBAL_NAMESPACE = "operators"
_OWN_NAMESPACE: Sequence[str] = ()
_POLL_SECONDS = 1.0


class ClusterAdmin:
    timeout = 90.0  # Of each wait, in seconds.

    def __init__(self, cluster: Cluster, world: World, disturb: Callable[[Key], None]) -> None:
        self.cluster = cluster
        self.world = world
        self.clock = world.clock
        self.registry = world.registry
        self._disturb = disturb

    def install_olm(self, catalogs: Sequence[CatalogImage] = CATALOGS) -> None:
        self.namespace(OLM_NAMESPACE)
        self.ensure(manifest(kinds.SERVICE_ACCOUNT, OLM_NAMESPACE, "olm"))
        for app in (names.OLM_OPERATOR, names.CATALOG_OPERATOR):
            spec = deployment_spec({"app": app}, "olm", [{"name": app, "image": f"{IMAGES}/olm/olm:v0.32.0"}])
            self.ensure(manifest(kinds.DEPLOYMENT, OLM_NAMESPACE, app, labels={"app": app}, spec=spec))
        self.ensure(manifest(kinds.OLM_CONFIG, "", "cluster", spec={}))
        self.namespace(GLOBAL_NAMESPACE)
        self.group(GLOBAL_NAMESPACE, None, "global-operators")
        self.publish(*catalogs)

    def publish(self, *catalogs: CatalogImage) -> None:
        """Push these images, point a CatalogSource at each, and wait until they answer."""
        keys = [Key(kinds.CATALOG_SOURCE, catalog.namespace, catalog.name) for catalog in catalogs]
        for key, catalog in zip(keys, catalogs, strict=True):
            self.registry.catalogs[catalog.image] = catalog
            spec = {"sourceType": "grpc", "image": catalog.image}
            self.cluster.patch(self.ensure(manifest(*key, spec=spec)), {"spec": spec})
        for key in keys:
            self.wait_for(key, "status.connectionState.lastObservedState", READY)

    def namespace(self, name: str, labels: dict[str, str] | None = None) -> Key:
        return self.ensure(manifest(kinds.NAMESPACE, "", name, labels=labels))

    def group(self, namespace: str, targets: Sequence[str] | None, name: str = "") -> Key:
        """With no targets, the group is global."""
        spec = {"targetNamespaces": list(targets)} if targets else {}
        return self.ensure(manifest(kinds.OPERATOR_GROUP, namespace, name or namespace, spec=spec))

    def prepare(self, namespace: str, targets: Sequence[str] | None = _OWN_NAMESPACE) -> None:
        """A namespace with one OperatorGroup, and the namespaces that it targets."""
        for name in (namespace, *(targets or ())):
            self.namespace(name)
        if not self.cluster.list(kinds.OPERATOR_GROUP, namespace):
            self.group(namespace, None if targets is None else targets or [namespace])

    def subscribe(self, package: str, namespace: str, *, called: str = "", **spec: Any) -> Key:
        catalog = self.registry.find(package)[0]
        usual = {
            "name": package,
            "channel": DEFAULT_CHANNEL,
            "source": catalog.name,
            "sourceNamespace": catalog.namespace,
            "installPlanApproval": "Automatic",
        }
        return key_of(
            self.cluster.create(manifest(kinds.SUBSCRIPTION, namespace, called or package, spec=usual | spec))
        )

    def install(
        self, package: str, namespace: str, *, targets: Sequence[str] | None = _OWN_NAMESPACE, **spec: Any
    ) -> Key:
        """Subscribe, approve if need be, and wait for the CSV, which is returned."""
        self.prepare(namespace, targets)
        subscription = self.subscribe(package, namespace, **spec)
        plan = Key(kinds.INSTALL_PLAN, namespace, self.wait_for(subscription, "status.installPlanRef.name"))
        self.cluster.patch(plan, {"spec": {"approved": True}})
        return self.installed(subscription)

    def installed(self, subscription: Key) -> Key:
        def succeeded() -> Key | None:
            csv = Key(kinds.CSV, subscription.namespace, self.read(subscription, "status.installedCSV"))
            return csv if csv.name and self.read(csv, "status.phase") == "Succeeded" else None

        csv = self.wait(succeeded, f"the CSV of {subscription} to succeed")
        self.pause(2)  # For its copies, and its permissions in the targets.
        return csv

    def switch(self, subscription: Key, channel: str) -> Key:
        """Change the channel, and return the CSV at its head."""
        package = self.cluster.patch(subscription, {"spec": {"channel": channel}})["spec"]["name"]
        bundles = self.bundles(package)
        head = next((bundle for bundle in bundles if channel.endswith(bundle.version)), bundles[-1])
        return Key(kinds.CSV, subscription.namespace, head.name)

    def upgrade(self, subscription: Key, channel: str = DEFAULT_CHANNEL) -> Key:
        head = self.switch(subscription, channel)
        self.wait_for(head, "status.phase", "Succeeded")
        self.wait_until_gone(head._replace(name=self.read(head, "spec.replaces")))
        return self.installed(subscription)

    def uninstall(self, subscription: Key, propagation: Propagation = "Background") -> None:
        csv = Key(kinds.CSV, subscription.namespace, self.read(subscription, "status.installedCSV"))
        self.delete(subscription, propagation)
        self.delete(csv, propagation)

    def install_family(self, namespace: str, *, keeps_uid: bool = True) -> Key:
        """A parent operator and its three children. Returns the parent's Subscription."""
        if keeps_uid:
            self.enable(Variant.KEEPS_OWNER_UID, namespace)
        self.install("odf-operator", namespace)
        for child in CHILDREN:
            csv = self.installed(Key(kinds.SUBSCRIPTION, namespace, child))
        self.wait(lambda: self.fields(csv).at("metadata").each("ownerReferences"), f"the parent to own {csv}")
        return Key(kinds.SUBSCRIPTION, namespace, "odf-operator")

    def runbook_dance(self, subscription: Key) -> None:
        """Delete the Subscription and its CSV, orphaning what they own, and subscribe again."""
        spec = self.fields(subscription).at("spec").raw
        self.uninstall(subscription, "Orphan")
        self.cluster.create(manifest(*subscription, spec=spec))

    def bundles(self, package: str) -> Sequence[DemoBundle]:
        return self.registry.find(package)[1]

    def custom_document(self, package: str, namespace: str, name: str) -> Json:
        bundle = self.bundles(package)[0]
        metadata = {"namespace": namespace, "name": name}
        return {"apiVersion": f"{bundle.group}/v1", "kind": bundle.kind, "metadata": metadata}

    def custom_resource(self, package: str, namespace: str, name: str) -> Json:
        return self.cluster.create(self.custom_document(package, namespace, name))

    def custom_resources(self, package: str) -> list[Json]:
        return self.cluster.list(self.bundles(package)[0].kind)

    def enable(self, variant: Variant, namespace: str) -> None:
        self.world.variants.add((variant, namespace))

    def pod(self, namespace: str, selector: str) -> Key:
        return key_of(self.wait(lambda: self.cluster.list(kinds.POD, namespace, selector), f"a pod with {selector}")[0])

    def break_pod(self, pod: Key) -> None:
        """It crashes from now on. The pod that replaces it does not."""
        self.world.broken_pods.add(self.read(pod, "metadata.uid"))
        self._disturb(pod)
        self.wait_for_condition(pod, "Ready", "False")

    def ensure(self, document: Json) -> Key:
        key = key_of(document)
        if self.cluster.get(key) is None:
            self.cluster.create(document)
        return key

    def delete(self, key: Key, propagation: Propagation = "Background") -> None:
        """Returns when that object is gone, though another may have taken its name."""
        uid = self.read(key, "metadata.uid")
        self.cluster.delete(key, uid=uid, propagation=propagation)
        self.wait(lambda: self.read(key, "metadata.uid") != uid, f"{key} to go")

    def fields(self, key: Key) -> Fields:
        return Fields(self.cluster.get(key))

    def read(self, key: Key, path: str) -> str:
        """The text at a dotted path. Empty if it, or the object, is absent."""
        *parents, name = path.split(".")
        return self.fields(key).at(*parents).text(name)

    def pause(self, seconds: float) -> None:
        self.clock.sleep(seconds * self.world.pace)

    def wait(self, found: Callable[[], T | None], what: str, seconds: float = 0) -> T:
        seconds = seconds or self.timeout
        deadline = self.clock.now() + seconds
        while not (result := found()):
            if self.clock.now() > deadline:
                raise TimeoutError(f"Waited {seconds:g} s for {what}.")
            self.pause(_POLL_SECONDS)
        return result

    def wait_for(self, key: Key, path: str, value: str = "") -> str:
        """Until the field has this value, or any."""
        return self.wait(
            lambda: text if (text := self.read(key, path)) == value or not value else "",
            f"{path} of {key} {value}",
        )

    def wait_for_condition(self, key: Key, type: str, status: str = "True") -> None:
        def holds() -> bool:
            conditions = self.fields(key).at("status").each("conditions")
            return any((condition.text("type"), condition.text("status")) == (type, status) for condition in conditions)

        self.wait(holds, f"{type}={status} on {key}")

    def wait_until_gone(self, key: Key) -> None:
        self.wait(lambda: self.cluster.get(key) is None, f"{key} to go")
