"""The plans that Subscriptions now depend on, known from the plan itself or from their conditions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from console.analysis import timeouts
from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import raised_at
from console.model import codes, kinds
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.record import Condition, Ref
from console.model.subscription import InstallPlan, PlanStep, Subscription
from console.model.text import listing
from console.olm.messages import read_message
from console.state.view import View

FailureKind = Literal["unpack", "schema", "storage", "other"]

_KINDS: dict[str, FailureKind] = {
    codes.BUNDLE_UNPACK_FAILED: "unpack",
    codes.CRD_STORED_VERSION_DROPPED: "storage",
    codes.CRD_SCHEMA_REJECTS_RESOURCES: "schema",
}
_DONE = ("Created", "Present", "WaitingForApi")
_REFUSED = re.compile("retrying execution due to error: (.*(?:[Ff]orbidden|denied the request).*)", re.DOTALL)


class CurrentPlan(NamedTuple):
    namespace: OperatorNamespace
    plan: InstallPlan | None  # None if it was not read.
    subscriptions: list[Subscription]  # The one that it most concerns first. Empty if none was read.

    @property
    def ref(self) -> Ref | None:
        return self.plan.ref if self.plan else self.subscriptions[0].plan

    @property
    def name(self) -> str:
        return f"InstallPlan {self.ref.key.name}" if self.ref else "InstallPlan (unnamed)"

    @property
    def retrying(self) -> bool:
        return self.plan is not None and self.plan.phase == "Installing"

    @property
    def subject(self) -> Ref:
        return next(record.ref for record in (*self.subscriptions, self.plan) if record)

    @property
    def csv_names(self) -> tuple[str, ...]:
        listed = self.plan.csv_names if self.plan else ()
        return listed or tuple(
            subscription.current_csv for subscription in self.subscriptions if subscription.current_csv
        )

    @property
    def concerns(self) -> str:
        """What it installs, in words."""
        return listing(self.csv_names, most=3) or self.subject.key.name

    @property
    def facts(self) -> Facts:
        subscription = self.subscriptions[0].key if self.subscriptions else None
        return Facts(subscription=subscription, plan=self.ref.key if self.ref else None)

    @property
    def related(self) -> tuple[Ref, ...]:
        csvs = (self.namespace.ref(kinds.CSV, name) for name in self.csv_names)
        refs = (self.ref, *csvs, *(subscription.ref for subscription in self.subscriptions))
        return tuple(ref for ref in refs if ref and ref != self.subject)


class PlanFailure(NamedTuple):
    current: CurrentPlan
    kind: FailureKind
    message: str
    since: float | None


def next_step(plan: InstallPlan) -> PlanStep | None:
    """Steps run in order, so this is where a plan stopped."""
    return next((step for step in plan.steps if step.status not in _DONE), None)


def current_plans(view: View, namespace: OperatorNamespace) -> Iterator[CurrentPlan]:
    """Each once, however many Subscriptions share it. Older plans are only history."""
    sharers: dict[str, list[Subscription]] = defaultdict(list)
    for subscription in namespace.subscriptions.values():
        plan = subscription.plan or _by_current_csv(namespace, subscription)
        sharers[plan.key.name if plan else f"of {subscription.name}"].append(subscription)
    for name, found in sharers.items():
        current = view.get(InstallPlan, Key(kinds.INSTALL_PLAN, namespace.name, name))
        yield CurrentPlan(namespace, current, _by_concern(current, found))
    if not sharers and not view.is_complete(kinds.SUBSCRIPTION, namespace.name) and (newest := namespace.newest_plan()):
        yield CurrentPlan(namespace, newest, [])


def _by_current_csv(namespace: OperatorNamespace, subscription: Subscription) -> Ref | None:
    """For a Subscription that waits, but has no reference to its plan."""
    plan = namespace.newest_plan(subscription.current_csv)
    return plan.ref if plan and subscription.current_csv != subscription.installed_csv else None


def _by_concern(plan: InstallPlan | None, subscriptions: list[Subscription]) -> list[Subscription]:
    step = next_step(plan) if plan else None
    listed = set(plan.csv_names if plan else ())

    def rank(subscription: Subscription) -> tuple[bool, bool, bool]:
        csv = subscription.current_csv
        stopped_elsewhere = not step or step.resolving != csv
        return csv not in listed, csv == subscription.installed_csv and stopped_elsewhere, stopped_elsewhere

    return sorted(subscriptions, key=rank)


def failed_lookups(plan: InstallPlan) -> list[Condition]:
    conditions = (condition for lookup in plan.lookups for condition in lookup.conditions)
    return [condition for condition in conditions if condition.type == "BundleLookupFailed" and condition.true]


def plan_failures(view: View, namespace: OperatorNamespace, kind: FailureKind) -> Iterator[PlanFailure]:
    return (failure for failure in _failures(view, namespace) if failure.kind == kind)


def failure_of(view: View, namespace: OperatorNamespace, subscription: Subscription) -> PlanFailure | None:
    return next((found for found in _failures(view, namespace) if subscription in found.current.subscriptions), None)


def _failures(view: View, namespace: OperatorNamespace) -> Iterator[PlanFailure]:
    current = list(current_plans(view, namespace))
    for found in (*_left_unfinished(namespace, current), *current):
        if failure := _refusal(view, found) or _failure(found):
            yield failure


def _left_unfinished(namespace: OperatorNamespace, current: list[CurrentPlan]) -> Iterator[CurrentPlan]:
    """OLM moves on to the next plan as soon as a CSV exists, though that CSV waits for the rest of its own."""
    known = {found.plan.key for found in current if found.plan}
    waiting: dict[Key, CurrentPlan] = {}
    for subscription in namespace.subscriptions.values():
        csv = namespace.csvs.get(subscription.installed_csv)
        if csv is None or csv.phase not in ("", "Pending") or csv.name in namespace.successors:
            continue
        plan = namespace.newest_plan(csv.name)
        if plan and plan.key not in known and not any(past.phase == "Succeeded" for past in csv.past):
            waiting.setdefault(plan.key, CurrentPlan(namespace, plan, [])).subscriptions.append(subscription)
    return iter(waiting.values())


def _refusal(view: View, current: CurrentPlan) -> PlanFailure | None:
    """Today's OLM never fails a plan for a step that is forbidden. It stays Installing, and tries for ever."""
    plan = current.plan
    if not plan or plan.phase != "Installing" or not (refused := _REFUSED.match(plan.message)):
        return None
    started = plan.started or plan.meta.created
    return None if view.within(started, timeouts.STEP) else PlanFailure(current, "other", refused[1], started)


def _has_succeeded(current: CurrentPlan) -> bool:
    csvs = [current.namespace.csvs.get(subscription.current_csv) for subscription in current.subscriptions]
    return all(csv and csv.phase == "Succeeded" for csv in csvs)


def _failure(current: CurrentPlan) -> PlanFailure | None:
    """The plan's own phase wins over what a Subscription remembers of it."""
    plan = current.plan
    raised = ((subscription, subscription.raised("InstallPlanFailed")) for subscription in current.subscriptions)
    said, since = next(
        ((failed.message, raised_at(subscription, failed)) for subscription, failed in raised if failed), (None, None)
    )
    if plan:
        lookups, installed = failed_lookups(plan), plan.condition("Installed")
        if plan.phase != "Failed" and (plan.phase == "Complete" or not lookups):
            return None
        said = (installed.message if installed else "") or plan.message or said or ""
        since = (installed.since if installed else None) or since
        if lookups:
            words = said or f"{lookups[0].reason}: {lookups[0].message}"
            return PlanFailure(current, "unpack", words, since or lookups[0].since)
    if said is None or (plan is None and _has_succeeded(current)):
        return None
    reading = read_message(said)
    return PlanFailure(current, _KINDS.get(reading.code, "other") if reading else "other", said, since)
