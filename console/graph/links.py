"""An edge: how it is recorded, and whether its UID matches."""

from enum import StrEnum

from msgspec import Struct

from console.model.kinds import Key
from console.model.record import Owner
from console.state.view import View


class Match(StrEnum):
    UID = "uid"
    NAME = "name"  # No UID is recorded, or the input has none.
    STALE = "stale"
    MISSING = "missing"
    UNKNOWN = "unknown"  # The other end was not read.


class Link(Struct, frozen=True, gc=False):
    via: str
    match: Match
    target: Key  # The object that the reference names: the owner, for an owner reference.
    recorded_uid: str = ""
    live_uid: str = ""


def link_to(view: View, via: str, target: Key, recorded_uid: str = "") -> Link:
    live = view.find(target)
    if live is None:
        return Link(via, Match.MISSING if view.absent(target) else Match.UNKNOWN, target, recorded_uid)
    if not recorded_uid or not live.uid:
        return Link(via, Match.NAME, target)
    return Link(via, Match.UID if live.uid == recorded_uid else Match.STALE, target, recorded_uid, live.uid)


def owner_link(view: View, owner: Owner) -> Link:
    if not owner.known:
        return Link("ownerReference", Match.UNKNOWN, owner.key, owner.uid)
    return link_to(view, "ownerReference", owner.key, owner.uid)
