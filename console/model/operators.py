"""The OLM kinds that surround an installed operator."""

from collections.abc import Mapping
from typing import Self

from msgspec import Struct

from console.model import kinds, names
from console.model.clock import latest
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.progress import Progressing
from console.model.record import Condition, Conditioned, Meta, Record, Selector, find_condition, parse_conditions

_BUNDLE_VERSION = "olm.operatorframework.io/bundle-version"


class OperatorGroup(Conditioned, frozen=True):
    KIND = kinds.OPERATOR_GROUP
    target_namespaces: tuple[str, ...]
    selector: Selector
    service_account: str
    resolved: tuple[str, ...]  # `status.namespaces`.
    provided_apis: tuple[str, ...]
    unpack_durations: tuple[tuple[str, str], ...]  # Annotations, and their values as written.
    excludes_global_catalogs: bool
    updated: float | None

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status = document.at("spec"), document.at("status")
        annotations = document.at("metadata", "annotations")
        apis = annotations.comma_list("olm.providedAPIs") or ()
        return cls(
            meta=meta,
            conditions=parse_conditions(status),
            target_namespaces=spec.texts("targetNamespaces"),
            selector=Selector.parse(spec.at("selector")),
            service_account=spec.text("serviceAccountName"),
            resolved=status.texts("namespaces"),
            provided_apis=tuple(filter(None, apis)),
            unpack_durations=tuple(
                (name, annotations.text(name)) for name in names.UNPACK_DURATIONS if name in annotations.raw
            ),
            excludes_global_catalogs=annotations.text(names.EXCLUDE_GLOBAL_CATALOGS) == "true",
            updated=status.time("lastUpdated"),
        )

    @property
    def newest(self) -> float | None:
        return latest(super().newest, self.updated)


class OperatorCondition(Conditioned, frozen=True):
    KIND = kinds.OPERATOR_CONDITION
    deployments: tuple[str, ...]
    overrides: tuple[Condition, ...]

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec = document.at("spec")
        # An operator writes to the spec in v2, and to the status in v1.
        conditions = parse_conditions(spec) or parse_conditions(document.at("status"))
        return cls(meta, conditions, spec.texts("deployments"), parse_conditions(spec, "overrides"))

    @property
    def upgradeable(self) -> Condition | None:
        """An administrator's override wins over the operator's own word."""
        return find_condition((*self.overrides, *self.conditions), "Upgradeable")


class Operator(Record, frozen=True):
    KIND = kinds.OPERATOR
    components: tuple[Key, ...]

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        refs = document.at("status", "components").each("refs")
        return cls(meta, tuple(Key(ref.text("kind"), ref.text("namespace"), ref.text("name")) for ref in refs))


class OlmConfig(Record, frozen=True):
    KIND = kinds.OLM_CONFIG
    copies_disabled: bool

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        return cls(meta, document.at("spec", "features").flag("disableCopiedCSVs"))


class ActiveRevision(Struct, frozen=True, gc=False):
    name: str
    conditions: tuple[Condition, ...]  # Only a revision that is still rolling out has them.


class ClusterExtension(Progressing, frozen=True):
    KIND = kinds.CLUSTER_EXTENSION

    package: str
    channels: tuple[str, ...]
    version_range: str
    self_certified: bool  # An upgrade needs no edge.
    catalog_selector: Selector
    install_namespace: str
    installed_bundle: str
    installed_version: str
    service_account: str  # The installer's. Newer releases of OLM v1 ignore it.
    skips_crd_preflight: bool
    revisions: tuple[ActiveRevision, ...]
    overrides: Mapping[str, str]  # The checks that a run of olmconsole has turned off, and the values to restore.

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status = document.at("spec"), document.at("status")
        catalog, bundle = spec.at("source", "catalog"), status.at("install", "bundle")
        overrides = document.at("metadata", "annotations").comma_list(names.OVERRIDES) or ()
        return cls(
            meta=meta,
            conditions=parse_conditions(status),
            package=catalog.text("packageName"),
            channels=catalog.texts("channels"),
            version_range=catalog.text("version"),
            self_certified=catalog.text("upgradeConstraintPolicy") == "SelfCertified",
            catalog_selector=Selector.parse(catalog.at("selector")),
            install_namespace=spec.text("namespace"),
            installed_bundle=bundle.text("name"),
            installed_version=bundle.text("version"),
            service_account=spec.at("serviceAccount").text("name"),
            skips_crd_preflight=spec.at("install", "preflight", "crdUpgradeSafety").text("enforcement") == "None",
            revisions=tuple(
                ActiveRevision(entry.text("name"), parse_conditions(entry)) for entry in status.each("activeRevisions")
            ),
            overrides=dict(entry.partition("=")[::2] for entry in overrides if entry),
        )

    @property
    def is_rolling_out(self) -> bool:
        """Whether a revision has been created, and has not succeeded yet."""
        progressing = self.condition("Progressing")
        unfinished = any(revision.conditions for revision in self.revisions)
        return unfinished or (progressing is not None and progressing.reason == "RollingOut")

    @property
    def owner_labels(self) -> dict[str, str]:
        """The labels that OLM puts on every object of its bundle."""
        return {names.EXTENSION_OWNER_KIND: self.KIND, names.EXTENSION_OWNER_NAME: self.name}


class ClusterObjectSet(Conditioned, frozen=True):
    """One revision of a ClusterExtension. Its shape still changes between releases, so little of it is read."""

    KIND = kinds.CLUSTER_OBJECT_SET

    number: int
    version: str
    archived: bool

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec = document.at("spec")
        return cls(
            meta=meta,
            conditions=parse_conditions(document.at("status")),
            number=spec.number("revision"),
            version=document.at("metadata", "annotations").text(_BUNDLE_VERSION),
            archived=spec.text("lifecycleState") == "Archived",
        )


class ClusterExtensionRevision(ClusterObjectSet, frozen=True):
    KIND = kinds.EXTENSION_REVISION
