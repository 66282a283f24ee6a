"""Which objects belong to an operator, including those that no longer exist."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from console.model import kinds, names
from console.model.csv import Csv
from console.model.events import Change
from console.model.kinds import Key
from console.model.record import Record
from console.model.subscription import Subscription

_CREATION_LAG = 30.0


class Relations:
    """Every link between a parent and a child that has ever been seen."""

    def __init__(self) -> None:
        self._links: set[tuple[Key, Key]] = set()

    def add(self, record: Record) -> None:
        self._links.update(parent_links(record))

    def with_descendants(self, keys: Collection[Key]) -> set[Key]:
        return with_descendants(keys, self._links)


def with_descendants(keys: Collection[Key], links: Iterable[tuple[Key, Key]]) -> set[Key]:
    """Return the keys and everything below them. `links` are pairs of child and parent."""
    children = defaultdict(list)
    for child, parent in links:
        children[parent].append(child)
    found, frontier = set(keys), list(keys)
    while frontier:
        new = [child for child in children[frontier.pop()] if child not in found]
        found.update(new)
        frontier += new
    return found


def parent_links(record: Record) -> list[tuple[Key, Key]]:
    """Return pairs of child and parent. An InstallPlan's parent is the Subscription that names it, not its owner."""
    labels = record.meta.labels
    links = [(record.key, owner.key) for owner in record.meta.owners if record.key.kind != kinds.INSTALL_PLAN]
    if labels.get(names.OWNER_KIND) == kinds.CSV:  # A cluster-scoped object cannot have a CSV as its owner.
        links.append((record.key, Key(kinds.CSV, labels.get(names.OWNER_NAMESPACE, ""), labels.get(names.OWNER, ""))))
    if extension := labels.get(names.EXTENSION_OWNER_NAME):
        links.append((record.key, Key(kinds.CLUSTER_EXTENSION, "", extension)))
    if isinstance(record, Subscription):
        links += [(child, record.key) for child in (*record.csv_keys, *([record.plan.key] if record.plan else ()))]
    if isinstance(record, Csv) and record.replaces:
        links.append((record.key._replace(name=record.replaces), record.key))
    return links


def was_just_created(change: Change) -> bool:
    """Return whether an object that has appeared is new, as opposed to one that has only now come into view."""
    return change.time - (change.record.meta.created or change.time) < _CREATION_LAG
