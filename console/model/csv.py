"""The ClusterServiceVersion, original or copy."""

from typing import NamedTuple, Self

import msgspec
from msgspec import Struct
from semver import Version

from console.model import kinds, names
from console.model.clock import latest
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.pod_settings import Settings, pod_settings
from console.model.rbac import Rule, parse_rules
from console.model.record import Meta, Record, Selector
from console.model.workloads import EnvVar


class GroupVersionKind(NamedTuple):
    group: str
    version: str
    kind: str

    @classmethod
    def parse(cls, fields: Fields) -> Self:
        """A CSV names a CRD, and not its group."""
        return cls(
            fields.text("group") or fields.text("name").partition(".")[2], fields.text("version"), fields.text("kind")
        )

    def __str__(self) -> str:
        return f"{self.kind} ({self.group}/{self.version})"


class Permission(Struct, frozen=True, gc=False):
    service_account: str
    rules: tuple[Rule, ...]


class DeploymentSpec(Struct, frozen=True, gc=False):
    name: str
    selector: Selector
    replicas: int = 1
    watch_namespaces: tuple[EnvVar, ...] = ()  # WATCH_NAMESPACE in each container that has it.
    settings: Settings = {}


class Webhook(Struct, frozen=True, gc=False):
    type: str  # ValidatingAdmissionWebhook, MutatingAdmissionWebhook or ConversionWebhook.
    name: str
    deployment: str
    conversion_crds: tuple[str, ...]


class RequirementStatus(Struct, frozen=True, gc=False):
    kind: str
    name: str
    status: str
    message: str
    unsatisfied: tuple[str, ...]  # The messages of its dependents that are not satisfied.


class PastPhase(Struct, frozen=True, gc=False):
    phase: str
    reason: str
    message: str
    time: float | None


class Csv(Record, frozen=True):
    """A copy keeps only the fields down to `phase_since`: there can be many thousands."""

    KIND = kinds.CSV
    is_copy: bool = False
    original_namespace: str = ""  # Empty for a copy that does not say.
    version: str = ""
    phase: str = ""
    reason: str = ""
    phase_since: float | None = None
    message: str = ""
    is_component: bool = False  # It has an Operator's label. Kept here, as thousands of copies are asked.
    updated: float | None = None
    replaces: str = ""
    skip_range: str = ""
    group: str = ""
    targets: tuple[str, ...] | None = None  # From `olm.targetNamespaces`; ("",) is every namespace.
    package: str = ""  # From its properties. Empty for a CSV that did not come from a catalog.
    properties: str | None = None  # The annotation, as written.
    max_openshift_versions: tuple[str, ...] = ()  # As written. More than one is invalid.
    install_modes: tuple[str, ...] = ()  # The supported ones.
    deployments: tuple[DeploymentSpec, ...] = ()
    permissions: tuple[Permission, ...] = ()
    cluster_permissions: tuple[Permission, ...] = ()
    owned_crds: tuple[str, ...] = ()
    required_crds: tuple[str, ...] = ()
    provided_apis: tuple[GroupVersionKind, ...] = ()  # Of its CRDs and APIServices alike.
    required_apis: tuple[GroupVersionKind, ...] = ()
    api_services: tuple[str, ...] = ()  # The names of the APIServices that it owns.
    api_ports: tuple[int, ...] = ()  # Where its pods serve them.
    webhooks: tuple[Webhook, ...] = ()
    requirements: tuple[RequirementStatus, ...] = ()
    past: tuple[PastPhase, ...] = ()  # `status.conditions`, which is a history and not the present.

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status = document.at("spec"), document.at("status")
        annotations = document.at("metadata", "annotations")
        namespace, reason = meta.key.namespace, status.text("reason")
        annotated = annotations.text(names.OPERATOR_NAMESPACE)
        # Return whether this is a copy. Old clusters lack the label, and a new copy has no status yet.
        elsewhere = bool(annotated and namespace) and annotated != namespace
        is_copy = reason == "Copied" or names.COPIED_FROM in meta.labels or elsewhere
        brief = cls(
            meta=meta,
            is_copy=is_copy,
            is_component=bool(names.component_labels(meta.labels)),
            original_namespace=(meta.labels.get(names.COPIED_FROM) or annotated) if is_copy else namespace,
            version=spec.text("version"),
            phase=status.text("phase"),
            reason=reason,
            phase_since=status.time("lastTransitionTime"),
        )
        if is_copy:
            return brief
        install, crds = spec.at("install", "spec"), spec.at("customresourcedefinitions")
        services, written = spec.at("apiservicedefinitions"), annotations.text(names.PROPERTIES)
        properties, apis = decode_properties(written), services.each("owned")
        return msgspec.structs.replace(
            brief,
            message=status.text("message"),
            updated=status.time("lastUpdateTime"),
            replaces=spec.text("replaces"),
            skip_range=annotations.text(names.SKIP_RANGE),
            group=annotations.text(names.OPERATOR_GROUP),
            targets=annotations.comma_list(names.TARGET_NAMESPACES),
            package=next(
                (value.at("value").text("packageName") for value in properties if value.text("type") == "olm.package"),
                "",
            ),
            properties=written if names.PROPERTIES in annotations.raw else None,
            max_openshift_versions=tuple(
                value.text("value") for value in properties if value.text("type") == "olm.maxOpenShiftVersion"
            ),
            install_modes=tuple(mode.text("type") for mode in spec.each("installModes") if mode.flag("supported")),
            deployments=tuple(map(_deployment, install.each("deployments"))),
            permissions=_permissions(install, "permissions"),
            cluster_permissions=_permissions(install, "clusterPermissions"),
            owned_crds=tuple(dict.fromkeys(crd.text("name") for crd in crds.each("owned"))),
            required_crds=tuple(dict.fromkeys(crd.text("name") for crd in crds.each("required"))),
            provided_apis=tuple(map(GroupVersionKind.parse, (*crds.each("owned"), *apis))),
            required_apis=tuple(map(GroupVersionKind.parse, (*crds.each("required"), *services.each("required")))),
            api_services=tuple(f"{api.text('version')}.{api.text('group')}" for api in apis),
            api_ports=tuple(dict.fromkeys(api.number("containerPort", 443) for api in apis)),
            webhooks=tuple(_webhook(hook) for hook in spec.each("webhookdefinitions")),
            requirements=tuple(_requirement(entry) for entry in status.each("requirementStatus")),
            past=tuple(
                PastPhase(
                    entry.text("phase"),
                    entry.text("reason"),
                    entry.text("message"),
                    entry.time("lastTransitionTime"),
                )
                for entry in status.each("conditions")
            ),
        )

    @property
    def original_key(self) -> Key:
        return Key(kinds.CSV, self.original_namespace, self.name)

    @property
    def sort_version(self) -> Version:
        """An unreadable version sorts first."""
        return Version.parse(self.version) if Version.is_valid(self.version) else Version(0)

    @property
    def changed(self) -> float | None:
        return latest(super().changed, self.phase_since)

    @property
    def newest(self) -> float | None:
        return latest(super().newest, self.phase_since, self.updated)


def decode_properties(annotation: str) -> list[Fields]:
    """From the annotation that OLM writes and reads. The bundle's own `olm.properties` has no effect by itself."""
    try:
        # Floats stay text: the version 4.10 is not 4.1.
        decoded = msgspec.json.Decoder(float_hook=str).decode(annotation or "{}")
    except (ValueError, RecursionError):
        return []
    return Fields(decoded).each("properties")


def _deployment(fields: Fields) -> DeploymentSpec:
    spec = fields.at("spec")
    variables = (
        variable for container in spec.at("template", "spec").each("containers") for variable in container.each("env")
    )
    watched = (EnvVar.parse(variable) for variable in variables if variable.raw.get("name") == names.WATCH_NAMESPACE)
    return DeploymentSpec(
        name=fields.text("name"),
        selector=Selector.parse(spec.at("selector")),
        replicas=spec.number("replicas", 1),
        watch_namespaces=tuple(watched),
        settings=pod_settings(spec.at("template", "spec")),
    )


def _permissions(install: Fields, name: str) -> tuple[Permission, ...]:
    return tuple(Permission(entry.text("serviceAccountName"), parse_rules(entry)) for entry in install.each(name))


def _webhook(hook: Fields) -> Webhook:
    return Webhook(
        hook.text("type"),
        hook.text("generateName"),
        hook.text("deploymentName"),
        hook.texts("conversionCRDs"),
    )


def _requirement(fields: Fields) -> RequirementStatus:
    unsatisfied = (entry for entry in fields.each("dependents") if entry.text("status") != "Satisfied")
    return RequirementStatus(
        fields.text("kind"),
        fields.text("name"),
        fields.text("status"),
        fields.text("message"),
        tuple(entry.text("message") for entry in unsatisfied),
    )
