"""Reads and dry runs of any kind, as a bundle may ship kinds that olmconsole has no record for."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol, Self

from console.model.fields import Json
from console.model.kinds import KINDS


class ApiResource(NamedTuple):
    api_version: str
    kind: str
    plural: str
    namespaced: bool = True

    @classmethod
    def of(cls, kind: str) -> Self:
        known = KINDS[kind]
        return cls(known.api_version, known.name, known.plural, known.namespaced)

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]


class DynamicClient(Protocol):
    """What a source cannot tell raises CannotProceed. The namespace is ignored for a cluster-scoped resource."""

    def server_version(self) -> str:
        """Such as v1.31.2+k3s1."""

    def resource(self, api_version: str, kind: str) -> ApiResource | None:
        """None if the cluster does not serve it."""

    def get(self, resource: ApiResource, namespace: str, name: str) -> Json | None:
        """None if there is no such object."""

    def list(self, resource: ApiResource, namespace: str = "") -> Iterator[Json]:
        """A page at a time. From a file, as many as it holds."""

    def dry_run(self, resource: ApiResource, document: Json) -> None:
        """A create or, with a `metadata.resourceVersion`, an update. It stores nothing; a refusal raises ApiError."""
