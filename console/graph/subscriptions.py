"""What a Subscription's rows say of its version, and of an upgrade that waits."""

from console.model.csv import Csv
from console.model.kinds import CSV, Key
from console.model.operators import ClusterExtension, ClusterObjectSet
from console.model.record import Record, Ref
from console.model.subscription import InstallPlan, Subscription
from console.state.view import View, memoized

_WAITS = {"RequiresApproval": "needs approval", "Installing": "being installed", "Planning": "planned", "": "planned"}


def release_of(view: View, record: Record) -> str:
    if isinstance(record, ClusterExtension):
        return " ".join(filter(None, (record.installed_version, ",".join(record.channels))))
    if isinstance(record, ClusterObjectSet):
        return record.version
    if not isinstance(record, Subscription):
        return ""
    csv = view.get(Csv, Key(CSV, record.namespace, record.installed_csv))
    return " ".join(filter(None, (csv.version if csv else "", record.channel)))


def shared_plans(view: View, record: Record) -> list[tuple[str, Ref]]:
    """A neighbour's unfinished plan that carries this Subscription's next CSV, though its status names another."""
    if not isinstance(record, Subscription):
        return []
    own = record.plan.key if record.plan else None
    return [("sharedPlan", Ref(plan.key)) for plan in _plans_for(view, record) if plan.key != own]


def waiting_status(view: View, record: Record, csv: Key) -> str:
    """For a CSV that does not exist yet because its plan has not run. Empty for any other."""
    if not isinstance(record, Subscription) or csv.kind != CSV or csv.name == record.installed_csv or view.find(csv):
        return ""
    if plans := _plans_for(view, record):
        return _WAITS[plans[0].phase]
    pending, unread = (
        record.raised("InstallPlanPending"),
        record.plan and not view.is_complete(InstallPlan.KIND, csv.namespace),
    )
    return _WAITS.get(pending.reason, "") if pending and unread else ""


def _plans_for(view: View, subscription: Subscription) -> list[InstallPlan]:
    if subscription.current_csv == subscription.installed_csv:
        return []
    return [
        plan for plan in _unfinished_plans(view, subscription.namespace) if subscription.current_csv in plan.csv_names
    ]


@memoized
def _unfinished_plans(view: View, namespace: str) -> list[InstallPlan]:
    keys = sorted({subscription.plan.key for subscription in view.all(Subscription, namespace) if subscription.plan})
    return [plan for key in keys if (plan := view.get(InstallPlan, key)) and plan.phase in _WAITS]
