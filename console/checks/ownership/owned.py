"""The objects whose owner references matter to an operator, and the loops that they fall into."""

from collections.abc import Iterator
from typing import NamedTuple

from console.analysis.timeouts import REACTION
from console.checks.scopes import Scope
from console.graph.links import Link, Match, owner_link
from console.model import kinds
from console.model.catalogs import CatalogSource
from console.model.csv import Csv
from console.model.kinds import KINDS
from console.model.operators import OperatorCondition, OperatorGroup
from console.model.rbac import Role, RoleBinding, ServiceAccount
from console.model.record import Owner, Record
from console.model.serving import Service
from console.model.subscription import InstallPlan, Subscription
from console.model.workloads import Deployment, Pod, ReplicaSet
from console.state.indexes import index
from console.state.view import View, memoized

LOOP_WINDOW = 60.0
LOOP_UIDS = 3
_SURVIVAL = 3.0  # The garbage collector takes a doomed child well within this.

_OLM_TYPES = (Subscription, Csv, InstallPlan, CatalogSource, OperatorGroup, OperatorCondition)
_INSTALLED_TYPES = (Deployment, ServiceAccount, Role, RoleBinding, Service)


Owners = tuple[Owner, ...]


class Loop(NamedTuple):
    last: Record  # The newest incarnation that is already gone.
    uids: tuple[str, ...]  # Within the window, oldest first.
    began: float


class Child(NamedTuple):
    record: Record
    links: list[Link]
    looping: bool


@memoized
def loops(view: View) -> list[Loop]:
    found = []
    for departures, last in view.repeatedly_departed(*(type.KIND for type in (*_OLM_TYPES, *_INSTALLED_TYPES))):
        if not view.within(departures[-1].time, 2 * LOOP_WINDOW):
            continue
        live = view.find(last.key)
        newest = (view.arrived(last.key) if live else None) or departures[-1].time
        start = max(newest - LOOP_WINDOW, _end_of_uninstall(view, last))
        recent = [departure for departure in departures if departure.time >= start]
        uids = tuple(dict.fromkeys(filter(None, (*(departure.uid for departure in recent), live.uid if live else ""))))
        if len(uids) < LOOP_UIDS or not _is_operators(last):
            continue
        repaired = live is not None and _is_garbage(view, last) and not _is_garbage(view, live)
        if view.within(newest, _SURVIVAL if repaired else LOOP_WINDOW):
            found.append(Loop(last, uids, recent[0].time))
    return found


def _end_of_uninstall(view: View, record: Record) -> float:
    """For a moment after a CSV goes, OLM makes its OperatorCondition and that one's Role again, from its cache."""
    if isinstance(record, Csv) and record.is_copy:  # So it does with copies, also when the CSV is reinstalled.
        original = view.departed(record.original_key)
        return original.departures[-1].time + REACTION if original else 0
    owners = (owner.key for owner in record.meta.owners if owner.key.kind in (kinds.CSV, kinds.OPERATOR_CONDITION))
    csvs = (owner._replace(kind=kinds.CSV) for owner in owners)
    gone = (view.departed(csv) for csv in csvs if view.absent(csv))
    return max((departed.departures[-1].time + REACTION for departed in gone if departed), default=0)


@index(*_OLM_TYPES, *_INSTALLED_TYPES, ReplicaSet, Pod)
def _by_owners(record: Record) -> list[Owners]:
    return [record.meta.owners] if isinstance(record, ReplicaSet | Pod) or _is_operators(record) else []


# Thousands of InstallPlans can share their owners, whose references are then checked once.
OWNERS: Scope[Owners] = Scope(lambda view: view.values(_by_owners) | {loop.last.meta.owners for loop in loops(view)})


def orphans(view: View, owners: Owners) -> Iterator[Child]:
    """The children of these owners, if one of them is gone. A looping child's last incarnation speaks for it."""
    links = _links(view, owners)
    if not any(link.match in (Match.STALE, Match.MISSING) for link in links):
        return
    looping = {loop.last.key: loop.last for loop in loops(view)}
    yield from (Child(record, links, looping=True) for record in looping.values() if record.meta.owners == owners)
    for record in view.lookup(_by_owners, owners):
        if record.key not in looping and not record.deleting and _runs_an_operator(view, record):
            yield Child(record, links, looping=False)


def _runs_an_operator(view: View, record: Record) -> bool:
    if not isinstance(record, ReplicaSet | Pod):
        return bool(record.meta.owners) and _is_operators(record)
    kind = kinds.REPLICA_SET if isinstance(record, Pod) else kinds.DEPLOYMENT
    parents = (view.find(owner.key) for owner in record.meta.owners if owner.known and owner.key.kind == kind)
    return any(parent and _runs_an_operator(view, parent) for parent in parents)


def _is_operators(record: Record) -> bool:
    involved = (record.key, *(owner.key for owner in record.meta.owners if owner.known))
    return any(KINDS[key.kind].group == kinds.OLM_GROUP for key in involved)


@memoized
def _links(view: View, owners: Owners) -> list[Link]:
    return [owner_link(view, owner) for owner in owners]


def _is_garbage(view: View, record: Record) -> bool:
    return all_owners_gone(_links(view, record.meta.owners))


def all_owners_gone(links: list[Link]) -> bool:
    """As the garbage collector sees it: an owner with another UID is absent."""
    return bool(links) and all(link.match in (Match.STALE, Match.MISSING) for link in links)
