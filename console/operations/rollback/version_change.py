"""A reinstall at another version.

The backup has no objects of that version, so its RBAC comes from OLM's InstallPlan.
"""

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
from console.operations.reinstall.reinstall import Reinstall, installed_crds, own_csvs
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
    """Plan a reinstall in which the first member changes version and its children keep theirs."""
    member, namespace = members[0], members[0].subscription.namespace
    refuse_first(version_change_obstacles(view.partial, member.subscription, member.pin))
    refuse_first(found for child in members[1:] for found in same_version_obstacles(view.partial, child.subscription))
    for root in root_causes({Key(kinds.NAMESPACE, namespace, "")}, snapshot):
        raise refusal_for("OLM would not be able to install anything. The cause is", root)
    target = target_bundle(member, view)
    crds = crds_of((*member.csvs, target.csv.record) if target else member.csvs, view)
    if target:
        refuse_first(install_obstacles(view.partial, target.csv.record))
        for crd in crds:
            refuse_unreadable_data(member, target, crd, view)
    result = assess(members, view)
    if target and crds:
        result.checked.append(f"{member.pin} supports every API version in which its custom resources are stored.")
    elif not target:
        stored = listing(f"{crd.name} as {listing(crd.stored_versions)}" for crd in crds if crd.stored_versions)
        result.questions.append(
            f"Could not read the bundle of {member.pin}, so that version was not checked. If it does not start, "
            f"undo the run. Does it support this OperatorGroup{f', and can it read {stored}' if stored else ''}?"
        )
    if not result.resolves and (dependents := dependents_of(view, member.subscription)):
        result.questions.append(
            f"{listing(csv.name for csv in dependents)} requires this operator. If {member.pin} does not meet "
            "that requirement, OLM will refuse to install it after the current CSV is deleted, and you will "
            "have to undo the run. Does it meet the requirement?"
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
        result.checked.append(
            f"The schema of {listing(kept)} is not changed, so custom resources keep all their fields."
        )
    taken_over = in_phase(Ref(member.csv_key), "Installing", "Succeeded")
    targets = next((group.resolved for group in view.all(OperatorGroup, namespace)), ())
    return Reinstall(
        action,
        snapshot.source.user,
        summary,
        members,
        result,
        kept_crds=[*kept, *(crd for child in members[1:] if child.csv for crd in installed_crds(child.csv))],
        promises=(*_hold_promise(member), *_schema_promises(kept, view)),
        before_install=(*_leave_shared_plans(members, view), *_replace_deployments(member, target, view)),
        after_approval=(Wait((taken_over,), INSTALL_TIMEOUT, why=f"{member.pin} to take over the Deployments"),),
        after_install=(
            *([CopyRoles(member.csv_key, targets, why=bridge.WHY_RESTORED)] if targets != (namespace,) else ()),
            *_remove_leftovers(member, view),
            Wait((), hold=bridge.SETTLE, why="the operator's own RBAC to take effect"),
        ),
    )


def _hold_promise(member: Member) -> Iterator[Promise]:
    if member.spec_changes.get("installPlanApproval") == "Manual":
        key, who = member.subscription.key, listing(member.managers) or "Something"
        yield Promise(
            Equals(Ref(key), ("spec", "installPlanApproval"), ("Manual",)),
            f"{who[0].upper()}{who[1:]} has changed the approval of {key} from Manual, so OLM may upgrade the "
            f"operator from {member.pin} again. Set installPlanApproval to Manual and startingCSV to "
            f"{member.pin} in the source that the Subscription is deployed from.",
        )


def _schema_promises(crds: Sequence[str], view: FreshView) -> Iterator[Promise]:
    for document in filter(None, (view.document(Key(kinds.CRD, "", crd)) for crd in crds)) if view.live else ():
        unchanged = Unchanged.of(document)
        broken = (
            f"The schema of {unchanged.target.key} changed during the run, so its custom resources may have lost "
            "fields."
        )
        yield Promise(unchanged, broken)


def _notices(members: Sequence[Member], view: FreshView) -> Iterator[str]:
    subscription, changes = members[0].subscription, members[0].spec_changes
    if "channel" in changes:
        yield f"The Subscription moves to channel {changes['channel']}, which has {members[0].pin}."
    if changes.get("installPlanApproval") == "Manual" and not subscription.manual:
        others = listing(other.name for other in neighbours_of(members, view) if not other.manual)
        shared = (
            f" Operators in a namespace share InstallPlans, so upgrades of {others} will also need approval."
            if others
            else ""
        )
        yield (
            f"The approval of {subscription.name} changes to Manual. Otherwise OLM would upgrade it again "
            f"immediately.{shared}"
        )
    if others := listing(other.name for other in neighbours_of(members, view)):
        yield (
            f"Any upgrade of {others} is removed from the InstallPlan before approval. OLM then creates a separate "
            "InstallPlan for it."
        )
    if len(members) > 1:
        yield (f"The child operators keep their versions: {listing(child.subscription.name for child in members[1:])}.")


def _leave_shared_plans(members: Sequence[Member], view: FreshView) -> Iterator[Step]:
    plans = filter(None, (unapproved_plan(view, other) for other in neighbours_of(members, view)))
    for plan in {plan.key: plan for plan in plans}.values():
        if ours := own_csvs(members).intersection(plan.csv_names):
            yield drop_from_plan(plan, ours)


def _replace_deployments(member: Member, target: UnpackedBundle | None, view: FreshView) -> Iterator[Step]:
    for name, declared in target.csv.deployments.items() if target else ():
        present = view.document(Key(kinds.DEPLOYMENT, member.subscription.namespace, name))
        if present and Fields(present).at("spec", "selector").raw != declared.at("spec", "selector").raw:
            why = (
                f"{member.pin} uses a different selector, and a Deployment's selector cannot be changed. The "
                "operator is down until OLM creates the Deployment again."
            )
            yield Delete(present, if_present=True, restorable=False, why=why)


def _remove_leftovers(member: Member, view: FreshView) -> list[Step]:
    """Return the steps that delete what only the other version used.

    ServiceAccounts are kept: they may hold user settings.
    """
    orphans = {record.key: record for csv in member.csvs for record in orphaned_by(csv, view)}
    removals = [
        Delete(view.document_of(record), if_present=True, restorable=False, unless=(Owned(key),), why="")
        for key, record in orphans.items()
        if key.kind != kinds.SERVICE_ACCOUNT and is_made_by_olm(record)
    ]
    return bridge.bulk(
        removals,
        f"Delete the objects that {member.pin} does not use",
        "Only the previously installed version used these objects.",
    )
