"""Rule 1: look the parent up each time a child is written, and never keep its UID."""

from collections.abc import Callable

from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.record import Record


def owner_reference(parent: Key, look_up: Callable[[Key], Record | None]) -> Json | None:
    """Return the owner reference for a child that is written now. None means that nothing must be written."""
    live = look_up(parent)
    if live is None or live.deleting or not live.uid:
        return None
    return {
        "apiVersion": KINDS[parent.kind].api_version,
        "kind": parent.kind,
        "name": parent.name,
        "uid": live.uid,
    }
