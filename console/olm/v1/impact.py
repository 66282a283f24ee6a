"""Which custom resources on a cluster are affected by the changes that the CRD preflight refuses."""

from msgspec import Struct

from console.model.kinds import Key
from console.model.record import Record
from console.model.text import count, listing


class CrdImpact(Struct, frozen=True):
    crd: str
    total: int = 0
    affected: tuple[str, ...] = ()  # As namespace/name.
    unread: str = ""  # Why it is not known.

    def __str__(self) -> str:
        if self.unread:
            return f"Whether any resource of {self.crd} is affected is not known. {self.unread}"
        if self.affected:
            return (
                f"{len(self.affected):,} of {count(self.total, 'resource')} of {self.crd} on this cluster "
                f"{'is' if len(self.affected) == 1 else 'are'} affected: {listing(self.affected)}."
            )
        if self.total:
            return f"No resource of {self.crd} is affected: the cluster has {self.total:,}, and none uses what changes."
        return f"No resource of {self.crd} is affected, because the cluster has none."

    @property
    def harmless(self) -> bool:
        return not (self.affected or self.unread)


class PreflightImpact(Record, frozen=True):
    """It has its ClusterExtension's name. No cluster holds this record: the session makes it."""

    KIND = "PreflightImpact"

    message: str  # Of the refusal that it was made for.
    crds: tuple[CrdImpact, ...]

    @classmethod
    def key_for(cls, extension: Key) -> Key:
        return extension._replace(kind=cls.KIND)
