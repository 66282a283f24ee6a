"""What must be true of the cluster for a plan to count as verified, apart from its operators' health."""

from collections.abc import Iterator

from console.engine.plan import Plan
from console.engine.steps import Delete, Patch, singles
from console.engine.updates import Ending
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import InstallPlan
from console.session.fresh import FreshView


def broken_promise(plan: Plan, view: FreshView) -> tuple[Ending, str] | None:
    """From consistent reads, since a watch can lag behind the run's own writes."""
    cluster = view.session.source.cluster
    lost = next(_missing_or_replaced(plan, view.partial), None)
    if unmet := [promise.broken for promise in plan.promises if cluster and promise.condition.unmet(cluster)]:
        return Ending.FAILED, " ".join((*unmet, *(lost[1:] if lost else ())))
    return lost


def _missing_or_replaced(plan: Plan, view: FreshView) -> Iterator[tuple[Ending, str]]:
    deleted = {step.target.key for _, step in singles(plan.steps) if isinstance(step, Delete)}
    installed = dict.fromkeys((*(key for key in plan.healthy if key.kind == kinds.CSV), *_approved_csvs(plan, view)))
    touched = (key for key in plan.operators if key not in deleted)
    for key in dict.fromkeys((*plan.healthy, *installed, *touched)):
        if key.kind not in (kinds.SUBSCRIPTION, kinds.CSV):
            continue
        record = view.find(key)
        gone = view.absent(key) or bool(record and record.deleting)
        replaced = isinstance(record, Csv) and record.phase in ("Replacing", "Deleting")
        successor = _successor(key, view) if key.kind == kinds.CSV and (gone or replaced) else ""
        if successor and key in installed:
            yield Ending.NOT_VERIFIED, f"{key} has been replaced by {successor}, which this run has not checked."
        elif gone and (key in plan.healthy or key in installed or not (successor or _is_subscribed(key, plan))):
            yield Ending.FAILED, f"{key} does not exist, so the operator was not installed as planned."


def _approved_csvs(plan: Plan, view: FreshView) -> Iterator[Key]:
    """A plan from a journal of format 2 does not list them itself."""
    for _, step in singles(plan.steps):
        if isinstance(step, Patch) and step.approves and (approved := view.get(InstallPlan, step.target.key)):
            yield from (Key(kinds.CSV, approved.namespace, name) for name in approved.csv_names)


def _successor(csv: Key, view: FreshView) -> str:
    return next((other.name for other in view.all(Csv, csv.namespace) if other.replaces == csv.name != other.name), "")


def _is_subscribed(key: Key, plan: Plan) -> bool:
    """A repair can set off upgrades that take a CSV away. The health of its Subscription then decides."""
    return key.kind == kinds.CSV and any(other.kind == kinds.SUBSCRIPTION for other in plan.operators)
