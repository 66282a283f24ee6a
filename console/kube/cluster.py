"""The `Cluster` protocol, on a real API server."""

from console.kube.errors import unless_not_found
from console.kube.paths import Versions, collection_path, kind_named, segment
from console.kube.reader import Query, Reader
from console.kube.target import Target
from console.kube.transport import ACCESS_REVIEW, OWN_ACCESS_REVIEW, Transport
from console.model import kinds
from console.model.cluster import Access, Propagation
from console.model.errors import ApiError
from console.model.events import SourceInfo, Timing
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of

FIELD_MANAGER = "olmconsole"


class KubeCluster:
    def __init__(self, target: Target, transport: Transport, flags: tuple[str, ...] = ()) -> None:
        self.name = target.name
        self.user = target.user_name
        self.namespace = target.namespace  # The context's.
        self.server = transport.server
        self.info = SourceInfo("cluster", self.name, Timing.LIVE, self.user, self.server, flags)
        self.clock = transport.clock
        self.transport = transport
        self._versions = Versions()
        self.reader = Reader(transport, self._versions)

    @property
    def readonly(self) -> bool:
        return self.transport.readonly

    def get(self, key: Key) -> Json | None:
        return unless_not_found(lambda: self._request("GET", key))

    def list(self, kind: str, namespace: str | None = None, selector: str = "") -> list[Json]:
        return self.reader.list(Query(kind, namespace or None, selector), lambda document: document).items

    def create(self, document: Json, *, dry_run: bool = False) -> Json:
        key = key_of(document)
        kind = kind_named(key.kind)
        named = Fields(document).text("apiVersion")
        if not kinds.known_kind(named, key.kind):
            raise ApiError(404, "NotFound", f"olmconsole does not support the kind {key.kind} of {named}.")
        api_version = named or kind.api_version
        path = collection_path(kind, api_version, key.namespace)
        return self.transport.request("POST", path, _writing(dry_run), document | {"apiVersion": api_version})

    def patch(self, key: Key, patch: Json, *, status: bool = False, dry_run: bool = False) -> Json:
        return self._request("PATCH", key, "/status" if status else "", _writing(dry_run), patch)

    def delete(
        self,
        key: Key,
        *,
        uid: str,
        resource_version: str = "",
        propagation: Propagation = "Background",
        dry_run: bool = False,
    ) -> None:
        preconditions = {"uid": uid} | ({"resourceVersion": resource_version} if resource_version else {})
        # With a body, the server ignores the query: a dry run must be asked for in here.
        options = {"preconditions": preconditions} | ({"propagationPolicy": propagation} if propagation else {})
        self._request("DELETE", key, body=options | ({"dryRun": ["All"]} if dry_run else {}))

    def allowed(self, access: Access, service_account: Key | None = None) -> bool:
        spec: Json = {"resourceAttributes": access._asdict()}
        if service_account:
            everyone, namespace = "system:serviceaccounts", service_account.namespace
            spec["user"] = f"system:serviceaccount:{namespace}:{service_account.name}"
            spec["groups"] = [everyone, f"{everyone}:{namespace}", "system:authenticated"]
        path = ACCESS_REVIEW if service_account else OWN_ACCESS_REVIEW
        return Fields(self.transport.request("POST", path, body={"spec": spec})).at("status").flag("allowed")

    def close(self) -> None:
        self.transport.close()

    def _request(
        self,
        method: str,
        key: Key,
        subresource: str = "",
        query: dict[str, str] | None = None,
        body: Json | None = None,
    ) -> Json:
        kind = kind_named(key.kind)

        def request(api_version: str) -> Json:
            path = f"{collection_path(kind, api_version, key.namespace)}/{segment(key.name)}{subresource}"
            return self.transport.request(method, path, query, body)

        return self._versions.call(kind, request)


def _writing(dry_run: bool) -> dict[str, str]:
    return {"fieldManager": FIELD_MANAGER} | ({"dryRun": "All"} if dry_run else {})
