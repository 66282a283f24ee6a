"""A finding: one diagnosis on one object."""

import hashlib
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct

from console.model.commands import Command
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.managers import Manager
from console.model.record import Ref


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    @property
    def rank(self) -> int:
        """Lower is worse."""
        return _RANKS[self]

    @property
    def symbol(self) -> str:
        return "✖▲●"[self.rank]


_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


class Strip(Struct, frozen=True):
    """The values that one container's variable has had, oldest first. Absent is the empty string."""

    container: str
    values: tuple[str, ...]
    times: tuple[float, ...]  # Empty when the values come from ReplicaSet revisions.
    right: str


class Observation(Struct, frozen=True):
    """What a check says of an object, and its finding repeats."""

    object: Ref
    message: str
    evidence: tuple[str, ...] = ()
    related: tuple[Ref, ...] = ()
    facts: Facts = Facts()
    operator_down: bool = False  # An operator that should be running is not.
    remedies: tuple[str, ...] = ()  # Least disruptive first.
    advice: str = ""
    commands: tuple[Command, ...] = ()  # What the advice says to run.
    original: str = ""  # OLM's own words, where the message rephrases them.
    badge: str = ""  # A few characters for the object's row in the tree.
    strips: tuple[Strip, ...] = ()
    managers: tuple[Manager, ...] = ()  # Of the object.


class Finding(Observation, frozen=True, kw_only=True):
    code: str
    severity: Severity
    since: float | None = None  # When the fault began. None if neither the objects nor the watch show that.
    resolved: float | None = None
    caused_by: str | None = None  # The id of the root cause.
    via: str | None = None  # The id of the direct cause, which may be the root.
    silenced: str = ""  # The reason, if it is silenced.

    @property
    def id(self) -> str:
        return finding_id(self.code, self.object.key)

    @property
    def active(self) -> bool:
        return self.resolved is None

    @property
    def counts(self) -> bool:
        """Whether it sets the exit status and the header's totals."""
        return self.active and not self.silenced


@lru_cache(maxsize=4096)
def finding_id(code: str, key: Key) -> str:
    """Return a finding's id. It does not depend on a UID, so it stays the same when the object is re-created."""
    return hashlib.sha256("\0".join((code, *key)).encode(errors="replace")).hexdigest()[:8]
