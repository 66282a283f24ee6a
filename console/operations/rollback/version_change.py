"""A reinstall at another version. The backup has nothing of that one, so its RBAC comes from OLM's plan."""

from collections.abc import Iterator, Sequence

from console.analysis.pending import unapproved_plan
from console.analysis.reinstall import dependents_of, install_obstacles, same_version_obstacles
from console.analysis.rollback import channel_with, version_change_obstacles
from console.engine.conditions import Equals, Owned, Unchanged, in_phase
from console.engine.dependents import is_made_by_olm
from console.engine.plan import Promise
from console.engine.steps import Delete, Step, Wait
from console.engine.steps.copy_roles import CopyRoles
from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.record import Ref
from console.model.text import listing
from console.operations.reinstall import bridge
from console.operations.reinstall.dependents import crds_of, orphaned_by
from console.operations.reinstall.pinning import INSTALL_TIMEOUT, drop_from_plan
from console.operations.reinstall.preflight import assess, refusal_for, refuse_first, root_causes
from console.operations.reinstall.reinstall import Reinstall, own_csvs, sound_crds
from console.operations.reinstall.scope import Member, neighbours_of
from console.operations.rollback.target import (
    refuse_predicted_failure,
    refuse_pruning,
    refuse_unreadable_data,
    target_bundle,
)
from console.preview.bundle import UnpackedBundle
from console.session.fresh import FreshView


def at_version(member: Member, csv: str, view: FreshView, *, channel: str = "", held: bool = True) -> Member:
    channel = channel or channel_with(view.partial, member.subscription, csv) or ""
    changes: Json = {"startingCSV": csv, "installPlanApproval": "Manual"} if held else {"startingCSV": csv}
    if channel not in ("", member.subscription.channel):
        changes["channel"] = channel
    return member._replace(pin=csv, spec_changes=changes, csvs=tuple(sorted(member.csvs, key=lambda c: c.sort_version)))


def version_change(
    action: str, summary: str, members: Sequence[Member], snapshot: Snapshot, view: FreshView, *, back: bool
) -> Reinstall:
    """The first member changes its version. Its children are reinstalled at theirs."""
    member, namespace = members[0], members[0].subscription.namespace
    refuse_first(version_change_obstacles(view.partial, member.subscription, member.pin))
    refuse_first(found for child in members[1:] for found in same_version_obstacles(view.partial, child.subscription))
    for root in root_causes({Key(kinds.NAMESPACE, namespace, "")}, snapshot):
        raise refusal_for("OLM would install nothing, because of", root)
    target = target_bundle(member, view)
    crds = crds_of((*member.csvs, target.csv.record) if target else member.csvs, view)
    if target:
        refuse_first(install_obstacles(view.partial, target.csv.record))
        for crd in crds:
            refuse_unreadable_data(member, target, crd, view)
    result = assess(members, view)
    if target and crds:
        result.checked.append(f"{member.pin} has every version in which its custom resources are stored.")
    elif not target:
        stored = listing(f"{crd.name} as {listing(crd.stored_versions)}" for crd in crds if crd.stored_versions)
        result.questions.append(
            f"The bundle of {member.pin} could not be read, so nothing of it could be checked. Does it support "
            f"this OperatorGroup{f', and read {stored}' if stored else ''}? If it does not start, undo the run."
        )
    if not result.resolves and (dependents := dependents_of(view, member.subscription)):
        result.questions.append(
            f"{listing(csv.name for csv in dependents)} requires it. If {member.pin} does not satisfy that, OLM "
            "refuses after the CSV is deleted, and the run must be undone. Does it?"
        )
    result.warnings += _notices(members, view)
    # An older schema would prune the fields that it does not know, so the newer one stays wherever it can.
    needed = {(api.crd, api.version) for api in target.csv.owned_crds} if target else set()
    kept = [crd.name for crd in crds if back and all(v in crd.served for name, v in needed if name == crd.name)]
    for crd in crds if back and target else ():
        if target and crd.name not in kept:
            refuse_pruning(member, target, crd, view)
    if target:
        refuse_predicted_failure(member, target, kept, view)
    if kept:
        result.checked.append(f"{listing(kept)} stays as it is, so no field of a custom resource is pruned.")
    taken_over = in_phase(Ref(member.csv_key), "Installing", "Succeeded")
    targets = next((group.resolved for group in view.all(OperatorGroup, namespace)), ())
    return Reinstall(
        action,
        snapshot.source.user,
        summary,
        members,
        result,
        kept_crds=[*kept, *(crd for child in members[1:] if child.csv for crd in sound_crds(child.csv))],
        promises=(*_hold_promise(member), *_schema_promises(kept, view)),
        before_install=(*_leave_shared_plans(members, view), *_replace_deployments(member, target, view)),
        after_approval=(Wait((taken_over,), INSTALL_TIMEOUT, why=f"{member.pin} to take over the Deployments"),),
        after_install=(
            *([CopyRoles(member.csv_key, targets, why=bridge.WHY_RESTORED)] if targets != (namespace,) else ()),
            *_remove_leftovers(member, view),
            Wait((), hold=bridge.SETTLE, why="its own RBAC to take effect"),
        ),
    )


def _hold_promise(member: Member) -> Iterator[Promise]:
    if member.spec_changes.get("installPlanApproval") == "Manual":
        key, who = member.subscription.key, listing(member.managers) or "Something"
        yield Promise(
            Equals(Ref(key), ("spec", "installPlanApproval"), ("Manual",)),
            f"{who[0].upper()}{who[1:]} has removed the hold: {key} is no longer Manual, so OLM may upgrade it from "
            f"{member.pin} again. Set installPlanApproval to Manual and startingCSV to {member.pin} wherever the "
            "Subscription is applied from.",
        )


def _schema_promises(crds: Sequence[str], view: FreshView) -> Iterator[Promise]:
    for document in filter(None, (view.document(Key(kinds.CRD, "", crd)) for crd in crds)) if view.live else ():
        unchanged = Unchanged.of(document)
        broken = f"The schema of {unchanged.target.key} has changed during the run, so fields may have been pruned."
        yield Promise(unchanged, broken)


def _notices(members: Sequence[Member], view: FreshView) -> Iterator[str]:
    subscription, changes = members[0].subscription, members[0].spec_changes
    if "channel" in changes:
        yield f"Its channel becomes {changes['channel']}, which has {members[0].pin}."
    if changes.get("installPlanApproval") == "Manual" and not subscription.manual:
        others = listing(other.name for other in neighbours_of(members, view) if not other.manual)
        shared = f" Plans are shared, so {others} then needs approval too." if others else ""
        yield f"{subscription.name} becomes Manual, or OLM would upgrade it at once.{shared}"
    if others := listing(other.name for other in neighbours_of(members, view)):
        yield f"Any upgrade of {others} is taken out of the plan that is approved, and waits in another."
    if len(members) > 1:
        yield f"Its children, {listing(child.subscription.name for child in members[1:])}, keep their versions."


def _leave_shared_plans(members: Sequence[Member], view: FreshView) -> Iterator[Step]:
    plans = filter(None, (unapproved_plan(view, other) for other in neighbours_of(members, view)))
    for plan in {plan.key: plan for plan in plans}.values():
        if ours := own_csvs(members).intersection(plan.csv_names):
            yield drop_from_plan(plan, ours)


def _replace_deployments(member: Member, target: UnpackedBundle | None, view: FreshView) -> Iterator[Step]:
    for name, declared in target.csv.deployments.items() if target else ():
        present = view.document(Key(kinds.DEPLOYMENT, member.subscription.namespace, name))
        if present and Fields(present).at("spec", "selector").raw != declared.at("spec", "selector").raw:
            why = f"{member.pin} has another selector, which cannot be changed. The operator is down until it is back."
            yield Delete(present, if_present=True, restorable=False, why=why)


def _remove_leftovers(member: Member, view: FreshView) -> list[Step]:
    """A ServiceAccount stays, as it may carry a user's settings."""
    orphans = {record.key: record for csv in member.csvs for record in orphaned_by(csv, view)}
    removals = [
        Delete(view.document_of(record), if_present=True, restorable=False, unless=(Owned(key),), why="")
        for key, record in orphans.items()
        if key.kind != kinds.SERVICE_ACCOUNT and is_made_by_olm(record)
    ]
    return bridge.bulk(removals, f"Remove what {member.pin} has not taken over", "Only the other version had it.")
