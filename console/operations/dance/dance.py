"""The dance: a reinstall at the version that runs, for a fault that a reinstall fixes."""

from collections.abc import Sequence

from console.analysis.reinstall import dance_obstacle
from console.engine.plan import Plan
from console.graph.snapshot import Snapshot
from console.model import codes
from console.model.kinds import Key
from console.model.text import count, listing
from console.operations.goals import DanceGoal
from console.operations.reinstall.preflight import Assessment, assess, refusal_for, refuse_first, root_causes
from console.operations.reinstall.reinstall import Reinstall, reinstall_plan, sound_crds
from console.operations.reinstall.scope import Member, keys_of, members_of
from console.session.fresh import FreshView

# These do not name the dance as their remedy, yet it fixes them, as it ends with a restart of the parent.
_ALSO_FIXED = (codes.STALE_OWNER_UID, codes.MISSING_OWNER)


def plan_dance(key: Key, snapshot: Snapshot, view: FreshView) -> Plan:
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
    return reinstall_plan(Reinstall(DanceGoal.NAME, snapshot.source.user, summary, members, assessment, crds), view)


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
        elif root.object.key in ours and (DanceGoal.NAME in root.remedies or root.code in _ALSO_FIXED):
            result.checked.append(f"A dance fixes {root.code} on {root.object.key}.")
            result.fixes.append(root.id)
            if root.remedies and root.remedies[0] != DanceGoal.NAME:
                result.warnings.append(f"{root.remedies[0]} is gentler, and is what a fix of {root.id} tries first.")
        else:
            raise refusal_for("A dance cannot fix the cause,", root)
    if not roots:
        result.warnings.append("No fault that a dance fixes was found on this operator.")
