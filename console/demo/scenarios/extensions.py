"""Operators that OLM v1 installs from a ClusterCatalog."""

from dataclasses import replace

from console.demo.admin import ClusterAdmin
from console.demo.bundle import DemoBundle
from console.demo.documents import filled, manifest
from console.demo.registry import CatalogImage
from console.demo.scenarios.controller_bugs import FaultSteps
from console.model import kinds
from console.model.fields import Json
from console.model.kinds import Key


def with_fields(bundle: DemoBundle, version: str, *fields: str) -> DemoBundle:
    """Return another version, whose custom resource has these fields in its spec."""
    spec = {"type": "object", "properties": {field: {"type": "string"} for field in fields}}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    return replace(bundle, version=version, crd_patch={"spec": {"versions": versions}})


_KEDA = DemoBundle("keda", "", "KEDA", "ScaledObject.keda.example")
_DNS = DemoBundle("external-dns", "0.13.0", "External DNS", "DnsRecord.dns.example")
_RELOADER = DemoBundle("reloader", "1.0.0", "Reloader", "Trigger.reloader.example")
CATALOG = CatalogImage(
    "extensions",
    (
        (
            with_fields(_KEDA, "2.13.0", "target", "cooldown"),
            with_fields(_KEDA, "2.14.0", "target", "cooldown", "fallback"),
            with_fields(_KEDA, "2.15.0", "target", "cooldown", "fallback"),
            with_fields(_KEDA, "2.16.0", "target", "fallback"),
        ),
        tuple(replace(_DNS, version=version) for version in ("0.13.0", "0.14.0", "0.15.0", "0.16.0")),
        (_RELOADER, replace(_RELOADER, version="1.1.0", crashes=True)),
    ),
    inline=False,
)


def install_olm_v1(admin: ClusterAdmin, catalog: CatalogImage = CATALOG) -> None:
    admin.registry.catalogs[catalog.image] = catalog
    source = {"type": "Image", "image": {"ref": catalog.image}}
    key = admin.ensure(manifest(kinds.CLUSTER_CATALOG, "", catalog.name, spec={"source": source}))
    admin.wait_for_condition(key, "Serving")


def extension_manifest(package: str, version: str, namespace: str = "") -> Json:
    source = {"sourceType": "Catalog", "catalog": filled({"packageName": package, "version": version})}
    return manifest(kinds.CLUSTER_EXTENSION, "", package, spec={"namespace": namespace or package, "source": source})


def install_extension(admin: ClusterAdmin, package: str, version: str) -> Key:
    """Create a ClusterExtension that is pinned to this version, and wait until its operator runs."""
    admin.namespace(package)
    key = admin.ensure(extension_manifest(package, version))
    admin.wait_for(key, "status.install.bundle.version", version)
    admin.wait_for(Key(kinds.DEPLOYMENT, package, package), "status.availableReplicas", "1")
    return key


def pin(admin: ClusterAdmin, extension: Key, version: str) -> None:
    admin.cluster.patch(extension, {"spec": {"source": {"catalog": {"version": version}}}})


def healthy(admin: ClusterAdmin) -> FaultSteps:
    """Three upgrades are available. The CRD preflight would refuse the last, which affects no resource."""
    install_olm_v1(admin)
    install_extension(admin, "keda", "2.13.0")
    admin.cluster.create(admin.custom_document("keda", "keda", "checkout") | {"spec": {"target": "checkout"}})
    yield


def pinned_too_far_ahead(admin: ClusterAdmin) -> FaultSteps:
    install_olm_v1(admin)
    extension = install_extension(admin, "external-dns", "0.13.0")
    yield
    pin(admin, extension, "0.16.0")


def upgrade_crashes(admin: ClusterAdmin) -> FaultSteps:
    install_olm_v1(admin)
    extension = install_extension(admin, "reloader", "1.0.0")
    yield
    pin(admin, extension, "1.1.0")
