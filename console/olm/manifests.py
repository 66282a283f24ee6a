"""The parts of a CSV and of a CRD that a preview needs, and that their records leave out for size."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from console.model import kinds
from console.model.csv import Csv
from console.model.dynamic import ApiResource
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.record import Meta


class Api(NamedTuple):
    group: str
    version: str
    kind: str
    crd: str = ""
    deployment: str = ""  # That serves it, for an owned APIService.

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}".lstrip("/")

    def __str__(self) -> str:
        return f"{self.kind} of {self.api_version}"


class CsvManifest(NamedTuple):
    record: Csv
    document: Json
    deployments: Mapping[str, Fields]  # The entries of the install strategy.
    owned_crds: tuple[Api, ...]
    required_crds: tuple[Api, ...]
    owned_api_services: tuple[Api, ...]
    required_apis: tuple[Api, ...]  # Aggregated and native ones.
    webhooks: tuple[Fields, ...]
    install_modes: tuple[str, ...]  # Every one that is listed, supported or not.
    min_kube_version: str
    related_images: Mapping[str, str]

    @classmethod
    def parse(cls, document: Json) -> Self:
        fields = Fields(document)
        spec = fields.at("spec")
        crds, services = spec.at("customresourcedefinitions"), spec.at("apiservicedefinitions")
        return cls(
            record=Csv.parse(Meta.parse(kinds.CSV, fields.at("metadata")), fields),
            document=document,
            deployments={entry.text("name"): entry for entry in spec.at("install", "spec").each("deployments")},
            owned_crds=tuple(map(_crd_api, crds.each("owned"))),
            required_crds=tuple(map(_crd_api, crds.each("required"))),
            owned_api_services=tuple(map(_api, services.each("owned"))),
            required_apis=tuple(map(_api, (*services.each("required"), *spec.each("nativeAPIs")))),
            webhooks=tuple(spec.each("webhookdefinitions")),
            install_modes=tuple(mode.text("type") for mode in spec.each("installModes")),
            min_kube_version=spec.text("minKubeVersion"),
            related_images={image.text("image"): image.text("name") for image in spec.each("relatedImages")},
        )


def _crd_api(entry: Fields) -> Api:
    return Api(entry.text("name").partition(".")[2], entry.text("version"), entry.text("kind"), entry.text("name"))


def _api(entry: Fields) -> Api:
    return Api(entry.text("group"), entry.text("version"), entry.text("kind"), deployment=entry.text("deploymentName"))


class CrdVersion(NamedTuple):
    served: bool
    storage: bool
    schema: Fields  # Empty if it has none, or none was read.


class CrdManifest(NamedTuple):
    name: str
    group: str
    kind: str
    plural: str
    resource_names: frozenset[str]  # Plural, singular and short: no two CRDs of a group may share one.
    scope: str
    versions: Mapping[str, CrdVersion]
    stored_versions: tuple[str, ...]
    converts_by_webhook: bool
    annotations: Mapping[str, str]
    is_v1: bool

    @classmethod
    def parse(cls, document: Json) -> Self:
        fields = Fields(document)
        spec, named = fields.at("spec"), fields.at("spec", "names")
        # v1beta1 may give one version and one schema for the whole CRD.
        shared_schema = spec.at("validation", "openAPIV3Schema")
        versions = {
            version.text("name"): CrdVersion(
                version.flag("served"),
                version.flag("storage"),
                version.at("schema", "openAPIV3Schema") or shared_schema,
            )
            for version in spec.each("versions")
        }
        singular = named.text("singular") or named.text("kind").lower()
        return cls(
            name=fields.at("metadata").text("name"),
            group=spec.text("group"),
            kind=named.text("kind"),
            plural=named.text("plural"),
            resource_names=frozenset((named.text("plural"), singular, *named.texts("shortNames"))),
            scope=spec.text("scope") or "Namespaced",
            versions=versions or {spec.text("version"): CrdVersion(True, True, shared_schema)},
            stored_versions=fields.at("status").texts("storedVersions"),
            converts_by_webhook=spec.at("conversion").text("strategy") == "Webhook",
            annotations=fields.at("metadata").mapping("annotations"),
            is_v1=fields.text("apiVersion").endswith("/v1"),
        )

    @property
    def key(self) -> Key:
        return Key(kinds.CRD, "", self.name)

    @property
    def served(self) -> list[str]:
        return [name for name, version in self.versions.items() if version.served]

    @property
    def storage_version(self) -> str:
        return next((name for name, version in self.versions.items() if version.storage), "")

    def resource(self, version: str) -> ApiResource:
        return ApiResource(f"{self.group}/{version}", self.kind, self.plural, self.scope == "Namespaced")
