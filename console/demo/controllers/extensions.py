"""operator-controller and catalogd of OLM v1, with the Helm applier."""

from collections.abc import Iterable

from console.demo.cache import CachedObject
from console.demo.controller import Controller
from console.demo.documents import merged, owned_by
from console.model import kinds, names
from console.model.catalogs import ClusterCatalog
from console.model.errors import ApiError
from console.model.fields import Json
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.parsing import key_of
from console.olm.bundle import Bundle
from console.olm.catalog import VisibleCatalog
from console.olm.manifests import CrdManifest, CsvManifest
from console.olm.operator import ManagedOperator, RouteEnd
from console.olm.v1.catalogs import consulted
from console.olm.v1.crd_preflight import CrdChange, refused_changes
from console.olm.v1.render import render
from console.olm.v1.resolver import extension_route

_FINALIZER = "olm.operatorframework.io/cleanup-unpack-cache"
_APPLIED_KINDS = (
    kinds.CRD, kinds.DEPLOYMENT, kinds.SERVICE, kinds.SERVICE_ACCOUNT, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING,
    kinds.VALIDATING_WEBHOOKS,
)  # fmt: skip


class _Failure(Exception):
    """The message for the condition Progressing."""


class Catalogd(Controller):
    WRITER = names.CATALOGD
    WATCHES = (kinds.CLUSTER_CATALOG,)

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        return (entry.key.name,)

    def reconcile(self, name: str) -> None:
        catalog = self.cache.get(ClusterCatalog, "", name)
        if catalog and catalog.image in self.world.registry.catalogs:
            conditions = [
                self.condition(catalog, "Progressing", True, "Succeeded", "Successfully unpacked and stored content"),
                self.condition(catalog, "Serving", True, "Available", "Serving desired content from resolved source"),
            ]
            self.set_status(catalog, {"conditions": conditions})


class OperatorController(Controller):
    WRITER = names.OPERATOR_CONTROLLER
    WATCHES = (kinds.CLUSTER_EXTENSION,)
    DELAY = 1.0

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        return (entry.key.name,)

    def reconcile(self, name: str) -> None:
        entry = self.cache.entry(Key(kinds.CLUSTER_EXTENSION, "", name))
        if entry is None or not isinstance(extension := entry.record, ClusterExtension):
            return
        if extension.deleting:
            if _FINALIZER in extension.meta.finalizers:
                self.drop_finalizer(entry, _FINALIZER)
            return
        if _FINALIZER not in extension.meta.finalizers:
            self.patch(entry.key, {"metadata": {"finalizers": [*extension.meta.finalizers, _FINALIZER]}})
        installed, error = ManagedOperator.of_extension(extension).installed, ""
        try:
            bundle = self._resolve(extension)
            if installed is None or bundle.name != installed.name:
                self._install(extension, bundle)
            installed = bundle
        except _Failure as failure:
            error = str(failure)
        self._report(extension, installed, error)

    def _resolve(self, extension: ClusterExtension) -> Bundle:
        catalogs = {found.key: found for found in consulted(extension, self.cache.all(ClusterCatalog))}
        operator, registry = ManagedOperator.of_extension(extension), self.world.registry
        visible = [VisibleCatalog(key, catalog) for key, catalog in catalogs.items()]
        route = extension_route(operator, visible, lambda catalog: registry.read(catalogs[catalog.key]))
        if route.hops:
            return route.hops[0].bundle
        if operator.installed and route.end is not RouteEnd.FAILS:
            return operator.installed
        upgrading = f'error upgrading from currently installed version "{extension.installed_version}": '
        matching = f' matching version "{extension.version_range}"' if extension.version_range else ""
        raise _Failure(
            f'{upgrading if operator.installed else ""}no bundles found for package "{extension.package}"{matching}'
        )

    def _install(self, extension: ClusterExtension, bundle: Bundle) -> None:
        csv, *shipped = self.world.registry.bundle(bundle.image).manifests()
        manifest = CsvManifest.parse(csv)
        documents = render(manifest, shipped, extension.install_namespace)
        try:
            if "AllNamespaces" not in manifest.record.install_modes:
                raise _Failure("unsupported bundle: bundle does not support AllNamespaces install mode")
            if not extension.skips_crd_preflight:
                self._preflight(CrdManifest.parse(found) for found in documents if found["kind"] == kinds.CRD)
            self._apply(extension, documents)
        except (_Failure, ApiError) as error:
            if isinstance(error, ApiError) and error.status != 422:
                raise
            raise _Failure(
                f'error for resolved bundle "{bundle.name}" with version "{bundle.version}": {error}'
            ) from None

    def _preflight(self, crds: Iterable[CrdManifest]) -> None:
        for crd in crds:
            live = self.cache.entry(crd.key)
            if changes := refused_changes(CrdManifest.parse(live.document), crd) if live else []:
                raise _Failure(f'validating upgrade for CRD "{crd.name}": ' + "\n".join(map(_as_reported, changes)))

    def _apply(self, extension: ClusterExtension, documents: list[Json]) -> None:
        metadata = {"labels": extension.owner_labels, "ownerReferences": [owned_by(extension, controller=True)]}
        for document in documents:
            self.put(merged(document, {"metadata": metadata}))
        wanted = set(map(key_of, documents))
        for entry in (entry for kind in _APPLIED_KINDS for entry in self.cache.entries(kind)):
            is_kept = entry.metadata.get("annotations", {}).get("helm.sh/resource-policy") == "keep"
            if extension.owner_labels.items() <= entry.labels.items() and entry.key not in wanted and not is_kept:
                self.delete(entry.key)

    def _report(self, extension: ClusterExtension, installed: Bundle | None, error: str) -> None:
        outcome = ("Succeeded", "Installed bundle successfully") if installed else ("Failed", "No bundle installed")
        progress = ("Retrying", error) if error else ("Succeeded", "Desired state reached")
        conditions = (
            self.condition(extension, "Installed", installed is not None, *outcome),
            self.condition(extension, "Progressing", True, *progress),
        )
        status: Json = {
            "conditions": [found | {"observedGeneration": extension.meta.generation} for found in conditions]
        }
        if installed:
            status["install"] = {"bundle": {"name": installed.name, "version": installed.version}}
        self.set_status(extension, status)


def _as_reported(change: CrdChange) -> str:
    field = ".".join(("^", *change.path))
    if change.rule == "removed":
        return f"existingFieldRemoval: removed field : {change.version}.{field}"
    return f"{change.version}: {field}: {change.rule}: {change.detail}"
