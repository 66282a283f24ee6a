"""A namespace in which operators are installed. OLM resolves each one as a whole."""

from collections import defaultdict
from functools import cached_property

from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.platform import KubeEvent, Namespace
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.state.indexes import index
from console.state.view import View, memoized


@index(InstallPlan, per_namespace=True, order=lambda plan: (plan.generation, plan.meta.created or 0, plan.key))
def _plans_by_csv(plan: InstallPlan) -> tuple[str | None, ...]:
    return (None, *plan.csv_names)


@index(KubeEvent)
def _failed_resolutions(event: KubeEvent) -> list[Key]:
    return [event.about] if event.reason == "ResolutionFailed" else []


class OperatorNamespace:
    """Its Subscriptions and original CSVs by name, without those that are being deleted. It may have neither."""

    def __init__(self, view: View, name: str) -> None:
        self._view = view
        self.name = name
        # In a namespace that is being deleted everything goes, in no order.
        namespace = view.get(Namespace, Key(kinds.NAMESPACE, "", name))
        active = namespace is None or not namespace.terminating
        self.subscriptions = {
            found.name: found for found in view.all(Subscription, name) if active and not found.deleting
        }
        self.csvs = {csv.name: csv for csv in view.all(Csv, name) if active and not csv.deleting}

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
    def by_package(self) -> dict[str, list[Subscription]]:
        grouped = defaultdict(list)
        for subscription in self.subscriptions.values():
            grouped[subscription.package].append(subscription)
        return dict(grouped)

    @cached_property
    def resolver_event(self) -> KubeEvent | None:
        """Old OLM tells of a failed resolution only in an Event on the Namespace."""
        failures = self._view.lookup(_failed_resolutions, Key(kinds.NAMESPACE, "", self.name))
        return max(failures, key=lambda event: event.last_seen or 0, default=None)

    def plan_of(self, subscription: Subscription) -> InstallPlan | None:
        return self._view.get(InstallPlan, subscription.plan.key) if subscription.plan else None

    def newest_plan(self, csv_name: str | None = None) -> InstallPlan | None:
        """Of those that install this CSV, or of all. There can be thousands, so nothing lists them."""
        return next(reversed(self._view.lookup(_plans_by_csv, csv_name, self.name)), None)

    def is_being_installed(self, csv_name: str) -> bool:
        """Whether a plan is still at work on this CSV."""
        if plan := self.newest_plan(csv_name):
            return plan.phase in ("", "Planning", "Installing")
        claim = self.claims.get(csv_name)
        return claim is not None and claim.state == "UpgradePending"


@memoized
def operator_namespace(view: View, name: str) -> OperatorNamespace:
    return OperatorNamespace(view, name)


def operator_namespaces(view: View) -> list[OperatorNamespace]:
    """For a whole inventory. A check takes one at a time, through its scope."""
    names = {record.namespace for record in (*view.all(Subscription), *view.all(Csv))}
    return [operator_namespace(view, name) for name in sorted(names)]
