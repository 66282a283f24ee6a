from msgspec import structs

from console.analysis.catalogs import followed_channel
from console.engine.conditions import Exists
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.operations.holds import hold_neighbours
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.choices import all_but_one
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows
from console.session.fresh import FreshView


@remedy(
    "delete-subscription",
    title="Delete the Subscription that is not needed",
    changes="Deletes the chosen duplicates, the Subscription that is bound to a copy, or one whose package is gone. "
    "What it owns is orphaned, so no CSV or child Subscription goes with it. If it is the namespace's last Manual "
    "Subscription, the neighbours that could upgrade are set to Manual first.",
    permissions=("delete, patch subscriptions",),
)
def delete_subscription(case: Case) -> Plan:
    subscription = existing(case.view, Subscription, case.finding.object.key)
    if case.finding.code == codes.SUBSCRIPTION_BOUND_TO_COPY:
        plan = _bound_to_copy(case.view, subscription)
    elif case.finding.code == codes.OPERATOR_NOT_IN_CATALOG:
        plan = _without_package(case, subscription)
    else:
        plan = _duplicate(case, subscription)
    deleted = (step.target.key for step in plan.steps if isinstance(step, Delete))
    holds = hold_neighbours([existing(case.view, Subscription, key) for key in deleted], case.view)
    steps, warnings = (*holds.steps, *plan.steps), (*holds.warnings, *plan.warnings)
    return structs.replace(plan, steps=steps, warnings=warnings, notice=holds.notice)


def _duplicate(case: Case, subscription: Subscription) -> Plan:
    view = case.view
    neighbours = view.all(Subscription, subscription.namespace)
    rivals = [other for other in neighbours if other.package == subscription.package and not other.deleting]
    if len(rivals) < 2:
        raise Refused(f"{subscription.name} is the only Subscription to {subscription.package} by now.", *CHECK_AGAIN)
    deleted, kept = all_but_one(case, rivals, _about)
    unclaimed = (
        f"Only {record.name} claims {record.installed_csv}. Afterwards {kept.name} must be linked to it (relink)."
        for record in deleted
        if record.installed_csv and not kept.installed_csv
    )
    return Plan(
        summary=f"{kept.name} is left as the one Subscription to {kept.package}. The operator keeps running, and "
        f"follows channel {kept.channel or '(default)'} with {'Manual' if kept.manual else 'Automatic'} approval.",
        steps=tuple(
            _delete(view, record, "OLM cannot satisfy two Subscriptions to one package.") for record in deleted
        ),
        premises=(Exists(kept.ref),),
        warnings=(*unclaimed, *revert_warnings(view, *deleted)),
        lasting_fix=CHANGE_THE_SOURCE,
        subject=deleted[0].key,
    )


def _about(subscription: Subscription) -> str:
    installed = f"has installed {subscription.installed_csv or 'nothing'}"
    return f"follows {subscription.catalog.name}/{subscription.channel or '(default)'} and {installed}"


def _bound_to_copy(view: FreshView, subscription: Subscription) -> Plan:
    copy = view.get(Csv, Key(kinds.CSV, subscription.namespace, subscription.installed_csv or subscription.current_csv))
    if copy is None or not copy.is_copy:
        raise Refused(f"{subscription.key} is not bound to a copy any longer.", *CHECK_AGAIN)
    return Plan(
        summary=f"{subscription.name} has installed nothing: {copy.name} runs in {copy.original_namespace}, "
        f"and goes on serving {copy.namespace} without this Subscription.",
        steps=(_delete(view, subscription, "It only points at a copy of another namespace's operator."),),
        warnings=revert_warnings(view, subscription),
        lasting_fix=CHANGE_THE_SOURCE,
    )


def _without_package(case: Case, subscription: Subscription) -> Plan:
    view = case.view
    if followed_channel(view.partial, subscription):
        raise Refused(f"{subscription.catalog.name} offers {subscription.package} again.", *CHECK_AGAIN)
    installed = subscription.installed_csv
    effect = f"{installed} keeps running, and is never upgraded again" if installed else "it has installed nothing"
    case.choose("Which Subscription should be deleted?", {subscription.name: effect})
    return Plan(
        summary=f"Without {subscription.name}, OLM can resolve {subscription.namespace} again: {effect}. "
        + what_follows(view, subscription.namespace),
        steps=(_delete(view, subscription, "While it cannot be resolved, no neighbour is installed or upgraded."),),
        warnings=revert_warnings(view, subscription),
        irreversible=("What OLM then installs for its neighbours.",),
        lasting_fix=CHANGE_THE_SOURCE,
    )


def _delete(view: FreshView, subscription: Subscription, why: str) -> Delete:
    return Delete(view.document_of(subscription), orphan=True, why=why)
