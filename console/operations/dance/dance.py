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
from console.operations.reinstall.reinstall import Reinstall, installed_crds, reinstall_plan
from console.operations.reinstall.scope import Member, keys_of, members_of
from console.session.fresh import FreshView

# These do not name the dance as their remedy, yet it fixes them, as it ends with a restart of the parent.
_ALSO_FIXED = (codes.STALE_OWNER_UID, codes.MISSING_OWNER)


def plan_dance(key: Key, snapshot: Snapshot, view: FreshView) -> Plan:
    members = members_of(key, view)
    if not members[0].pin and (roots := root_causes({key}, snapshot)):
        raise refusal_for(
            f"{key} has never installed a version, so there is nothing to reinstall. The cause is", roots[0]
        )
    _refuse_looping_children(members, snapshot)
    # Fresh reads come before the findings, one of which may still be within its grace.
    refuse_first([dance_obstacle(view.partial, members[0].subscription)])
    assessment = assess(members, view)
    _assess_findings(members, snapshot, assessment)
    children = f" and its {count(len(members) - 1, 'child', 'children')}" if len(members) > 1 else ""
    summary = (
        f"Reinstall {key.name}{children} as {listing(member.pin for member in members)}. The Subscription and "
        "CSV are deleted and created again. Deployments, CRDs and custom resources are kept, and temporary "
        "copies of the operator's RBAC and webhooks keep it working in the meantime."
    )
    crds = [crd for member in members if member.csv for crd in installed_crds(member.csv)]
    return reinstall_plan(Reinstall(DanceGoal.NAME, snapshot.source.user, summary, members, assessment, crds), view)


def _refuse_looping_children(members: Sequence[Member], snapshot: Snapshot) -> None:
    parents = {member.subscription.key for member in members}
    for finding in snapshot.findings:
        if finding.active and finding.code == codes.RECREATE_LOOP and finding.facts.owner in parents:
            cause = (
                f"The child Subscription {finding.object.key.name} is being deleted and created again in a loop, so "
                "it cannot be pinned for a reinstall."
            )
            raise refusal_for(f"{cause} The cause is", snapshot.finding(finding.caused_by) or finding)


def _assess_findings(members: Sequence[Member], snapshot: Snapshot, result: Assessment) -> None:
    ours = keys_of(members)
    roots = root_causes(ours, snapshot)
    for root in roots:
        if root.code == codes.UNEXPLAINED_FAILURE:
            result.questions.append(
                f"The cause of the fault is not known, so a reinstall may not help. {root.message} Reinstall anyway?"
            )
        elif root.object.key in ours and (DanceGoal.NAME in root.remedies or root.code in _ALSO_FIXED):
            result.checked.append(f"A reinstall fixes {root.code} on {root.object.key}.")
            result.fixes.append(root.id)
            if root.remedies and root.remedies[0] != DanceGoal.NAME:
                result.warnings.append(
                    f"The remedy {root.remedies[0]} is less disruptive than a reinstall. To try it first, run: "
                    f"olmconsole fix {root.id}"
                )
        else:
            raise refusal_for("A reinstall would not help, because the cause is", root)
    if not roots:
        result.warnings.append("No fault that a reinstall fixes was found on this operator.")
