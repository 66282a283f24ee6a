"""The dance: a reinstall at the version that runs, for a fault that a reinstall fixes."""

from collections.abc import Sequence

from console.analysis.reinstall import dance_obstacle
from console.graph.snapshot import Snapshot
from console.model import codes
from console.model.kinds import Key
from console.model.text import count, listing
from console.remedies.dance.preflight import Assessment, assess, refusal_for, refuse_first, root_causes
from console.remedies.dance.reinstall import Reinstall, reinstall_plan, sound_crds
from console.remedies.dance.scope import Member, keys_of, members_of
from console.remedies.dance.undo import undo_reinstall
from console.remedies.plan import Plan
from console.remedies.remedy import Case, Refused, Remedy
from console.session.fresh import FreshView

DANCE = "dance"
PERMISSIONS = (
    "get, list, create, patch, delete subscriptions; patch subscriptions/status",
    "get, list, patch, delete clusterserviceversions and installplans; patch installplans/status",
    "get, list, create, delete, bind, escalate roles and clusterroles (or hold all the operator's permissions)",
    "patch roles; get, list, create, delete rolebindings, clusterrolebindings and webhook configurations",
    "get, list, patch serviceaccounts and services; get, patch configmaps and, optionally, secrets",
    "get, list deployments and pods; delete pods, for a parent",
    "to undo: create clusterserviceversions, and patch what the CSV owned",
)
# These do not name the dance as their remedy, yet it fixes them, as it ends with a restart of the parent.
_ALSO_FIXED = (codes.STALE_OWNER_UID, codes.MISSING_OWNER)


def plan_dance(key: Key, snapshot: Snapshot, view: FreshView) -> Plan:
    view = view.as_collected
    members = members_of(key, view)
    if not members[0].pin and (roots := root_causes({key}, snapshot)):
        raise refusal_for(
            f"{key} has never installed anything, so there is nothing to reinstall. The cause is", roots[0]
        )
    _refuse_looping_children(members, snapshot)
    # Fresh reads come before the findings, one of which may still be within its grace.
    refuse_first([dance_obstacle(view.partial, members[0].subscription)])
    assessment = assess(members, view)
    _weigh_findings(members, snapshot, assessment)
    children = f" and its {count(len(members) - 1, 'child', 'children')}" if len(members) > 1 else ""
    summary = (
        f"Reinstall {key.name}{children} as {listing(member.pin for member in members)}. The Subscription and "
        "CSV are deleted and made again; Deployments, CRDs and custom resources stay, and a bridge keeps the "
        "operator's permissions and webhooks meanwhile."
    )
    crds = [crd for member in members if member.csv for crd in sound_crds(member.csv)]
    return reinstall_plan(Reinstall(DANCE, snapshot.source.user, summary, members, assessment, crds), view)


def _refuse_looping_children(members: Sequence[Member], snapshot: Snapshot) -> None:
    parents = {member.subscription.key for member in members}
    for finding in snapshot.findings:
        if finding.active and finding.code == codes.RECREATE_LOOP and finding.facts.owner in parents:
            cause = f"Its child {finding.object.key.name} is in a loop, and a dance cannot pin what keeps vanishing."
            raise refusal_for(f"{cause} The cause is", snapshot.finding(finding.caused_by) or finding)


def _weigh_findings(members: Sequence[Member], snapshot: Snapshot, result: Assessment) -> None:
    ours = keys_of(members)
    roots = root_causes(ours, snapshot)
    for root in roots:
        if root.code == codes.UNEXPLAINED_FAILURE:
            result.questions.append(f"The cause is not known, so a dance may not help. {root.message} Try it?")
        elif root.object.key in ours and (DANCE in root.remedies or root.code in _ALSO_FIXED):
            result.checked.append(f"A dance fixes {root.code} on {root.object.key}.")
            result.fixes.append(root.id)
            if root.remedies and root.remedies[0] != DANCE:
                result.warnings.append(f"{root.remedies[0]} is gentler, and is what a fix of {root.id} tries first.")
        else:
            raise refusal_for("A dance cannot fix the cause,", root)
    if not roots:
        result.warnings.append("No fault that a dance fixes was found on this operator.")


def _for_finding(case: Case) -> Plan:
    if (key := case.finding.facts.subscription) is None:
        raise Refused(f"{case.finding.object.key} has no Subscription, so nothing could reinstall it.")
    return plan_dance(key, case.snapshot, case.view)


dance = Remedy(
    name=DANCE,
    title="Reinstall the operator at its version, under its running pods",
    changes="Clones the operator's RBAC and webhook configurations as a bridge. Deletes the Subscription and CSV, "
    "and those of its children, keeping what they own. Subscribes again, pinned, and approves that plan alone, "
    "without its steps for the ServiceAccounts, Services, ConfigMaps, Secrets and CRDs that exist. Restarts a parent "
    "operator. Re-creates the RBAC that OLM has not, and removes the bridge and the pin.",
    permissions=PERMISSIONS,
    plan=_for_finding,
    last_resort=True,
    undo=undo_reinstall,
)
