"""The `DynamicClient` protocol, on the cluster as earlier hops will leave it."""

from collections.abc import Iterator, Mapping

from console.model import kinds
from console.model.dynamic import ApiResource, DynamicClient
from console.model.errors import ApiError, CannotProceed
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.olm.manifests import CrdManifest
from console.preview.schema.serving import as_served


class ProjectedClient:
    def __init__(self, present: DynamicClient, assumed: Mapping[Key, Json | None]) -> None:
        self._present = present
        self._assumed = assumed
        crds = (CrdManifest.parse(found) for key, found in assumed.items() if found and key.kind == kinds.CRD)
        self._crds = {(crd.group, crd.kind): crd for crd in crds}

    def server_version(self) -> str:
        return self._present.server_version()

    def resource(self, api_version: str, kind: str) -> ApiResource | None:
        group, _, version = api_version.rpartition("/")
        if crd := self._crds.get((group, kind)):
            return crd.resource(version) if version in crd.served else None
        return self._present.resource(api_version, kind)

    def get(self, resource: ApiResource, namespace: str, name: str) -> Json | None:
        key = _key(resource, namespace, name)
        return self._assumed[key] if key in self._assumed else self._present.get(resource, namespace, name)

    def list(self, resource: ApiResource, namespace: str = "") -> Iterator[Json]:
        crd = self._crds.get((resource.group, resource.kind))
        return self._custom_resources(crd, resource, namespace) if crd else self._present.list(resource, namespace)

    def dry_run(self, resource: ApiResource, document: Json) -> None:
        """The server has only the present objects, so an object that an earlier hop writes is sent as a new one."""
        metadata = Fields(document).at("metadata")
        namespace = metadata.text("namespace")
        try:
            self._present.dry_run(
                resource, self._runnable(document, namespace) if resource.kind == kinds.POD else document
            )
        except ApiError as error:
            if "exceeded quota" in error.message:
                raise CannotProceed("The earlier hops will change how much of the quota is used.") from None
            # The server says that an object exists only once it has found it valid.
            if error.status != 409 or _key(resource, namespace, metadata.text("name")) not in self._assumed:
                raise

    def _runnable(self, pod: Json, namespace: str) -> Json:
        """Without the names of what an earlier hop has yet to create."""
        spec = Fields(pod).at("spec")
        changed = dict(spec.raw)
        account = spec.text("serviceAccountName") or spec.text("serviceAccount")
        if Key(kinds.SERVICE_ACCOUNT, namespace, account) in self._assumed:
            changed |= {"serviceAccountName": "default", "serviceAccount": "default"}
        if Key("PriorityClass", "", spec.text("priorityClassName")) in self._assumed:
            del changed["priorityClassName"]
        return pod | {"spec": changed}

    def _custom_resources(self, crd: CrdManifest, resource: ApiResource, namespace: str) -> Iterator[Json]:
        document = self._present.get(ApiResource.of(kinds.CRD), "", crd.name)
        if document is None or not (present := CrdManifest.parse(document)).served:
            return
        wanted = resource.api_version.rpartition("/")[2]
        version = wanted if wanted in present.served else present.served[0]
        for found in self._present.list(present.resource(version), namespace):
            if version != wanted and crd.converts_by_webhook:
                raise CannotProceed(
                    f"The resources can be converted to {wanted} only by the webhook that an earlier hop installs."
                )
            yield as_served(crd.versions[wanted].schema, found | {"apiVersion": resource.api_version})


def _key(resource: ApiResource, namespace: str, name: str) -> Key:
    return Key(resource.kind, namespace if resource.namespaced else "", name)
