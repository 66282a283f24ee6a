"""The small protocol through which repairs and the simulated controllers reach a cluster."""

from typing import Literal, NamedTuple, Protocol

from console.model.fields import Json
from console.model.kinds import Key

Propagation = Literal["Background", "Foreground", "Orphan"] | None  # With None, the finalizer `orphan` decides.


class Access(NamedTuple):
    verb: str
    group: str
    resource: str
    namespace: str = ""  # Empty for all namespaces, or a cluster-scoped resource.
    name: str = ""
    subresource: str = ""


class Cluster(Protocol):
    """Reads are consistent, never from a cache, and documents have their `apiVersion` and `kind`.

    A refusal raises ApiError. On a read-only cluster a write, even as a dry run, raises ReadOnly.
    """

    @property
    def name(self) -> str: ...

    @property
    def readonly(self) -> bool: ...

    def get(self, key: Key) -> Json | None:
        """Return the object, or None if it does not exist."""

    def list(self, kind: str, namespace: str | None = None, selector: str = "") -> list[Json]:
        """`selector` is a label selector. A kind that is not installed raises ApiError 404."""

    def create(self, document: Json, *, dry_run: bool = False) -> Json: ...

    def patch(self, key: Key, patch: Json, *, status: bool = False, dry_run: bool = False) -> Json:
        """A JSON merge patch. A `metadata.resourceVersion` in it is a precondition (409)."""

    def delete(
        self,
        key: Key,
        *,
        uid: str,
        resource_version: str = "",
        propagation: Propagation = "Background",
        dry_run: bool = False,
    ) -> None:
        """404 if it is gone, 409 if it has another UID or version."""

    def allowed(self, access: Access, service_account: Key | None = None) -> bool:
        """Ask the authorizer, for ourselves or for a service account. This stores nothing."""
