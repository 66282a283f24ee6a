"""Under which one object each object is drawn."""

from typing import NamedTuple

from console.graph.links import Link, Match, link_to, owner_link
from console.model import kinds, names
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Record, Ref
from console.model.subscription import Subscription
from console.model.workloads import Deployment
from console.olm.v1.ownership import extension_of
from console.state.view import View, memoized

_PREFERENCE = (Match.UID, Match.NAME, Match.STALE, Match.MISSING, Match.UNKNOWN)


class ParentLink(NamedTuple):
    parent: Key | None
    link: Link | None


def references(record: Record) -> list[tuple[str, Ref]]:
    """The objects that this one names as its parts, and the field that names each."""
    if isinstance(record, Subscription):
        plan = [("installPlanRef", record.plan)] if record.plan else []
        return plan + [
            ("installedCSV" if key.name == record.installed_csv else "currentCSV", Ref(key)) for key in record.csv_keys
        ]
    if isinstance(record, Csv):
        declared = dict.fromkeys(spec.name for spec in record.deployments if spec.name)
        return [("installStrategy", Ref(Key(kinds.DEPLOYMENT, record.namespace, name))) for name in declared]
    return []


@memoized
def _named(view: View, namespace: str) -> dict[Key, ParentLink]:
    named: dict[Key, ParentLink] = {}
    csvs = view.all(Csv, namespace)
    for record in (*view.all(Subscription, namespace), *csvs):
        for via, ref in references(record):
            named.setdefault(ref.key, ParentLink(record.key, link_to(view, via, *ref)))
    for csv in csvs:
        replaced = Key(kinds.CSV, csv.namespace, csv.replaces)
        if replaced != csv.key:
            named.setdefault(replaced, ParentLink(csv.key, Link("replaces", Match.NAME, replaced)))
    return named


def place_of(view: View, record: Record) -> ParentLink:
    # During an upgrade, the newer of two revisions comes last and controls the object.
    newest_first = reversed(record.meta.owners) if extension_of(record) else record.meta.owners
    links = (owner_link(view, owner) for owner in newest_first if owner.known)
    owners = sorted(links, key=lambda link: _PREFERENCE.index(link.match))
    named = _named(view, record.namespace).get(record.key)
    if named and not isinstance(record, Deployment) and not (owners and named.link and named.link.via == "replaces"):
        # A CSV stays with its own Subscription, even if a parent operator's also owns it.
        return next((ParentLink(link.target, link) for link in owners if link.target == named.parent), named)
    if owners and owners[0].match in (Match.UID, Match.NAME, Match.STALE):
        return ParentLink(owners[0].target, owners[0])
    by_name = _by_label(view, record) or named
    if owners:
        return ParentLink(by_name.parent if by_name else None, owners[0])
    return by_name or ParentLink(None, None)


def _by_label(view: View, record: Record) -> ParentLink | None:
    catalog = Key(kinds.CATALOG_SOURCE, record.namespace, record.meta.labels.get(names.CATALOG_POD, ""))
    same_name = Key(kinds.CSV, record.namespace, record.name)
    for via, parent in (
        ("label", record.labelled_csv),
        ("label", catalog),
        ("label", extension_of(record)),
        ("name", same_name if record.key.kind == kinds.OPERATOR_CONDITION else None),
    ):
        if parent and view.find(parent):
            return ParentLink(parent, Link(via, Match.NAME, parent))
    return None
