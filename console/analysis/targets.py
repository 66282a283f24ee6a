"""Which namespaces an installed operator is meant to serve, as far as what was read tells."""

from typing import NamedTuple

from console.model import kinds
from console.model.clock import latest
from console.model.csv import Csv
from console.model.events import Timing
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.platform import Namespace
from console.model.text import listing
from console.olm.v0.targets import ALL, is_projected, selects
from console.olm.v0.targets import targets as group_targets
from console.state.view import View

COPY_DELAY = 60.0  # What OLM may take to carry an operator into a namespace, or out of it.


class Targets(NamedTuple):
    csv: Csv
    namespaces: tuple[str, ...]
    group: OperatorGroup | None  # None if groups were not read, and the CSV's annotation speaks for it.

    @property
    def everywhere(self) -> bool:
        return self.namespaces == ALL

    @property
    def by_label(self) -> bool:
        return self.group is not None and selects(self.group)

    @property
    def evidence(self) -> str:
        source = f"OperatorGroup {self.group.name}" if self.group else "The CSV's olm.targetNamespaces"
        return f"{source} targets {describe(self.namespaces)}."

    def since(self, view: View, *others: Key) -> float | None:
        """When these targets may last have changed."""
        # A snapshot cannot see a CSV stay as it is, and one that keeps changing phase would never be judged.
        installed = self.csv.meta.created if view.timing is Timing.SNAPSHOT else view.last_change(self.csv.key)
        return latest(installed, view.last_change(*others, *([self.group.key] if self.group else [])))


def describe(namespaces: tuple[str, ...]) -> str:
    return "all namespaces" if namespaces == ALL else listing(namespaces) or "no namespace"


def targets_of(view: View, csv: Csv) -> Targets | None:
    """None if it cannot be told, or the CSV is not in exactly one group."""
    groups = view.all(OperatorGroup, csv.namespace)
    if len(groups) == 1:
        group = groups[0]
        if not selects(group):
            return Targets(csv, group_targets(group, ()), group)
        selected = set(group_targets(group, view.all(Namespace)))
        # For a namespace whose labels were not read, OLM's own answer stands.
        selected.update(name for name in group.resolved if name and _unread(view, name))
        return Targets(csv, tuple(sorted(selected)), group)
    if not groups and csv.targets is not None and not view.is_complete(kinds.OPERATOR_GROUP, csv.namespace):
        return Targets(csv, csv.targets, None)
    return None


def served_targets(view: View, csv: Csv) -> Targets | None:
    """None unless OLM should be carrying this original into its targets."""
    staying = not csv.deleting and csv.phase != "Deleting"
    return targets_of(view, csv) if staying and is_projected(csv) else None


def namespace_key(name: str) -> Key:
    return Key(kinds.NAMESPACE, "", name)


def _unread(view: View, namespace: str) -> bool:
    return view.find(namespace_key(namespace)) is None and not view.is_complete(kinds.NAMESPACE)


def is_established_target(view: View, targets: Targets, namespace: Namespace) -> bool:
    """Whether the namespace has been a usable target for long enough."""
    joined = view.last_change(namespace.key) if targets.by_label else namespace.meta.created
    return not namespace.terminating and not view.within(joined, COPY_DELAY)
