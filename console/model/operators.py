"""The OLM kinds that surround an installed operator."""

from typing import Self

from console.model import kinds, names
from console.model.clock import latest
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.record import Condition, Conditioned, Meta, Record, Selector, find_condition, parse_conditions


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


class ClusterExtension(Conditioned, frozen=True):
    KIND = kinds.CLUSTER_EXTENSION
    package: str
    channels: tuple[str, ...]
    version_range: str
    self_certified: bool  # An upgrade needs no edge.
    catalog_selector: Selector
    install_namespace: str
    installed_bundle: str
    installed_version: str

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status = document.at("spec"), document.at("status")
        catalog, bundle = spec.at("source", "catalog"), status.at("install", "bundle")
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
        )
