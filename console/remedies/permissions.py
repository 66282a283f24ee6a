"""The permissions that a remedy needs in addition to the read-only role."""

from typing import NamedTuple

from console.model.cluster import Access
from console.model.kinds import KINDS


class RequiredAccess(NamedTuple):
    verbs: tuple[str, ...]
    kinds: tuple[str, ...]
    subresource: str
    note: str  # Where or when it is needed.

    @property
    def resources(self) -> list[str]:
        """The resources as an RBAC rule names them."""
        return ["/".join(filter(None, (KINDS[kind].plural, self.subresource))) for kind in self.kinds]

    def describe(self) -> str:
        """Return the verbs and the resources, as Markdown."""
        note = f" ({self.note})" if self.note else ""
        return f"`{', '.join(self.verbs)}` on {', '.join(self.resources)}{note}"

    def covers(self, access: Access) -> bool:
        resources = ((KINDS[kind].group, KINDS[kind].plural, self.subresource) for kind in self.kinds)
        return access.verb in self.verbs and (access.group, access.resource, access.subresource) in resources


def requires(verbs: str, *kinds: str, status: bool = False, note: str = "") -> RequiredAccess:
    """Declare verbs, separated by spaces, on these kinds or on their status."""
    return RequiredAccess(tuple(verbs.split()), kinds, "status" if status else "", note)
