"""The content of a live cluster's catalogs: from a CatalogSource's pod, and from catalogd."""

import re
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import msgspec

from console.kube.cluster import KubeCluster
from console.kube.grpc import MOST_BYTES, GrpcConnection
from console.kube.paths import segment
from console.kube.port_forward import PortForward
from console.kube.transport import OPEN_SECONDS
from console.model import kinds, names
from console.model.catalogs import CatalogSource, ClusterCatalog
from console.model.errors import CannotProceed
from console.model.fields import Fields
from console.model.kinds import Key
from console.olm.catalog import CatalogContent
from console.registry.cache import DigestCache
from console.sources.files.catalog_blobs import read_blobs
from console.sources.files.catalogs import served_catalog
from console.sources.files.limits import UnreadableFile
from console.sources.live.registry_api import read_registry

_REGISTRY_PORT = 50051
_RETRY_AFTER = 120.0  # Or each look at the cluster would wait for a port-forward that hangs.
_CACHED = "catalog-2.msgpack"  # Give it a new number when CatalogContent changes.
_SERVICE = r"(?P<name>[a-z0-9-]+)\.(?P<namespace>[a-z0-9-]+)(?:\.svc[a-z0-9.-]*)?"
_ADDRESS = re.compile(rf"{_SERVICE}:(?P<port>\d{{1,5}})")
_URL = re.compile(rf"(?P<scheme>https?)://{_SERVICE}(?::(?P<port>\d{{1,5}}))?/catalogs/(?P<catalog>[^/]+)/?")
_DIGEST = re.compile(r"sha256:[0-9a-f]{64}")


class LiveCatalogs:
    """Every request is a GET, so it works under --readonly."""

    def __init__(self, cluster: KubeCluster) -> None:
        self._cluster = cluster
        self._cache = DigestCache()
        self._last: dict[Key, tuple[object, CatalogContent]] = {}
        self._failed: dict[Key, tuple[float, CannotProceed]] = {}

    def read(self, catalog: CatalogSource | ClusterCatalog) -> CatalogContent:
        if isinstance(catalog, ClusterCatalog):
            image = catalog.resolved_image
            return self._remembered(catalog.key, image, image, partial(self._from_catalogd, catalog))
        pod, port = self._serving_pod(catalog)
        key = Key(kinds.POD, pod.at("metadata").text("namespace"), pod.at("metadata").text("name"))
        statuses = [*pod.at("status").each("initContainerStatuses"), *pod.at("status").each("containerStatuses")]
        # Another pod, or a restart of this one, may serve other content.
        edition = pod.at("metadata").text("uid"), [status.number("restartCount") for status in statuses]
        containers = (*pod.at("spec").each("initContainers"), *pod.at("spec").each("containers"))
        holders = {container.text("name") for container in containers if container.text("image") == catalog.image}
        image = next((status.text("imageID") for status in statuses if status.text("name") in holders), "")
        # One image may hold several catalogs, between which the pod's arguments choose.
        arguments = " ".join(word for container in containers for word in container.texts("args"))
        return self._remembered(
            catalog.key, edition, image and f"{image} {arguments}", partial(self._from_pod, catalog, key, port)
        )

    def _remembered(self, key: Key, edition: object, image: str, read: Callable[[], CatalogContent]) -> CatalogContent:
        last = self._last.get(key)
        if last and edition and last[0] == edition:
            return last[1]
        if (failed := self._failed.get(key)) and time.monotonic() < failed[0] + _RETRY_AFTER:
            raise failed[1]
        try:
            content = self._cached(f"{_CACHED} {key.kind} {image}", read) if _DIGEST.search(image) else read()
        except CannotProceed as error:
            self._failed[key] = time.monotonic(), error
            raise
        self._last[key] = edition, content
        return content

    def _cached(self, name: str, read: Callable[[], CatalogContent]) -> CatalogContent:
        if folder := self._cache.get(name):
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.msgpack.decode((folder / _CACHED).read_bytes(), type=CatalogContent)
        content = read()

        def store(folder: Path) -> None:
            (folder / _CACHED).write_bytes(msgspec.msgpack.encode(content))

        with suppress(OSError, CannotProceed):  # A full disk costs only time.
            self._cache.put(name, store)
        return content

    def _serving_pod(self, catalog: CatalogSource) -> tuple[Fields, int]:
        if catalog.state != "READY":
            raise CannotProceed(f"The catalog is {catalog.state or 'not connected'}, not READY.")
        namespace, selector, target = catalog.namespace, f"{names.CATALOG_POD}={catalog.name}", str(_REGISTRY_PORT)
        if catalog.source_type == "grpc" and not catalog.image:
            namespace, selector, target = self._behind_service(catalog.address)
        for pod in map(Fields, self._cluster.list(kinds.POD, namespace, selector)):
            conditions = {found.text("type"): found.text("status") for found in pod.at("status").each("conditions")}
            if conditions.get("Ready") == "True" and not pod.at("metadata").text("deletionTimestamp"):
                ports = (port for container in pod.at("spec").each("containers") for port in container.each("ports"))
                named = (port.number("containerPort") for port in ports if port.text("name") == target)
                return pod, int(target) if target.isdecimal() else next(named, _REGISTRY_PORT)
        raise CannotProceed("The catalog has no ready pod.")

    def _behind_service(self, address: str) -> tuple[str, str, str]:
        """The namespace and the selector of the pods, and their port."""
        if found := _ADDRESS.fullmatch(address):
            spec = Fields(self._cluster.get(Key(kinds.SERVICE, found["namespace"], found["name"]))).at("spec")
            selector = ",".join(f"{label}={value}" for label, value in spec.mapping("selector").items())
            for port in spec.each("ports") if selector else ():
                if port.text("port") == found["port"]:
                    return found["namespace"], selector, port.text("targetPort") or found["port"]
        raise CannotProceed(f"Its address, {address}, does not belong to a Service with pods in this cluster.")

    def _from_pod(self, catalog: CatalogSource, pod: Key, port: int) -> CatalogContent:
        with closing(PortForward(self._cluster.transport, pod, port)) as stream:
            return read_registry(GrpcConnection(stream, f"localhost:{port}"), str(catalog.key))

    def _from_catalogd(self, catalog: ClusterCatalog) -> CatalogContent:
        if not (url := _URL.fullmatch(catalog.url)):
            raise CannotProceed(
                "catalogd does not serve it." if not catalog.url else f"{catalog.url} is not a Service's URL."
            )
        service = f"{url['scheme']}:{url['name']}:{url['port'] or (443 if url['scheme'] == 'https' else 80)}"
        path = f"/api/v1/namespaces/{url['namespace']}/services/{service}/proxy/catalogs/{segment(url['catalog'])}"
        response = self._cluster.transport.open("GET", f"{path}/api/v1/all", accept="*/*", read_timeout=OPEN_SECONDS)
        try:
            with closing(response), tempfile.NamedTemporaryFile() as copy:
                for chunk in response.chunks():
                    if copy.write(chunk) and copy.tell() > MOST_BYTES:
                        raise UnreadableFile(f"it is larger than {MOST_BYTES >> 30} GiB")
                copy.flush()
                return served_catalog(str(catalog.key), read_blobs(lambda: Path(copy.name).open("rb")))
        except (UnreadableFile, OSError) as error:
            raise CannotProceed(f"Cannot read the response from catalogd: {error}.") from None
