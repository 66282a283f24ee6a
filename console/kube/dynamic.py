"""The `DynamicClient` protocol, on a real API server."""

from collections.abc import Iterator

from console.kube.errors import unless_not_found
from console.kube.paths import segment
from console.kube.transport import Transport
from console.model.dynamic import ApiResource
from console.model.fields import Fields, Json

_PAGE = "250"


class KubeDynamicClient:
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def server_version(self) -> str:
        return Fields(self._transport.request("GET", "/version")).text("gitVersion")

    def resource(self, api_version: str, kind: str) -> ApiResource | None:
        for served in Fields(self._find(_api_path(api_version))).each("resources"):
            if served.text("kind") == kind and "/" not in served.text("name"):
                return ApiResource(api_version, kind, served.text("name"), served.flag("namespaced"))
        return None

    def get(self, resource: ApiResource, namespace: str, name: str) -> Json | None:
        return self._find(f"{_collection(resource, namespace)}/{segment(name)}")

    def list(self, resource: ApiResource, namespace: str = "") -> Iterator[Json]:
        query = {"limit": _PAGE}
        while True:
            page = Fields(self._transport.request("GET", _collection(resource, namespace), query))
            yield from (item.raw for item in page.each("items"))
            if not (token := page.at("metadata").text("continue")):
                return
            query["continue"] = token

    def dry_run(self, resource: ApiResource, document: Json) -> None:
        metadata = Fields(document).at("metadata")
        method, path = "POST", _collection(resource, metadata.text("namespace"))
        if metadata.text("resourceVersion"):
            method, path = "PUT", f"{path}/{segment(metadata.text('name'))}"
        self._transport.request(method, path, {"dryRun": "All"}, document)

    def _find(self, path: str) -> Json | None:
        return unless_not_found(lambda: self._transport.request("GET", path))


def _api_path(api_version: str) -> str:
    group, _, version = api_version.rpartition("/")
    return f"/apis/{segment(group)}/{segment(version)}" if group else f"/api/{segment(version)}"


def _collection(resource: ApiResource, namespace: str) -> str:
    scope = f"/namespaces/{segment(namespace)}" if resource.namespaced and namespace else ""
    return f"{_api_path(resource.api_version)}{scope}/{segment(resource.plural)}"
