"""catalog-operator: a pod for each CatalogSource, the state of its connection, and its packages."""

from console.demo.controller import CatalogOperator, Controller
from console.demo.documents import manifest, owned_by
from console.demo.registry import DEFAULT_CHANNEL, Channels
from console.model import kinds, names
from console.model.catalogs import CatalogSource
from console.model.fields import Json
from console.model.workloads import Pod

READY, FAILING = "READY", "TRANSIENT_FAILURE"
_PORT = 50051


class Catalogs(CatalogOperator):
    WATCHES = (kinds.CATALOG_SOURCE, kinds.POD)

    def reconcile(self, namespace: str) -> None:
        for catalog in self.cache.all(CatalogSource, namespace):
            if not catalog.image or catalog.deleting:
                continue
            serving = any(pod.ready for pod in self._pods(catalog))
            state = READY if serving else FAILING if catalog.state in (READY, FAILING) else "CONNECTING"
            if state != catalog.state:
                self.log(f"state.Key.Namespace={namespace} state.Key.Name={catalog.name} state.State={state}")
                connection = {
                    "address": f"{catalog.name}.{namespace}.svc:{_PORT}",
                    "lastConnect": self.timestamp,
                    "lastObservedState": state,
                }
                self.set_status(catalog, {"connectionState": connection})

    def _pods(self, catalog: CatalogSource) -> list[Pod]:
        pods = []
        for pod in self.cache.owned(Pod, catalog):
            if pod.containers[0].image == catalog.image:
                pods.append(pod)
            else:
                self.delete(pod.key)
        if not pods:
            owners = [owned_by(catalog, controller=True)]
            self.ensure(manifest(kinds.SERVICE_ACCOUNT, catalog.namespace, catalog.name, owners=owners))
            labels = {names.CATALOG_POD: catalog.name, names.MANAGED: "true"}
            server = {"name": "registry-server", "image": catalog.image}
            spec = {"serviceAccountName": catalog.name, "containers": [server]}
            self.create(
                manifest(kinds.POD, catalog.namespace, f"{catalog.name}-", labels=labels, owners=owners, spec=spec)
            )
        return pods


class PackageServer(Controller):
    """A PackageManifest for each package of each catalog that answers."""

    WRITER = "package-server"
    WATCHES = (kinds.CATALOG_SOURCE,)

    def reconcile(self, namespace: str) -> None:
        wanted = {
            package: _package_manifest(catalog, package, channels)
            for catalog in self.cache.all(CatalogSource, namespace)
            if catalog.state == READY
            for package, channels in self.world.registry.offers(catalog.image).items()
        }
        for entry in self.cache.entries(kinds.PACKAGE_MANIFEST, namespace):
            if entry.key.name in wanted and wanted[entry.key.name]["status"] == entry.document.get("status"):
                del wanted[entry.key.name]
            else:
                self.delete(entry.key)
        for document in wanted.values():
            self.create(document)


def _package_manifest(catalog: CatalogSource, package: str, channels: Channels) -> Json:
    status = {
        "packageName": package,
        "catalogSource": catalog.name,
        "catalogSourceNamespace": catalog.namespace,
        "defaultChannel": DEFAULT_CHANNEL,
        "channels": [
            {
                "name": name,
                "currentCSV": bundles[-1].name,
                "currentCSVDesc": {"version": bundles[-1].version, "installModes": bundles[-1].install_modes},
                "entries": [{"name": bundle.name, "version": bundle.version} for bundle in reversed(bundles)],
            }
            for name, bundles in channels.items()
        ],
    }
    labels = {"catalog": catalog.name, "catalog-namespace": catalog.namespace}
    return manifest(kinds.PACKAGE_MANIFEST, catalog.namespace, package, labels=labels, status=status)
