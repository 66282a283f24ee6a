"""The two steps of a reinstall that must answer to what OLM and others do meanwhile."""

from console.model import kinds
from console.model.fields import Json
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.remedies.conditions import Exists
from console.remedies.documents import agrees, is_deleting, owners_of, ref_of, with_metadata
from console.remedies.engine.hands import Done, Hands, despite_conflicts
from console.remedies.engine.judging import unmet
from console.remedies.engine.updates import Stop
from console.remedies.steps import Approve, Subscribe

_UNRESOLVED = {"status": dict.fromkeys(("installedCSV", "currentCSV", "state", "installPlanRef", "installplan"))}
_TROUBLES = ("ResolutionFailed", "BundleUnpackFailed", "InstallPlanFailed", "BundleUnpacking")


def subscribe(step: Subscribe, hands: Hands) -> Done:
    key, cluster, uid = step.target.key, hands.cluster, ""
    if step.wait_for_manager:
        theirs = Exists(step.target)
        hands.wait(f"its manager to create {key}", lambda: unmet(cluster, theirs), step.wait_for_manager, optional=True)

    def pin(document: Json | None) -> Json | None:
        return None if document is None or agrees(document, step.pin) else step.pin

    def attempt() -> bool:
        nonlocal uid
        existing = cluster.get(key)
        if existing and not is_deleting(existing):
            uid = ref_of(existing).uid
            return hands.amend(key, pin) | hands.adopt(ref_of(existing), owners_of(step.document))
        if step.theirs_only:
            return False
        if existing:
            hands.await_gone(ref_of(existing))
        owners = hands.live_owners(owners_of(step.document), key.namespace)
        uid = ref_of(cluster.create(with_metadata(step.document, ownerReferences=owners))).uid
        return True

    return Done(despite_conflicts(key, attempt) or hands.again, uid)


def approve(step: Approve, hands: Hands) -> Done:
    wrote = hands.again

    def not_yet() -> str:
        nonlocal wrote
        cluster, namespace = hands.cluster, step.namespace
        absent = [name for name in step.csvs.values() if not cluster.get(Key(kinds.CSV, namespace, name))]
        if not absent:
            return ""
        plans: dict[Key, None] = {}
        for name, csv in step.csvs.items():
            subscription = parse_record(cluster.get(Key(kinds.SUBSCRIPTION, namespace, name)))
            if not isinstance(subscription, Subscription):
                return f"Subscription {name} does not exist"
            if csv not in absent:
                continue
            if not subscription.current_csv:
                return _trouble(subscription) or f"Subscription {name} has no InstallPlan yet"
            plan = subscription.plan
            if subscription.current_csv != csv or not plan or plan.uid in step.old_plans or not cluster.get(plan.key):
                wrote |= _resolve_again(subscription, csv, hands)
                return f"OLM is resolving Subscription {name} again"
            plans[plan.key] = None
        for key in plans:
            wrote |= hands.amend(key, lambda document: _approval(document, step))
        return f"{listing(absent)} not created yet"

    hands.wait(f"OLM to reinstall {listing(step.csvs.values())}", not_yet, step.timeout)
    return Done(wrote)


def _trouble(subscription: Subscription) -> str:
    raised = next(filter(None, map(subscription.raised, _TROUBLES)), None)
    return f"{raised.type}: {raised.message or raised.reason}" if raised else ""


def _resolve_again(subscription: Subscription, csv: str, hands: Hands) -> bool:
    """OLM resolves nothing for a Subscription that waits for a plan, even a wrong one or one that is gone.

    It may have chosen before the pin was set. Or, as it writes a status by name, a sync that began with the
    deleted Subscription may have left that one's status on the new one.
    """
    if subscription.starting_csv != csv:
        raise Stop(
            f"{subscription.key} is going to {subscription.current_csv}, not {csv}: whoever manages it removed the "
            "pin. Nothing was approved. Pause that manager before you go on."
        )

    def changes_for(document: Json | None) -> Json | None:
        arrived = hands.cluster.get(Key(kinds.CSV, subscription.namespace, csv))
        return _UNRESOLVED if parse_record(document) == subscription and not arrived else None

    return hands.amend(subscription.key, changes_for, status=True)


def _approval(document: Json | None, step: Approve) -> Json | None:
    plan = parse_record(document)
    if not isinstance(plan, InstallPlan):
        return None
    if plan.phase == "Failed":
        reasons = (each.message for each in plan.conditions if each.message)
        raise Stop(f"{plan.key} failed: {next(reasons, plan.message)}")
    if plan.approved or plan.phase != "RequiresApproval":
        return None
    carried = {*plan.csv_names, *(each.csv for each in plan.lookups), *(each.resolving for each in plan.steps)}
    if others := sorted(carried - {"", *step.csvs.values()}):
        raise Stop(
            f"{plan.key} would also install {listing(others)}, so it was not approved. "
            "If you want that too, approve it yourself and resume. Undo needs no plan."
        )
    return {"spec": {"approved": True}}
