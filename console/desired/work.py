"""From the planned entries of a namespace to the changes that are shown, and the goals that are run."""

from collections.abc import Collection, Iterator, Sequence

from console.desired.entries import SubscriptionEntry
from console.desired.plan import Action, OperatorChange
from console.model.fields import Json
from console.model.kinds import Key
from console.model.text import listing
from console.operations.apply.subscription import APPROVAL, describe_changes
from console.operations.goals import ApplyGoal, Goal, HealthGate, RollbackGoal, SettingsGoal


def change_for(entry: SubscriptionEntry, neighbours: Sequence[SubscriptionEntry]) -> OperatorChange:
    installed, target = entry.operator.installed, entry.target
    settings = [*entry.settings, *describe_changes(entry.changes if entry.present else {})]
    for other in neighbours:
        shared = [pick for hop in other.hops for pick in hop.companions if not pick.is_dependency]
        if names := [pick.bundle.name for pick in shared if pick.operator == entry.key]:
            settings.append(f"Install {listing(names)} together with {other.key.name}, because one requires the other")
    if entry.blockers or target is None:
        action = Action.BLOCKED
    elif installed is None or installed.name != target.name:
        action = Action.INSTALL if installed is None else Action.ROLLBACK if entry.goes_back else Action.UPGRADE
    else:
        action = Action.CHANGE if settings else Action.NONE
    return OperatorChange(
        key=entry.key,
        package=entry.operator.package,
        action=action,
        installed=installed,
        target=target,
        hops=tuple(entry.hops),
        settings=tuple(settings),
        blockers=tuple(entry.blockers),
        unknown=entry.unknown,
        version_missing=entry.version_missing,
        warnings=tuple(entry.warnings),
        questions=tuple(entry.questions),
    )


def goals_for(
    entries: Sequence[SubscriptionEntry],
    created: Sequence[Json],
    gate: HealthGate,
    interrupted: Collection[Key],
) -> Iterator[Goal]:
    previewed = tuple(pick.bundle.name for entry in entries for hop in entry.hops for pick in hop.picks)
    busy = [entry for entry in entries if change_for(entry, entries).action is not Action.NONE]
    lost = (entry for entry in entries if entry.has_lost_its_channel)
    yield from (ApplyGoal(entry.key, "", manifest=entry.manifest, source_only=True) for entry in lost)
    yield from (RollbackGoal(entry.key, entry.wanted.version) for entry in reversed(busy) if entry.goes_back)
    # An interrupted run goes first, because it still holds the namespace's Lease.
    for entry in sorted(busy, key=lambda entry: entry.key not in interrupted):
        manifest = entry.manifest
        if manifest and entry.ends_manual and entry.changes.get(APPROVAL):
            manifest = manifest | {"spec": manifest["spec"] | {APPROVAL: "Manual"}}
        needs = tuple(created) if entry.is_new else ()
        yield ApplyGoal(entry.key, entry.target.name if entry.target else "", previewed, manifest, needs, gate)
    # Last, because one Manual Subscription holds back the upgrades of all its neighbours.
    released = (entry for entry in busy if entry.wanted.manifest and not entry.ends_manual)
    yield from (SettingsGoal(entry.key, manual=False) for entry in released)
