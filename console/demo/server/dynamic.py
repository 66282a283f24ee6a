"""The `DynamicClient` protocol over the in-memory cluster."""

from collections.abc import Iterator

from console.demo.server.client import MemoryCluster
from console.model import kinds
from console.model.dynamic import ApiResource
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of

KUBERNETES_VERSION = "v1.31.6"


class MemoryDynamicClient:
    def __init__(self, cluster: MemoryCluster) -> None:
        self._cluster = cluster

    def server_version(self) -> str:
        return KUBERNETES_VERSION

    def resource(self, api_version: str, kind: str) -> ApiResource | None:
        if kind in KINDS and KINDS[kind].api_version == api_version:
            return ApiResource.of(kind)
        for spec in (Fields(crd).at("spec") for crd in self._cluster.list(kinds.CRD)):
            served = (version.text("name") for version in spec.each("versions") if version.flag("served"))
            if spec.at("names").text("kind") == kind and api_version in (f"{spec.text('group')}/{v}" for v in served):
                return ApiResource(api_version, kind, spec.at("names").text("plural"), spec.text("scope") != "Cluster")
        return None

    def get(self, resource: ApiResource, namespace: str, name: str) -> Json | None:
        return self._cluster.get(Key(resource.kind, namespace if resource.namespaced else "", name))

    def list(self, resource: ApiResource, namespace: str = "") -> Iterator[Json]:
        return iter(self._cluster.list(resource.kind, namespace if resource.namespaced else None))

    def dry_run(self, resource: ApiResource, document: Json) -> None:
        if Fields(document).at("metadata").text("resourceVersion"):
            self._cluster.patch(key_of(document), document, dry_run=True)
        else:
            self._cluster.create(document, dry_run=True)
