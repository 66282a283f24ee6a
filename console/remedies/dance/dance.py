"""The dance's plan, in the order of its runbook."""

from collections.abc import Iterator, Sequence

from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.fields import Json
from console.model.kinds import Key
from console.model.record import Record, Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import count, listing
from console.remedies.conditions import Equals, Exists, Gone, OwnersLive, PlanCondition, RolledOut
from console.remedies.dance import bridge
from console.remedies.dance.dependents import deleted_with, orphaned_by, unbridged
from console.remedies.dance.pinning import INSTALL_TIMEOUT, adoption, pinned, restart_if_parent, success_of, unpinning
from console.remedies.dance.preflight import Assessment, assess, keys_of, with_its_cause
from console.remedies.dance.scope import Member, NeverInstalled, members_of
from console.remedies.dance.undo import undo_dance
from console.remedies.documents import owners_of, ref_of
from console.remedies.parts.lookups import involved, offered_channel
from console.remedies.plan import Plan
from console.remedies.reads import Reads
from console.remedies.remedy import Case, Refused, Remedy
from console.remedies.steps import Approve, Create, Delete, Step, Subscribe, Wait

DANCE = "dance"
_RECREATION = 10.0
_NO_BRIDGE = (
    "This file has none of the operator's ClusterRoles or webhook configurations, so the plan has no bridge for "
    "them, and they are gone until the CSV is back. Better to run olmconsole on the cluster. Go on without?"
)


def plan_dance(key: Key, snapshot: Snapshot, read: Reads) -> Plan:
    try:
        members = members_of(key, read)
    except NeverInstalled as refusal:
        raise with_its_cause(refusal, key, snapshot) from None
    assessment = assess(members, snapshot, read)
    csvs = [csv for member in members for csv in member.csvs]
    reinstalled = [member.csv for member in members if member.csv]
    lost = _documents([record for csv in csvs for record in deleted_with(csv, read)], read)
    returning = _documents([record for csv in reinstalled for record in deleted_with(csv, read)], read)
    clones = bridge.clones(lost, key.namespace)
    needs_bridge = any(csv.cluster_permissions or csv.webhooks or csv.targets == ("",) for csv in reinstalled)
    if not read.live and needs_bridge and all(ref_of(document).key.namespace for document in lost):
        assessment.questions.append(_NO_BRIDGE)
    plans = read.all(InstallPlan, key.namespace)
    unchanged = [Exists(record.ref) for record in (*(member.subscription for member in members), *csvs)]
    steps = (
        *_bridge(clones, assessment),
        *_delete(members, plans, read),
        *_subscribe(members, plans, read),
        *bridge.hand_over_webhooks(returning, clones),
        *_await_csvs(members, read),
        *bridge.hand_over_rbac(returning, clones, reinstalled),
        *_verify_and_unpin(members, read),
    )
    backed_up = [record for csv in csvs for record in (*orphaned_by(csv, read), *unbridged(csv, read))]
    children = f" and its {count(len(members) - 1, 'child', 'children')}" if len(members) > 1 else ""
    return Plan(
        summary=f"Reinstall {key.name}{children} as {listing(member.pin for member in members)}. The Subscription and "
        "CSV are deleted and made again; Deployments, CRDs and custom resources stay, and a bridge keeps the "
        "operator's permissions and webhooks meanwhile.",
        steps=steps,
        subject=key,
        premises=tuple(unchanged),
        checked=tuple(assessment.checked),
        warnings=(*assessment.warnings, *_upgrade_notices(members, read)),
        questions=tuple(assessment.questions),
        keep=(*lost, *_documents([*backed_up, *(plan for plan in plans if _is_ours(plan, members))], read)),
        fixes=tuple(assessment.fixes),
        healthy=tuple(sorted(keys_of(members))),
    )


def _documents(records: Sequence[Record], read: Reads) -> list[Json]:
    return [read.document_of(record) for record in {record.key: record for record in records}.values()]


def _bridge(clones: list[Json], assessment: Assessment) -> Iterator[Step]:
    why = "OLM deletes the operator's ClusterRoles and webhooks with its CSV, orphan or not."
    yield from bridge.bulk([Create(clone, why="") for clone in clones], "Build the bridge", why)
    # The last look before the point of no return, which a resumed run may reach days later.
    if ready := (*(Exists(ref_of(clone)) for clone in clones), *assessment.catalogs_ready):
        yield Wait(ready, 30, hold=bridge.SETTLE if clones else 0, why="the bridge and the catalog to be ready")


def _delete(members: list[Member], plans: list[InstallPlan], read: Reads) -> Iterator[Step]:
    # Children first: a parent that keeps a stale UID could otherwise stamp it on their CSVs, and so delete them.
    for member in reversed(members):
        document = read.document_of(member.subscription)
        why = "First, or OLM would answer the loss of the CSV with a plan of its own."
        yield Delete(document, orphan=True, if_present=member.child, why=why)
    # A sync that still holds the old Subscription would see the CSV gone, and plan the newest version unasked.
    yield Wait(
        tuple(Gone(member.subscription.ref) for member in members),
        hold=2,
        why="OLM to finish any sync of the deleted Subscriptions",
    )
    for member in members:
        if member.child:
            why = "Its parent re-creates it unpinned, and OLM would install the newest version."
            yield Subscribe(pinned(read.document_of(member.subscription), member.pin), theirs_only=True, why=why)
        elif member.managers or member.dependency:
            why = "While the CSV is there OLM installs nothing, so this is the safe moment to take its manager's."
            timeout = _RECREATION if member.managers else 0
            yield Subscribe(pinned(read.document_of(member.subscription), member.pin), timeout, why=why)
    for plan in plans:
        if _is_ours(plan, members) and plan.phase != "Complete" and not _is_shared(plan, members, read):
            why = "An old plan that never finished could still be approved, or create its CSV again."
            yield Delete(read.document_of(plan), if_present=True, restorable=False, why=why)
    for csv in (csv for member in members for csv in member.csvs):
        why = "Orphaned, its Deployments run on."
        yield Delete(read.document_of(csv), orphan=True, why=why)


def _is_ours(plan: InstallPlan, members: list[Member]) -> bool:
    return any(Key(kinds.CSV, plan.namespace, name) in _named(members) for name in plan.csv_names)


def _named(members: list[Member]) -> set[Key]:
    return keys_of(members) | {key for member in members for key in member.subscription.csv_keys}


def _is_shared(plan: InstallPlan, members: list[Member], read: Reads) -> bool:
    others = (
        subscription
        for subscription in read.all(Subscription, plan.namespace)
        if subscription.key not in keys_of(members)
    )
    return any(other.plan and other.plan.key == plan.key for other in others)


def _subscribe(members: list[Member], plans: list[InstallPlan], read: Reads) -> Iterator[Step]:
    family = [member.subscription for member in members]
    for member in members:
        yield Subscribe(
            pinned(read.document_of(member.subscription), member.pin),
            why="The same spec, held at the same version until the dance ends.",
        )
        yield from restart_if_parent(member.subscription, member.csv, family, read)
    yield Approve(
        members[0].subscription.namespace,
        {member.subscription.name: member.pin for member in members},
        tuple(plan.uid for plan in plans),
        why="Only a plan that installs what was there, and nothing else, is approved.",
    )


def _await_csvs(members: list[Member], read: Reads) -> Iterator[Step]:
    yield success_of([member.csv_key for member in members])
    ours = {member.subscription.name for member in members}
    adoptions = [
        adoption(Ref(member.csv_key), owner)
        for member in members
        for owner in (owners_of(read.document_of(member.csv)) if member.csv else ())
        if owner.get("kind") == kinds.SUBSCRIPTION and owner.get("name") in ours
    ]
    yield from bridge.bulk(adoptions, "Give the children's CSVs back to the parent", "It owned them before.")


def _verify_and_unpin(members: list[Member], read: Reads) -> Iterator[Step]:
    whole: list[PlanCondition] = []
    for member in members:
        key = member.subscription.key
        whole += (
            Equals(Ref(key), ("status", "installedCSV"), (member.pin,)),
            OwnersLive(key),
            OwnersLive(member.csv_key),
        )
        whole += (check(key) for key in member.deployments for check in (RolledOut, OwnersLive))
    yield Wait(tuple(whole), INSTALL_TIMEOUT, hold=2, why="the same version to run, with every owner UID matching")
    if upgradable := [member for member in members if _next_version(member, read) and not member.subscription.manual]:
        planned = (
            Equals(Ref(member.subscription.key), ("status", "currentCSV"), (member.pin,), True) for member in upgradable
        )
        yield Wait(tuple(planned), 30, optional=True, why="the next upgrade's plan, which stays unapproved")
    yield from (unpinning(read.document_of(member.subscription)) for member in reversed(members))


def _next_version(member: Member, read: Reads) -> str:
    channel = offered_channel(read, member.subscription)
    return channel.head if channel and channel.head != member.pin else ""


def _upgrade_notices(members: list[Member], read: Reads) -> Iterator[str]:
    for member in members:
        if head := _next_version(member, read):
            yield (
                f"The channel of {member.subscription.name} leads on to {head}. The plan for that upgrade appears "
                "at once, and is left for you to approve."
            )


def _for_finding(case: Case) -> Plan:
    finding, read = case.finding, case.read
    csvs = set(involved(finding, kinds.CSV))
    claiming = (
        subscription.key
        for subscription in read.all(Subscription, finding.object.key.namespace)
        if csvs & {*subscription.csv_keys}
    )
    key = next(iter(involved(finding, kinds.SUBSCRIPTION)), None) or next(claiming, None)
    if key is None:
        raise Refused(f"{finding.object.key} has no Subscription, so nothing could reinstall it.")
    return plan_dance(key, case.snapshot, read)


dance = Remedy(
    name=DANCE,
    title="Reinstall the operator at its version, under its running pods",
    changes="Clones the operator's RBAC and webhook configurations as a bridge. Deletes the Subscription and CSV, "
    "and those of its children, keeping what they own. Subscribes again, pinned, and approves that plan alone. "
    "Restarts a parent operator. Re-creates the RBAC that OLM has not, and removes the bridge and the pin.",
    permissions=(
        "get, list, create, patch, delete subscriptions; patch subscriptions/status",
        "get, list, patch, delete clusterserviceversions and installplans",
        "get, list, create, delete, bind, escalate roles and clusterroles (or hold all the operator's permissions)",
        "get, list, create, delete rolebindings, clusterrolebindings and webhook configurations",
        "get deployments; list, delete pods, for a parent",
        "to undo: create clusterserviceversions, and patch what the CSV owned",
    ),
    plan=_for_finding,
    last_resort=True,
    undo=undo_dance,
)
