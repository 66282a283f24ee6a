"""What a dance or a rollback leaves on the cluster while it runs, so that any machine can tell and finish it.

The marker is a Role without rules: Roles are watched already, and whoever may build a bridge may create one.
"""

import hashlib
from typing import Self

import msgspec
from msgspec import Struct

from console.model import kinds, names
from console.model.fields import Fields, Json
from console.model.kinds import Key

VERSION = 1
STOPPED = "stopped"  # In place of a heartbeat's time.
HEARTBEAT_SECONDS = 10


class IntendedOperator(Struct, frozen=True):
    subscription: Json  # As it was.
    csv: str
    removed: tuple[str, ...]  # The CSVs that the run deletes.
    spec_changes: Json  # To the Subscription, once `csv` is installed.
    parent: bool  # Its pods must be restarted once its Subscription has a new UID.

    @property
    def name(self) -> str:
        return Fields(self.subscription).at("metadata").text("name")

    @property
    def package(self) -> str:
        return Fields(self.subscription).at("spec").text("name")


class Intent(Struct, frozen=True):
    version: int
    action: str  # The remedy's name.
    user: str
    targets: tuple[IntendedOperator, ...]  # Each parent before its children.


class Marker(Struct, frozen=True):
    intent: Intent
    host: str
    heartbeat: float | None
    stopped: bool

    @classmethod
    def parse(cls, annotations: Fields) -> Self | None:
        """None also for one that is damaged or of a later version, which then counts as a part of the bridge."""
        if names.INTENT not in annotations.raw:
            return None
        try:
            intent = msgspec.json.decode(annotations.text(names.INTENT), type=Intent)
        except (ValueError, RecursionError):
            return None
        if intent.version != VERSION or not intent.targets:
            return None
        stopped = annotations.text(names.HEARTBEAT) == STOPPED
        return cls(intent, annotations.text(names.HOST), annotations.time(names.HEARTBEAT), stopped)


def marker_key(subscription: Key) -> Key:
    return Key(kinds.ROLE, subscription.namespace, f"olmconsole-reinstall-{subscription.name}"[:253])


def clone_name(original: Key) -> str:
    """In the bridge."""
    return f"olmconsole-bridge-{hashlib.sha256(ascii(tuple(original)).encode()).hexdigest()[:12]}"
