"""The operators that a plan touches, and whether they work afterwards."""

from collections.abc import Iterable, Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from console.analysis.packages import is_of_package
from console.analysis.rollouts import Rollouts, is_settled, replicas
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import InstallPlan, Subscription
from console.model.workloads import Deployment
from console.remedies.plan import Plan
from console.remedies.steps.bulk import sampled
from console.state.view import View


class Prospect(IntEnum):
    """The worst first."""

    STUCK = auto()
    MAY_RECOVER = auto()
    UNKNOWN = auto()  # It was not read, or waits for a person.


class NotWorking(NamedTuple):
    reason: str
    prospect: Prospect = Prospect.MAY_RECOVER


def touched_operators(plan: Plan, view: View) -> tuple[Key, ...]:
    """As Subscriptions and CSVs. No remedy has to remember to name them."""
    written = (target.key for step in sampled(plan.steps) if (target := step.subject()))
    return operators_among((plan.subject, *plan.healthy, *written), view)


def operators_among(keys: Iterable[Key], view: View) -> tuple[Key, ...]:
    return tuple(dict.fromkeys(operator for key in keys for operator in _operators_of(key, view)))


def _operators_of(key: Key, view: View) -> Iterator[Key]:
    record = view.find(key) if key.kind in (kinds.CSV, kinds.INSTALL_PLAN, kinds.DEPLOYMENT) else None
    if key.kind == kinds.SUBSCRIPTION or (key.kind == kinds.CSV and not (isinstance(record, Csv) and record.is_copy)):
        yield key
    elif isinstance(record, InstallPlan):
        subscriptions = view.all(Subscription, key.namespace)
        yield from (subscription.key for subscription in subscriptions if subscription.current_csv in record.csv_names)
    elif isinstance(record, Deployment):
        yield from (owner.key for owner in record.meta.owners if owner.key.kind == kinds.CSV)


def installed_csvs(view: View, operators: tuple[Key, ...]) -> dict[str, str]:
    subscriptions = filter(None, (view.get(Subscription, key) for key in operators if key.kind == kinds.SUBSCRIPTION))
    return {subscription.key.path: subscription.installed_csv for subscription in subscriptions}


def versions_left(plan: Plan, view: View) -> Iterator[str]:
    """Reversing a write does not reverse the upgrade that followed from it."""
    for path, csv in installed_csvs(view, plan.operators).items():
        if csv and (before := plan.installed.get(path)) and csv != before:
            yield f"Subscription {path} has gone from {before} to {csv}, and OLM does not downgrade."


def not_working(view: View, key: Key) -> NotWorking | None:
    """None also for a Subscription or CSV that is gone, since a plan may remove one."""
    record = view.find(key)
    if isinstance(record, Csv):
        return None if record.deleting or record.phase in ("Replacing", "Deleting") else _csv_problem(view, record)
    if not isinstance(record, Subscription):
        return None if view.absent(key) else NotWorking(f"{key} could not be read.", Prospect.UNKNOWN)
    present = list(filter(None, (view.get(Csv, csv) for csv in record.csv_keys)))
    # One that was made again may not be linked to its running CSV yet.
    present = present or [csv for csv in view.all(Csv, key.namespace) if is_of_package(csv, record.package)]
    plan = view.get(InstallPlan, record.plan.key) if record.plan else None
    waits = plan is not None and plan.phase == "RequiresApproval" and not plan.approved
    arriving = record.current_csv not in (csv.name for csv in present)
    if plan and plan.phase == "Installing" and arriving:
        return NotWorking(f"{plan.key} is still installing.")
    if present:
        return _csv_problem(view, present[-1])
    if plan and waits:
        return NotWorking(f"{key} has no CSV until {plan.name} is approved.", Prospect.UNKNOWN)
    if not view.whole(kinds.CSV, key.namespace):
        return NotWorking(f"The CSV of {key} could not be read.", Prospect.UNKNOWN)
    return NotWorking(f"{key} has no CSV.")


def _csv_problem(view: View, csv: Csv) -> NotWorking | None:
    if csv.is_copy:
        return None
    rollouts = Rollouts(view)
    for key in (Key(kinds.DEPLOYMENT, csv.namespace, declared.name) for declared in csv.deployments):
        deployment = view.get(Deployment, key)
        if deployment is None or is_settled(deployment):
            continue
        if problem := rollouts.problem(deployment):
            return NotWorking(f"The pod of {csv.key} {problem.what}.", Prospect.STUCK)
        if refusal := rollouts.refusal(deployment):
            return NotWorking(f"The pod of {csv.key} is refused: {refusal.message}", Prospect.STUCK)
        if csv.phase == "Succeeded":
            return NotWorking(replicas(deployment))
    if csv.phase != "Succeeded":
        return NotWorking(f"{csv.key} is {csv.phase or 'new'}" + (f": {csv.message}" if csv.message else "."))
    return None
