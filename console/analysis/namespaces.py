"""A namespace in which operators are installed. OLM resolves each one as a whole."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.platform import KubeEvent, Namespace
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.state.view import View


class OperatorNamespace:
    """Its Subscriptions and original CSVs by name, without those that are being deleted."""

    def __init__(self, view: View, name: str) -> None:
        self._view = view
        self.name = name
        self.subscriptions: dict[str, Subscription] = {}
        self.csvs: dict[str, Csv] = {}

    def ref(self, kind: str, name: str) -> Ref:
        """To a Subscription or CSV that OLM's words name, whether or not it was read."""
        record = (self.csvs if kind == kinds.CSV else self.subscriptions).get(name)
        return record.ref if record else Ref(Key(kind, self.name, name))

    @property
    def members(self) -> tuple[Ref, ...]:
        return tuple(record.ref for record in (*self.subscriptions.values(), *self.csvs.values()))

    @cached_property
    def claims(self) -> dict[str, Subscription]:
        """By CSV name, the Subscription whose status names it."""
        return {
            key.name: subscription
            for subscription in reversed(self.subscriptions.values())
            for key in subscription.csv_keys
        }

    @cached_property
    def successors(self) -> dict[str, Csv]:
        """By the name of the CSV that each replaces."""
        return {csv.replaces: csv for csv in self.csvs.values() if csv.replaces not in ("", csv.name)}

    @cached_property
    def plans(self) -> dict[str, InstallPlan]:
        """Oldest first."""
        plans = self._view.all(InstallPlan, self.name)
        return {plan.name: plan for plan in sorted(plans, key=lambda p: (p.generation, p.meta.created or 0))}

    @cached_property
    def plans_by_csv(self) -> dict[str, InstallPlan]:
        """The newest plan that installs each CSV."""
        return {name: plan for plan in self.plans.values() for name in plan.csv_names}

    @cached_property
    def by_package(self) -> dict[str, list[Subscription]]:
        grouped = defaultdict(list)
        for subscription in self.subscriptions.values():
            grouped[subscription.package].append(subscription)
        return dict(grouped)

    @cached_property
    def resolver_event(self) -> KubeEvent | None:
        """Old OLM tells of a failed resolution only in an Event on the Namespace."""
        about = Key(kinds.NAMESPACE, "", self.name)
        events = (event for place in ("default", self.name) for event in self._view.all(KubeEvent, place))
        failures = (event for event in events if event.about == about and event.reason == "ResolutionFailed")
        return max(failures, key=lambda event: event.last_seen or 0, default=None)

    def plan_of(self, subscription: Subscription) -> InstallPlan | None:
        return self.plans.get(subscription.plan.key.name) if subscription.plan else None

    def is_being_installed(self, csv_name: str) -> bool:
        """Whether a plan is still at work on this CSV."""
        if plan := self.plans_by_csv.get(csv_name):
            return plan.phase in ("", "Planning", "Installing")
        claim = self.claims.get(csv_name)
        return claim is not None and claim.state == "UpgradePending"


def operator_namespaces(view: View) -> list[OperatorNamespace]:
    """A namespace that is being deleted is left out: everything in it goes, in no order."""
    found: dict[str, OperatorNamespace] = {}
    for record in (*view.all(Subscription), *view.all(Csv)):
        if record.deleting:
            continue
        if record.namespace not in found:
            found[record.namespace] = OperatorNamespace(view, record.namespace)
        if isinstance(record, Csv):
            found[record.namespace].csvs[record.name] = record
        elif isinstance(record, Subscription):
            found[record.namespace].subscriptions[record.name] = record
    return [namespace for namespace in found.values() if not _is_terminating(view, namespace.name)]


def subscriptions(view: View) -> Iterator[tuple[OperatorNamespace, Subscription]]:
    return (
        (namespace, subscription)
        for namespace in operator_namespaces(view)
        for subscription in namespace.subscriptions.values()
    )


def csvs(view: View) -> Iterator[tuple[OperatorNamespace, Csv]]:
    return ((namespace, csv) for namespace in operator_namespaces(view) for csv in namespace.csvs.values())


def _is_terminating(view: View, name: str) -> bool:
    namespace = view.get(Namespace, Key(kinds.NAMESPACE, "", name))
    return namespace is not None and namespace.terminating
