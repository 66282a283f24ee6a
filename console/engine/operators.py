"""The operators that a plan touches."""

from collections.abc import Iterable, Iterator

from console.engine.plan import Plan
from console.engine.steps.bulk import sampled
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.subscription import InstallPlan, Subscription
from console.model.workloads import Deployment
from console.state.view import View


def touched_operators(plan: Plan, view: View) -> tuple[Key, ...]:
    """Return the Subscriptions and CSVs that the plan affects, so that no remedy has to list them."""
    written = (target.key for step in sampled(plan.steps) if (target := step.subject()))
    operators = operators_among((plan.subject, *plan.healthy, *written), view)
    csvs = {key for key in operators if key.kind == kinds.CSV}
    subscribed = (found.key for key in csvs for found in view.all(Subscription, key.namespace) if key in found.csv_keys)
    # One that is absent now, and that the plan does not bring, is not missed afterwards.
    return tuple(
        key
        for key in dict.fromkeys((*operators, *sorted(subscribed)))
        if key in plan.healthy or _is_there(key, plan, view)
    )


def _is_there(key: Key, plan: Plan, view: View) -> bool:
    """In a run of several plans, a Subscription that has installed nothing yet may wait for a later plan."""
    record = view.find(key)
    if isinstance(record, Subscription) and (record.is_pin or (plan.stage and not record.installed_csv)):
        return False
    return record is not None and not (isinstance(record, ClusterExtension) and not record.installed_bundle)


def operators_among(keys: Iterable[Key], view: View) -> tuple[Key, ...]:
    return tuple(dict.fromkeys(operator for key in keys for operator in _operators_of(key, view)))


def _operators_of(key: Key, view: View) -> Iterator[Key]:
    record = view.find(key) if key.kind in (kinds.CSV, kinds.INSTALL_PLAN, kinds.DEPLOYMENT) else None
    is_original_csv = key.kind == kinds.CSV and not (isinstance(record, Csv) and record.is_copy)
    if key.kind in (kinds.SUBSCRIPTION, kinds.CLUSTER_EXTENSION) or is_original_csv:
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
    """Yield a sentence for each upgrade that followed from the run, which undo cannot revert."""
    for path, csv in installed_csvs(view, plan.operators).items():
        if csv and (before := plan.installed.get(path)) and csv != before:
            yield f"Subscription {path} was upgraded from {before} to {csv}, and OLM does not downgrade."
