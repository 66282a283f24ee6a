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
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows
from console.session.fresh import FreshView


@remedy(
    "delete-subscription",
    title="Delete the Subscription that is not needed",
    changes="Deletes the duplicates that you choose, a Subscription that is bound to a copied CSV, or a Subscription "
    "whose package no longer exists. The objects that it owns are kept, so no CSV or child Subscription is "
    "deleted. If it is the last Manual Subscription in the namespace, the other Subscriptions that could "
    "upgrade are set to Manual first.",
    fixes=(codes.OPERATOR_NOT_IN_CATALOG, codes.SUBSCRIPTION_BOUND_TO_COPY, codes.SUBSCRIPTION_DUPLICATE),
    permissions=(requires("delete patch", kinds.SUBSCRIPTION),),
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
        raise Refused(
            f"{subscription.name} is now the only Subscription to package {subscription.package}.", *CHECK_AGAIN
        )
    deleted, kept = all_but_one(case, rivals, _about)
    unclaimed = (
        (
            f"Only Subscription {record.name} is linked to {record.installed_csv}. After this fix, link "
            f"Subscription {kept.name} to it with the remedy relink."
        )
        for record in deleted
        if record.installed_csv and not kept.installed_csv
    )
    return Plan(
        summary=f"Keep {kept.name} as the only Subscription to package {kept.package}. The operator keeps running, and "
        f"follows channel {kept.channel or '(default)'} with {'Manual' if kept.manual else 'Automatic'} "
        "approval.",
        steps=tuple(
            _delete(view, record, "OLM cannot resolve two Subscriptions to the same package in one namespace.")
            for record in deleted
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
        raise Refused(f"{subscription.key} is no longer bound to a copied CSV.", *CHECK_AGAIN)
    return Plan(
        summary=f"Delete Subscription {subscription.name}, which has not installed anything. {copy.name} runs in "
        f"namespace {copy.original_namespace}, and keeps serving namespace {copy.namespace} without this "
        "Subscription.",
        steps=(
            _delete(view, subscription, "This Subscription only refers to a copy of a CSV from another namespace."),
        ),
        warnings=revert_warnings(view, subscription),
        lasting_fix=CHANGE_THE_SOURCE,
    )


def _without_package(case: Case, subscription: Subscription) -> Plan:
    view = case.view
    if followed_channel(view.partial, subscription):
        raise Refused(f"Catalog {subscription.catalog.name} offers package {subscription.package} again.", *CHECK_AGAIN)
    installed = subscription.installed_csv
    effect = (
        f"{installed} keeps running, but will no longer be upgraded"
        if installed
        else "the Subscription has not installed anything"
    )
    case.choose("Which Subscription should be deleted?", {subscription.name: effect})
    return Plan(
        summary=(
            f"Delete Subscription {subscription.name}, so that OLM can resolve namespace {subscription.namespace} "
            f"again ({effect}). "
        )
        + what_follows(view, subscription.namespace),
        steps=(
            _delete(
                view,
                subscription,
                "While this Subscription cannot be resolved, OLM installs and upgrades nothing in the namespace.",
            ),
        ),
        warnings=revert_warnings(view, subscription),
        irreversible=("Undo does not revert what OLM then installs for the other Subscriptions.",),
        lasting_fix=CHANGE_THE_SOURCE,
    )


def _delete(view: FreshView, subscription: Subscription, why: str) -> Delete:
    return Delete(view.document_of(subscription), orphan=True, why=why)
