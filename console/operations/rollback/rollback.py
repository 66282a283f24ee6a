"""Going back to an earlier version, and forward where the catalog has no edge. OLM itself can do neither."""

from collections.abc import Iterator

from msgspec import structs

from console.analysis.catalogs import followed_channel
from console.analysis.rollback import previous_version
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.graph.snapshot import Snapshot
from console.model.commands import olmconsole
from console.model.kinds import Key
from console.model.subscription import InstallPlan
from console.model.text import listing
from console.operations.goals import ReinstallGoal, RollbackGoal
from console.operations.reinstall.reinstall import reinstall_plan
from console.operations.reinstall.scope import Member, members_of
from console.operations.rollback.target import csv_named
from console.operations.rollback.version_change import at_version, version_change
from console.session.fresh import FreshView

_MEANWHILE = (
    "CRDs and custom resources are kept, and temporary copies of the operator's RBAC and webhooks keep it working "
    "in the meantime."
)


def plan_rollback(key: Key, snapshot: Snapshot, view: FreshView, to: str = "") -> Plan:
    member, *children = members_of(key, view)
    previous = previous_version(view, member.subscription)
    if not to and not previous:
        raise Refused(f"The cluster has no record of an earlier version of {key}.", "Specify the version with --to.")
    name, version = csv_named(to or previous, member, view)
    newest = max(member.csvs, key=lambda csv: csv.sort_version, default=None)
    if newest and name != previous:
        if name == newest.name:
            raise Refused(f"{key} is already at {name}.")
        if version and version > newest.sort_version:
            upgrade = olmconsole("upgrade", key.name, "-n", key.namespace, "--to", name)
            raise Refused(f"{name} is newer than {newest.name}.", "To upgrade to it, run:", upgrade)
    member = at_version(member, name, view)
    summary = (
        f"Roll {key.name} back{f' from {newest.name}' if newest else ''} to {name}, and keep it at that "
        f"version. {_MEANWHILE}"
    )
    change = version_change(RollbackGoal.NAME, summary, [member, *children], snapshot, view, back=True)
    change.assessment.warnings[:0] = _migrations(member)
    if not to and not _has_run(member, view):
        change.assessment.questions.append(
            f"The installed CSV replaces {name}, but there is no sign that {name} ever ran on this cluster. "
            "Roll back to it anyway?"
        )
    notice = (
        f"Subscription {key.name} is managed by {listing(member.managers)}, which may undo the rollback at its "
        f"next sync. Set installPlanApproval to Manual and startingCSV to {name} there."
    )
    success = f"{key} is rolled back to {name}. Manual approval keeps it at that version."
    return structs.replace(reinstall_plan(change, view), success=success, notice=notice if member.managers else "")


def _migrations(member: Member) -> Iterator[str]:
    if member.changes_version and (csv := member.csv):
        phases = {csv.phase, *(past.phase for past in csv.past)}
        if phases & {"Installing", "Succeeded"}:
            resources = f"its custom resources ({listing(csv.owned_crds)}), " if csv.owned_crds else ""
            ran = (
                f"{csv.name} has already run, and"
                if "Succeeded" in phases
                else f"If a pod of {csv.name} has started, it"
            )
            yield (
                f"{ran} may have migrated {resources}the workloads that it manages or their data. A rollback "
                f"does not revert such changes, and {member.pin} may not work with them."
            )


def _has_run(member: Member, view: FreshView) -> bool:
    plans = view.all(InstallPlan, member.subscription.namespace)
    installed = {name for plan in plans if plan.phase == "Complete" for name in plan.csv_names}
    return member.pin in (*installed, *(csv.name for csv in member.csvs), member.subscription.installed_csv)


def plan_reinstall(key: Key, snapshot: Snapshot, view: FreshView, to: str, channel: str = "") -> Plan:
    member, *children = members_of(key, view)
    name, version = csv_named(to, member, view)
    if member.csv and (name == member.csv.name or (version and version < member.csv.sort_version)):
        back = olmconsole("rollback", key.name, "-n", key.namespace, "--to", name)
        raise Refused(f"{name} is not newer than {member.csv.name}.", "To roll back, run:", back)
    own = followed_channel(view.partial, member.subscription)
    at_head = own is not None and own.head == name and channel in ("", own.name)
    member = at_version(member, name, view, channel=channel, held=not at_head)
    summary = f"Reinstall {key.name} as {name}, although the catalog has no upgrade path to that version. {_MEANWHILE}"
    change = version_change(ReinstallGoal.NAME, summary, [member, *children], snapshot, view, back=False)
    change.assessment.questions.append(
        f"The catalog has no upgrade path from the installed version to {name}. Any migration that a version in "
        "between would have run is skipped. Continue?"
    )
    return reinstall_plan(change, view)
