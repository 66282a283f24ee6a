"""The objects whose owner references matter to an operator, and the loops that they fall into."""

from collections.abc import Iterator
from typing import NamedTuple

from console.graph.links import Link, Match, owner_link
from console.model import kinds
from console.model.catalogs import CatalogSource
from console.model.csv import Csv
from console.model.kinds import KINDS
from console.model.operators import OperatorCondition, OperatorGroup
from console.model.rbac import Role, RoleBinding, ServiceAccount
from console.model.record import Record
from console.model.serving import Service
from console.model.subscription import InstallPlan, Subscription
from console.model.workloads import Deployment, Pod, ReplicaSet
from console.state.view import View

LOOP_WINDOW = 60.0
LOOP_UIDS = 3
_SURVIVAL = 3.0  # The garbage collector takes a doomed child well within this.

_OLM_TYPES = (Subscription, Csv, InstallPlan, CatalogSource, OperatorGroup, OperatorCondition)
_INSTALLED_TYPES = (Deployment, ServiceAccount, Role, RoleBinding, Service)


class Loop(NamedTuple):
    last: Record  # The newest incarnation that is already gone.
    uids: tuple[str, ...]  # Within the window, oldest first.
    began: float


class Child(NamedTuple):
    record: Record
    links: list[Link]
    looping: bool


def loops(view: View) -> Iterator[Loop]:
    for departures, last in view.repeatedly_departed(*(type.KIND for type in (*_OLM_TYPES, *_INSTALLED_TYPES))):
        live = view.find(last.key)
        newest = (view.arrived(last.key) if live else None) or departures[-1].time
        recent = [departure for departure in departures if departure.time >= newest - LOOP_WINDOW]
        uids = tuple(dict.fromkeys(filter(None, (*(departure.uid for departure in recent), live.uid if live else ""))))
        if len(uids) < LOOP_UIDS or not _is_operators(last):
            continue
        repaired = live is not None and _is_garbage(view, last) and not _is_garbage(view, live)
        if view.within(newest, _SURVIVAL if repaired else LOOP_WINDOW):
            yield Loop(last, uids, recent[0].time)


def children(view: View) -> Iterator[Child]:
    """A looping child is mostly absent, so its last incarnation speaks for it."""
    looping = {loop.last.key: loop.last for loop in loops(view)}
    for record in looping.values():
        yield Child(record, _links(view, record), looping=True)
    for record in _owned_records(view):
        if record.key not in looping and not record.deleting:
            yield Child(record, _links(view, record), looping=False)


def _owned_records(view: View) -> Iterator[Record]:
    for type in (*_OLM_TYPES, *_INSTALLED_TYPES):
        for record in view.all(type):
            if record.meta.owners and _is_operators(record):
                yield record
                if isinstance(record, Deployment):
                    for replica_set in view.owned_by(ReplicaSet, record.key):
                        yield from (replica_set, *view.owned_by(Pod, replica_set.key))


def _is_operators(record: Record) -> bool:
    involved = (record.key, *(owner.key for owner in record.meta.owners if owner.known))
    return any(KINDS[key.kind].group == kinds.OLM_GROUP for key in involved)


def _links(view: View, record: Record) -> list[Link]:
    return [owner_link(view, owner) for owner in record.meta.owners]


def _is_garbage(view: View, record: Record) -> bool:
    return all_owners_gone(_links(view, record))


def all_owners_gone(links: list[Link]) -> bool:
    """As the garbage collector sees it: an owner with another UID is absent."""
    return bool(links) and all(link.match in (Match.STALE, Match.MISSING) for link in links)
