"""Catalogs and the packages that they offer."""

from collections.abc import Mapping
from typing import Self

from msgspec import Struct, structs

from console.model import kinds, names
from console.model.clock import latest
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.progress import Progressing
from console.model.record import Conditioned, Meta, Record, parse_conditions


class CatalogSource(Conditioned, frozen=True):
    KIND = kinds.CATALOG_SOURCE
    source_type: str
    image: str
    address: str
    priority: int
    is_restricted: bool  # Its pod is made for the Pod Security level of that name.
    is_default: bool  # One of OpenShift's, which its marketplace operator keeps as shipped.
    has_status: bool
    state: str  # The gRPC connection's last observed state.
    last_connect: float | None
    last_poll: float | None
    reason: str
    message: str

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status = document.at("spec"), document.at("status")
        connection = status.at("connectionState")
        return cls(
            meta=meta,
            conditions=parse_conditions(status),
            source_type=spec.text("sourceType"),
            image=spec.text("image"),
            address=connection.text("address") or spec.text("address"),
            priority=spec.number("priority"),
            is_restricted=spec.at("grpcPodConfig").text("securityContextConfig") == "restricted",
            is_default=document.at("metadata", "annotations").text(names.CATALOG_MANAGED_BY) == "marketplace-operator",
            has_status=bool(status),
            state=connection.text("lastObservedState"),
            last_connect=connection.time("lastConnect"),
            last_poll=status.time("latestImageRegistryPoll"),
            reason=status.text("reason"),
            message=status.text("message"),
        )

    @property
    def newest(self) -> float | None:
        return latest(super().newest, self.last_connect, self.last_poll)


class Channel(Struct, frozen=True, gc=False):
    name: str
    head: str
    head_version: str
    entries: tuple[str, ...]  # Empty on old OLM, which tells only the head.
    install_modes: tuple[str, ...]  # The ones that the head supports.
    versions: Mapping[str, str] = {}  # Of the entries, by name.


class PackageManifest(Record, frozen=True):
    """Keyed as `<catalog namespace>/<catalog>:<package>`: several catalogs offer one name."""

    KIND = kinds.PACKAGE_MANIFEST
    package: str
    catalog: Key
    default_channel: str
    channels: tuple[Channel, ...]

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        status = document.at("status")
        package = status.text("packageName") or meta.key.name
        namespace = status.text("catalogSourceNamespace") or meta.key.namespace
        catalog = Key(kinds.CATALOG_SOURCE, namespace, status.text("catalogSource"))
        return cls(
            meta=structs.replace(meta, key=cls.key_for(catalog, package)),
            package=package,
            catalog=catalog,
            default_channel=status.text("defaultChannel"),
            channels=tuple(_channel(channel) for channel in status.each("channels")),
        )

    def channel(self, name: str) -> Channel | None:
        """Return the channel with this name, or the default channel if the name is empty."""
        return next((channel for channel in self.channels if channel.name == (name or self.default_channel)), None)

    @staticmethod
    def key_for(catalog: Key, package: str) -> Key:
        return Key(kinds.PACKAGE_MANIFEST, catalog.namespace, f"{catalog.name}:{package}")


def _channel(fields: Fields) -> Channel:
    head = fields.at("currentCSVDesc")
    return Channel(
        name=fields.text("name"),
        head=fields.text("currentCSV"),
        head_version=head.text("version"),
        entries=tuple(entry.text("name") for entry in fields.each("entries")),
        install_modes=tuple(mode.text("type") for mode in head.each("installModes") if mode.flag("supported")),
        versions={entry.text("name"): entry.text("version") for entry in fields.each("entries")},
    )


class ClusterCatalog(Progressing, frozen=True):
    KIND = kinds.CLUSTER_CATALOG
    image: str
    disabled: bool
    priority: int
    resolved_image: str  # By digest.
    url: str  # Where catalogd serves it, inside the cluster.

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec = document.at("spec")
        return cls(
            meta=meta,
            conditions=parse_conditions(document.at("status")),
            image=spec.at("source", "image").text("ref"),
            disabled=spec.text("availabilityMode") == "Unavailable",
            priority=spec.number("priority"),
            resolved_image=document.at("status", "resolvedSource", "image").text("ref"),
            url=document.at("status", "urls").text("base"),
        )
