"""One version of a made-up operator, and the manifests that its bundle holds."""

from dataclasses import dataclass, field

import msgspec

from console.demo.documents import filled, manifest, merged, rule
from console.model import kinds, names
from console.model.csv import decode_properties
from console.model.fields import Fields, Json
from console.olm.bundle import Bundle, bundle_with

IMAGES = "registry.example"
ALL_MODES = ("OwnNamespace", "SingleNamespace", "MultiNamespace", "AllNamespaces")

# A parent operator learns from these variables which Subscription is its own, and what to subscribe to.
OWN_PACKAGE = "OWN_PACKAGE"
CHILD_PACKAGES = "CHILD_PACKAGES"

_EVERY_VERB = "get list watch create update patch delete"


@dataclass(frozen=True)
class DemoBundle:
    package: str
    version: str
    title: str
    api: str  # The custom resource, as `Kind.group`.
    csv_prefix: str = ""
    deployment_name: str = ""
    modes: tuple[str, ...] = ALL_MODES
    containers: tuple[str, ...] = ("manager",)
    selector_label: str = "name"
    ready_after: int = 0
    webhook: bool = False
    children: tuple[str, ...] = ()
    replaces_itself: bool = False
    skip_range: str = ""
    crashes: bool = False
    cluster_resources: str = "nodes"  # Those that it may read.
    objects: tuple[Json, ...] = ()  # Further manifests, such as a ConfigMap.
    csv_patch: Json = field(default_factory=dict)  # Merge patches, for what has no field here.
    crd_patch: Json = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.csv_prefix or self.package}.v{self.version}"

    @property
    def deployment(self) -> str:
        """Its service account has this name too."""
        return self.deployment_name or self.package

    @property
    def image(self) -> str:
        return f"{IMAGES}/{self.package}/operator:v{self.version}"

    @property
    def bundle_image(self) -> str:
        return f"{IMAGES}/{self.package}/bundle:v{self.version}"

    @property
    def kind(self) -> str:
        return self.api.partition(".")[0]

    @property
    def group(self) -> str:
        return self.api.partition(".")[2]

    @property
    def plural(self) -> str:
        return f"{self.kind.lower()}s"

    @property
    def install_modes(self) -> list[Json]:
        return [{"type": mode, "supported": mode in self.modes} for mode in ALL_MODES]

    def manifests(self) -> list[Json]:
        """What the bundle's image holds. The CSV is first."""
        return [self._csv(), self.crd(), *self.objects]

    def as_listed(self) -> Bundle:
        """In a catalog."""
        csv = Fields(self._csv())
        properties = decode_properties(csv.at("metadata", "annotations").text(names.PROPERTIES))
        listed = bundle_with(self.name, properties, self.bundle_image)
        return msgspec.structs.replace(listed, package=self.package, version=csv.at("spec").text("version"))

    def crd(self) -> Json:
        schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
        spec = {
            "group": self.group,
            "scope": "Namespaced",
            "names": {"kind": self.kind, "plural": self.plural},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        }
        return merged(manifest(kinds.CRD, "", f"{self.plural}.{self.group}", spec=spec), self.crd_patch)

    def _csv(self) -> Json:
        package = {"type": "olm.package", "value": {"packageName": self.package, "version": self.version}}
        permissions = [
            rule(self.group, self.plural, _EVERY_VERB),
            rule("", "configmaps pods services", _EVERY_VERB),
        ]
        install = {
            "deployments": [{"name": self.deployment, "spec": self._deployment_spec()}],
            "permissions": [{"serviceAccountName": self.deployment, "rules": permissions}],
            "clusterPermissions": [
                {"serviceAccountName": self.deployment, "rules": [rule("", self.cluster_resources, "get list watch")]}
            ],
        }
        owned = {"name": f"{self.plural}.{self.group}", "kind": self.kind, "version": "v1"}
        spec = {
            "displayName": self.title,
            "version": self.version,
            "replaces": self.name if self.replaces_itself else "",
            "installModes": self.install_modes,
            "customresourcedefinitions": {"owned": [owned]},
            "install": {"strategy": "deployment", "spec": install},
            "webhookdefinitions": [self._webhook()] if self.webhook else [],
        }
        annotations = {names.PROPERTIES: msgspec.json.encode({"properties": [package]}).decode()}
        csv = manifest(kinds.CSV, "placeholder", self.name, annotations=annotations, spec=filled(spec))
        return merged(csv, self.csv_patch)

    def _deployment_spec(self) -> Json:
        targets = {"fieldRef": {"fieldPath": f"metadata.annotations['{names.TARGET_NAMESPACES}']"}}
        env: list[Json] = [{"name": names.WATCH_NAMESPACE, "valueFrom": targets}]
        if self.children:
            env.append({"name": OWN_PACKAGE, "value": self.package})
            env.append({"name": CHILD_PACKAGES, "value": ",".join(self.children)})
        container: Json = {"image": self.image, "env": env, "resources": {"limits": {"memory": "256Mi"}}}
        if self.crashes:
            container["command"] = ["false"]
        if self.ready_after:
            container["readinessProbe"] = {"tcpSocket": {"port": 8081}, "initialDelaySeconds": self.ready_after}
        containers = [{"name": name} | container for name in self.containers]
        return deployment_spec({self.selector_label: self.deployment}, self.deployment, containers)

    def _webhook(self) -> Json:
        scope = {"apiGroups": [self.group], "apiVersions": ["v1"], "resources": [self.plural]}
        return {
            "type": "ValidatingAdmissionWebhook",
            "generateName": f"validation.{self.group}",
            "deploymentName": self.deployment,
            "admissionReviewVersions": ["v1"],
            "failurePolicy": "Fail",
            "sideEffects": "None",
            "rules": [scope | {"operations": ["CREATE", "UPDATE"]}],
        }


def deployment_spec(labels: dict[str, str], account: str, containers: list[Json]) -> Json:
    pod = {"metadata": {"labels": labels}, "spec": {"serviceAccountName": account, "containers": containers}}
    return {"replicas": 1, "selector": {"matchLabels": labels}, "template": pod}
