"""The plan of a reinstall, in the order of its runbook. A dance keeps the version, and a rollback changes it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import structs

from console.analysis.catalogs import followed_channel
from console.analysis.pending import unapproved_plan
from console.engine.conditions import Equals, Exists, Gone, OwnersLive, PlanCondition, RolledOut
from console.engine.documents import owners_of, ref_of
from console.engine.plan import Plan, Promise
from console.engine.steps import Approve, Create, Delete, ProbeApprover, Step, Subscribe, Wait
from console.engine.steps.plan_edits import PlanEdits, carried_by
from console.model import kinds
from console.model.csv import Csv
from console.model.fields import Json
from console.model.parsing import key_of
from console.model.record import Record, Ref
from console.model.subscription import InstallPlan, Subscription
from console.olm.v0.targets import ALL
from console.operations.reinstall import bridge, customizations, marker
from console.operations.reinstall.dependents import deleted_with, lost_with_copies, orphaned_by, unbridged
from console.operations.reinstall.pinning import (
    INSTALL_TIMEOUT,
    adoption,
    pinned,
    restart_if_parent,
    success_of,
    unpinning,
)
from console.operations.reinstall.preflight import Assessment
from console.operations.reinstall.scope import Member, keys_of, neighbours_of
from console.session.fresh import FreshView

_RECREATION = 10.0
_NO_BRIDGE = (
    "The input does not contain the operator's ClusterRoles or webhook configurations, so the plan cannot make "
    "temporary copies of them. The operator will be without them until the CSV is installed again. It is safer "
    "to run olmconsole against the cluster. Continue anyway?"
)


class Reinstall(NamedTuple):
    action: str
    user: str
    summary: str
    members: Sequence[Member]
    assessment: Assessment
    kept_crds: Sequence[str]
    promises: Sequence[Promise] = ()
    before_install: Sequence[Step] = ()  # With the CSVs gone, and the Subscriptions not yet back.
    after_approval: Sequence[Step] = ()
    after_install: Sequence[Step] = ()  # With the CSVs Succeeded, and the bridge still there.


def reinstall_plan(reinstall: Reinstall, view: FreshView) -> Plan:
    members, assessment = reinstall.members, reinstall.assessment
    key, csvs = members[0].subscription.key, [csv for member in members for csv in member.csvs]
    same = [member.csv for member in members if member.csv and not member.changes_version]
    deleted = _documents((record for csv in csvs for record in deleted_with(csv, view)), view)
    returning = _documents((record for csv in same for record in deleted_with(csv, view)), view)
    needs_bridge = any(csv.cluster_permissions or csv.webhooks or csv.targets == ALL for csv in csvs)
    if not view.live and needs_bridge and all(key_of(document).namespace for document in deleted):
        assessment.questions.append(_NO_BRIDGE)
    backed_up = [*deleted, *_documents(_own_plans(members, view), view)]
    for member in members:
        survivors = [record for csv in member.csvs for record in (*orphaned_by(csv, view), *unbridged(csv, view))]
        replaced = (*member.csvs, *survivors, *(record for csv in member.csvs for record in deleted_with(csv, view)))
        customizations.announce(member, _documents(replaced, view), view, assessment)
        backed_up += (*_documents(survivors, view), *customizations.config_maps(member, view))
    clones, note = bridge.clones(deleted, key.namespace), marker.marker_for(members, reinstall.action, reinstall.user)
    why = "If another tool approved the InstallPlan first, OLM would reset the objects that this run must keep."
    steps = (
        ProbeApprover(key, members[0].subscription.package, members[0].pin, why=why),
        marker.creation(note),
        *_bridge(clones, assessment),
        *_delete(members, view),
        *reinstall.before_install,
        *_subscribe(reinstall, view),
        *reinstall.after_approval,
        *bridge.hand_over_webhooks(returning, clones),
        *_await_csvs(members, view),
        *reinstall.after_install,
        *bridge.hand_over_rbac(returning, clones, same),
        *_verify_and_unpin(members, view),
        marker.removal(note),
    )
    return Plan(
        summary=reinstall.summary,
        steps=steps,
        subject=key,
        premises=tuple(Exists(record.ref) for record in (*(member.subscription for member in members), *csvs)),
        checked=tuple(assessment.checked),
        warnings=tuple(assessment.warnings),
        questions=tuple(assessment.questions),
        risks=tuple(assessment.risks),
        irreversible=tuple(filter(None, map(lost_with_copies, csvs))),
        promises=tuple(reinstall.promises),
        keep=tuple(backed_up),
        fixes=tuple(assessment.fixes),
        healthy=tuple(key for member in members for key in (member.subscription.key, member.csv_key)),
        marker=key_of(note),
    )


def installed_crds(csv: Csv) -> list[str]:
    """Return the CRDs that need not be applied again. Another operator may have installed a newer schema since."""
    has_run = "Succeeded" in (csv.phase, *(past.phase for past in csv.past))
    unmet = {need.name for need in csv.requirements if need.kind == kinds.CRD and need.status != "Present"}
    return [crd for crd in csv.owned_crds if has_run and crd not in unmet]


def _documents(records: Iterable[Record], view: FreshView) -> list[Json]:
    return [view.document_of(record) for record in {record.key: record for record in records}.values()]


def _bridge(clones: list[Json], assessment: Assessment) -> Iterator[Step]:
    why = "OLM always deletes the operator's ClusterRoles and webhooks together with its CSV."
    yield from bridge.bulk(
        [Create(clone, why="") for clone in clones], "Create temporary copies of the operator's RBAC and webhooks", why
    )
    # The last look before the point of no return, which a resumed run may reach days later.
    if ready := (*(Exists(ref_of(clone)) for clone in clones), *assessment.catalogs_ready):
        yield Wait(
            ready, 30, hold=bridge.SETTLE if clones else 0, why="the temporary copies and the catalog to be ready"
        )


def _delete(members: Sequence[Member], view: FreshView) -> Iterator[Step]:
    # Children first: a parent that keeps a stale UID could otherwise stamp it on their CSVs, and so delete them.
    for member in reversed(members):
        why = (
            "The Subscription is deleted before the CSV. Otherwise OLM would start installing a version of its own "
            "choice."
        )
        yield Delete(member.document, orphan=True, if_present=member.child, why=why)
    # A sync that still holds the old Subscription would see the CSV gone, and plan the newest version unasked.
    gone = tuple(Gone(member.subscription.ref) for member in members)
    yield Wait(gone, hold=2, why="OLM to finish processing the deleted Subscriptions")
    for member in members:
        if member.child:
            why = (
                "The parent operator re-creates this Subscription without a pin, and OLM would then install the "
                "latest version."
            )
            yield Subscribe(pinned(member.final, member.pin), theirs_only=True, why=why)
        elif why := _why_subscribe_early(member, members, view):
            yield Subscribe(pinned(member.final, member.pin), _RECREATION if member.managers else 0, why=why)
    awaited = {other.plan.key for other in neighbours_of(members, view) if other.plan}
    for plan in _own_plans(members, view):
        if plan.phase != "Complete" and plan.key not in awaited:
            why = "This old InstallPlan never finished. It could still be approved, or create its CSV again."
            yield Delete(view.document_of(plan), if_present=True, restorable=False, why=why)
    for csv in (csv for member in members for csv in member.csvs):
        yield Delete(view.document_of(csv), orphan=True, why="The operator's Deployments keep running.").with_condition(
            view
        )


def _why_subscribe_early(member: Member, members: Sequence[Member], view: FreshView) -> str:
    """Return why the Subscription must be created before the CSV is deleted, or an empty string if it need not be."""
    if member.managers or member.dependency:
        return (
            "OLM installs nothing while the old CSV exists, so this is the safe time to pin a Subscription that is "
            "re-created automatically."
        )
    if member.spec_changes and neighbours_of(members, view):
        return (
            "This comes before the CSV is deleted. With no Manual Subscription in the namespace, OLM would upgrade "
            "the other operators automatically."
        )
    return ""


def own_csvs(members: Sequence[Member]) -> set[str]:
    named = (*keys_of(members), *(key for member in members for key in member.subscription.csv_keys))
    return {key.name for key in named if key.kind == kinds.CSV}


def _own_plans(members: Sequence[Member], view: FreshView) -> list[InstallPlan]:
    plans = view.all(InstallPlan, members[0].subscription.namespace)
    return [plan for plan in plans if not own_csvs(members).isdisjoint(plan.csv_names)]


def without_neighbours(edits: PlanEdits, ours: Collection[Subscription], own: set[str], view: FreshView) -> PlanEdits:
    """Return the edits with the other operators' upgrades left out, as OLM adds them to every new InstallPlan in the
    namespace.

    `own` names our CSVs.
    """
    keys, namespace = {subscription.key for subscription in ours}, next(iter(ours)).namespace
    neighbours = [other for other in view.all(Subscription, namespace) if other.key not in keys]
    plans = filter(None, (unapproved_plan(view, neighbour) for neighbour in neighbours))
    waiting = {csv for plan in plans for csv in carried_by(plan)} - own
    return structs.replace(edits, leave_out=tuple(sorted(waiting)), hold_back=tuple(other.name for other in neighbours))


def _subscribe(reinstall: Reinstall, view: FreshView) -> Iterator[Step]:
    members = reinstall.members
    family, namespace = [member.subscription for member in members], members[0].subscription.namespace
    for member in members:
        why = "With startingCSV and Manual approval, OLM cannot install another version."
        made = not member.child and _why_subscribe_early(member, members, view)
        title = f"Make sure that {member.subscription.key} is still pinned" if made else ""
        yield Subscribe(pinned(member.final, member.pin), why=why, title=title)
        yield from restart_if_parent(member.subscription, member.csv, family, view)
    edits = customizations.plan_edits(members, reinstall.kept_crds)
    if members[0].spec_changes:  # A dance is refused while another upgrade is pending. A rollback is not.
        edits = without_neighbours(edits, family, own_csvs(members), view)
    yield Approve(
        namespace,
        {member.subscription.name: member.pin for member in members},
        tuple(plan.uid for plan in view.all(InstallPlan, namespace)),
        edits=edits,
        kept=tuple(customizations.kept_content(members, reinstall.kept_crds, view)),
        why="The InstallPlan is approved only if it installs this version and nothing else.",
    )
    for member in members:
        yield from customizations.adopt_kept_objects(member, view)


def _await_csvs(members: Sequence[Member], view: FreshView) -> Iterator[Step]:
    yield success_of([member.csv_key for member in members])
    ours = {member.subscription.name for member in members}
    adoptions = [
        adoption(Ref(member.csv_key), owner)
        for member in members
        for owner in (owners_of(view.document_of(member.csv)) if member.csv else ())
        if owner.get("kind") == kinds.SUBSCRIPTION and owner.get("name") in ours
    ]
    yield from bridge.bulk(
        adoptions,
        "Make the parent Subscription the owner of the child CSVs again",
        "The parent owned these CSVs before the run.",
    )


def _verify_and_unpin(members: Sequence[Member], view: FreshView) -> Iterator[Step]:
    working: list[PlanCondition] = []
    planned: list[PlanCondition] = []
    for member in members:
        key, channel = member.subscription.key, followed_channel(view.partial, member.subscription)
        working += (
            Equals(Ref(key), ("status", "installedCSV"), (member.pin,)),
            *map(OwnersLive, (key, member.csv_key)),
        )
        if not member.changes_version:
            working += (check(deployment) for deployment in member.deployments for check in (RolledOut, OwnersLive))
        if channel and channel.head != member.pin and not member.subscription.manual and not member.spec_changes:
            planned.append(Equals(Ref(key), ("status", "currentCSV"), (member.pin,), negated=True))
    yield Wait(tuple(working), INSTALL_TIMEOUT, hold=2, why="that version to be running, with valid owner references")
    if planned:
        yield Wait(
            tuple(planned),
            30,
            optional=True,
            why="OLM to create the InstallPlan for the next upgrade (it will not be approved)",
        )
    yield from (unpinning(member.final) for member in reversed(members))
