from collections.abc import Iterator

from console.analysis.timeouts import RACE
from console.checks.check import Cause, Symptom, check
from console.checks.ownership.owned import OWNERS, Child, Owners, all_owners_gone, orphans
from console.graph.links import Link, Match
from console.model import codes, kinds
from console.model.facts import Facts
from console.model.record import Ref
from console.model.text import listing
from console.state.view import View


@check(
    codes.STALE_OWNER_UID,
    title="An owner reference has the UID of an owner that was deleted and created again",
    meaning="The garbage collector treats an owner with a different UID as missing, and deletes the object that it "
    "owns. An operator that read its Subscription's UID at startup keeps writing the old UID after the Subscription "
    "is created again. Its objects are then created and deleted in an endless loop. A dump often misses these "
    "objects, so watch the cluster for a few seconds.",
    not_when="The owner's kind was not read, or the input has no UIDs.",
    fix="Restart the operator that writes the old UID (restart-owner). You can also point an object at the current "
    "owner (repoint-owner), but that alone does not stop a loop.",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=OWNERS,
)
def stale_owner_uid(view: View, references: Owners) -> Iterator[Symptom]:
    children = sorted(orphans(view, references), key=lambda child: (not child.looping, child.record.key))
    stale = [link for link in children[0].links if link.match is Match.STALE] if children else []
    if not stale:
        return
    owner, collected = stale[0].target, all_owners_gone(children[0].links)
    fate = ", so the garbage collector deletes it" if collected else ""
    # One restart of the parent operator fixes all of these, so the first stands for the rest.
    siblings = [child.record for child in children if "restart-owner" in _remedies(child, stale[0])]
    for child in children:
        record = child.record
        # Plans are shared within a namespace, and keep whoever once took part.
        if record.key.kind == kinds.INSTALL_PLAN and not collected:
            continue
        follows = any(record is sibling for sibling in siblings[1:])
        others = [sibling.name for sibling in siblings[1:]] if siblings and record is siblings[0] else []
        also = f" The same is true of {listing(others, 3)}." if others else ""
        yield Symptom(
            record.ref,
            f"{record.key.kind} {record.name} names {owner.kind} {owner.name} as its owner, but with an old "
            f"UID{fate}.{also}",
            evidence=tuple(line for link in stale for line in _both_uids(link)),
            related=tuple(Ref(link.target, link.live_uid) for link in stale),
            facts=Facts(owner=owner),
            remedies=_remedies(child, stale[0]),
            grace=0 if child.looping else RACE,
            causes=(Cause(siblings[0].key, (codes.STALE_OWNER_UID,)),) if follows else (),
        )


def _both_uids(link: Link) -> tuple[str, str]:
    return (
        f"Its owner reference has UID {link.recorded_uid}.",
        f"The current {link.target} has UID {link.live_uid}.",
    )


def _remedies(child: Child, link: Link) -> tuple[str, ...]:
    if child.looping:
        return ("restart-owner",)
    by_parent_operator = link.target.kind == kinds.SUBSCRIPTION and child.record.key.kind != kinds.INSTALL_PLAN
    return ("restart-owner", "repoint-owner") if by_parent_operator else ("repoint-owner",)
