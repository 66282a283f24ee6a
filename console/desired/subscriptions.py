"""Plans the Subscriptions of one namespace. OLM resolves them together, so each starts from the state before it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from console.analysis.operators import Health, operator_state
from console.analysis.resolver_input import namespace_state
from console.desired.entries import SubscriptionEntry, entry_for
from console.desired.ordering import providers_first
from console.desired.plan import Action, OperatorChange
from console.desired.prerequisites import as_reconciled, describe_creation, prerequisites
from console.desired.state import DesiredState
from console.desired.targets import TargetVersions
from console.engine.refusal import Refused
from console.model.commands import olmconsole
from console.model.errors import Unreadable
from console.model.fields import Json
from console.model.kinds import Key
from console.model.manifests import InvalidManifest
from console.model.parsing import key_of
from console.model.subscription import Subscription
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.operator import Hop, ManagedOperator, Pick, RouteEnd
from console.olm.v0.candidates import Candidates, NotKnown, NotOffered
from console.olm.v0.exact_routes import route_to
from console.olm.v0.routes import route_alone
from console.olm.versions import is_newer
from console.operations.apply.subscription import APPROVAL, SOURCE_FIELDS, describe_changes
from console.operations.goals import ApplyGoal, Goal, HealthGate, RollbackGoal, SettingsGoal
from console.operations.pins import pins_in, without_pins
from console.operations.rollback.rollback import plan_rollback
from console.session.fresh import FreshView


class NamespacePlan(NamedTuple):
    changes: Sequence[OperatorChange]  # In the order of work, and not yet previewed.
    goals: Sequence[Goal]
    assumed: Mapping[Key, Json | None] = {}  # The objects as they are once the first hop can begin.


class SubscriptionPlanner:
    def __init__(self, view: FreshView, desired: DesiredState, namespace: str, interrupted: Collection[Key]) -> None:
        """`interrupted` names the operators with a run of apply that is to be resumed."""
        self._pinned = {pin.package for pin in pins_in(view, namespace)}
        self._view = without_pins(view, namespace)
        self._source = view.session.snapshot().source
        self._desired, self._namespace, self._interrupted = desired, namespace, interrupted
        entries = (entry_for(wanted, self._view) for wanted in desired.within(namespace).operators)
        self._entries = {entry.key: entry for entry in sorted(entries, key=lambda entry: entry.key)}
        self._future = {key: entry.document for key, entry in self._entries.items() if entry.operator.package}
        catalogs = namespace_state(self._view.assuming(self._future), namespace).catalogs
        self._state = namespace_state(self._view, namespace)._replace(catalogs=catalogs)
        self._candidates = Candidates(namespace, catalogs, view.catalogs)
        self._targets = TargetVersions(self._candidates, self._view)
        self._lost: list[SubscriptionEntry] = []

    def plan(self, gate: HealthGate) -> NamespacePlan:
        for step in (self._find_target, self._check_approval, self._check_health):
            for entry in self._entries.values():
                if not (entry.blockers or entry.unknown):
                    with self._explaining(entry):
                        step(entry)
        order = providers_first({key: [entry.target] if entry.target else [] for key, entry in self._entries.items()})
        entries = [self._entries[key] for key in order]
        # One Subscription whose channel is gone stops the whole namespace, so all of those are changed first.
        self._lost = [entry for entry in entries if self._has_lost_its_channel(entry)]
        self._state = self._state.replacing(*(entry.operator for entry in self._lost))
        for entry in entries:
            if entry.target and not (entry.blockers or entry.unknown):
                with self._explaining(entry):
                    self._find_route(entry, entry.target)
        created = self._prerequisites(entries)
        changes = [self._change(entry) for entry in entries]
        assumed = {**self._view.assumed, **self._future, **{key_of(found): as_reconciled(found) for found in created}}
        return NamespacePlan(changes, list(self._goals(entries, changes, created, gate)), assumed)

    @contextmanager
    def _explaining(self, entry: SubscriptionEntry) -> Iterator[None]:
        try:
            yield
        except Refused as refusal:
            entry.blockers.append(f"{refusal.cause} {refusal.advice(self._source)}".strip())
        except NotKnown as error:
            entry.unknown = str(error)
        except InvalidManifest as error:
            if not self._view.session.given_catalogs:
                raise
            # The catalog may be a mirror, and whoever completes it needs all that is missing in one list.
            entry.unknown, entry.version_missing = str(error), True

    def _has_lost_its_channel(self, entry: SubscriptionEntry) -> bool:
        if entry.present is None or entry.blockers or not entry.changes.keys() & SOURCE_FIELDS:
            return False
        try:
            with suppress(NotKnown):
                self._candidates.channels_of(ManagedOperator.of_subscription(entry.present, None))
        except NotOffered:
            return True
        return False

    def _find_target(self, entry: SubscriptionEntry) -> None:
        installed, wanted = entry.operator.installed, entry.wanted
        if self._state.unread and not installed:
            raise NotKnown(self._state.unread)
        if installed and installed.name == wanted.version and not entry.changes.keys() & SOURCE_FIELDS:
            entry.target = installed  # No catalog is needed, and it may no longer have this version.
            return
        entry.target = self._targets.target(wanted, entry.operator)
        if installed and not wanted.version and is_newer(installed.version, entry.target.version):
            entry.warnings.append(
                f"{installed.name} is newer than the latest version in the channel, {entry.target.name}, so it is "
                "not changed."
            )
            entry.target = installed
        elif installed and not wanted.manifest and installed.name != entry.target.name:
            route = route_alone(self._state, self._view.catalogs, entry.key)
            if route.end in (RouteEnd.STRANDED, RouteEnd.HELD):
                entry.warnings.append(f"The operator cannot reach the latest version in its channel. {route.reason}")
                entry.target = route.hops[-1].bundle if route.hops else installed

    def _check_approval(self, entry: SubscriptionEntry) -> None:
        """Only a Manual Subscription in its namespace keeps an operator at a version that has a successor."""
        unlisted = (found for found in self._view.all(Subscription, self._namespace) if found.key not in self._entries)
        if any(other.manual for other in unlisted) or any(other.ends_manual for other in self._entries.values()):
            return
        if entry.present and entry.present.manual:
            entry.warnings.append(
                f"No Subscription in namespace {self._namespace} will be Manual, so OLM will upgrade all of them "
                "automatically."
            )
        with suppress(NotKnown, Refused):
            head = self._targets.head(entry.operator)
            if not (entry.wanted.version and entry.target and is_newer(head.version, entry.target.version)):
                return
            if entry.wanted.spec.get(APPROVAL):
                entry.blockers.append(
                    f"Its approval is Automatic, so OLM would keep upgrading from {entry.target.name} to "
                    f"{head.name}. Set {APPROVAL} to Manual in the manifest, or remove its startingCSV."
                )
                return
            entry.changes[APPROVAL] = "Manual"
            entry.warnings.append(
                f"Its approval is set to Manual, because OLM would otherwise keep upgrading to {head.name}."
            )

    def _check_health(self, entry: SubscriptionEntry) -> None:
        with self._view.session.reading() as watched:  # It has the pods already, and the run looks again.
            state = operator_state(watched, entry.key) if entry.present and entry.present.installed_csv else None
        is_broken = state and (state.health is Health.STUCK or (state.csv and state.csv.phase == "Failed"))
        if entry.key in self._interrupted:
            entry.settings.append("Finish the run that was interrupted")
        elif state and is_broken and "config" not in entry.changes and not _is_past(entry):
            check = olmconsole("check", "-n", self._namespace)
            raise Refused(f"The installed operator is not healthy. {state.reason}", "To find the cause, run:", check)
        elif state and state.health is Health.PROGRESSING and self._view.live:
            entry.settings.append("Wait until the installed version is healthy")
        elif state and state.reason:
            entry.warnings.append(f"Could not confirm that the installed operator is healthy. {state.reason}")
        if entry.operator.package in self._pinned:
            entry.settings.append("Delete the temporary Subscription of an earlier run")

    def _find_route(self, entry: SubscriptionEntry, target: Bundle) -> None:
        moved = next((found.installed for found in self._state.operators if found.key == entry.key), None)
        self._state = self._state.replacing(entry.operator._replace(installed=moved, starting_csv=target.name))
        route = route_to(self._state, self._view.catalogs, entry.key, target.name, self._may_move)
        if route.end is RouteEnd.PINNED:
            self._take(entry, route.hops)
        elif _is_past(entry):
            self._go_back(entry, target)
        elif route.end is not RouteEnd.UNKNOWN:
            reinstall = olmconsole("upgrade", entry.key.name, "-n", self._namespace, "--to", target.name, "--reinstall")
            if route.end is RouteEnd.STRANDED:
                raise Refused(
                    route.reason,
                    "Choose another version, or reinstall at that version without an upgrade path:",
                    reinstall,
                )
            raise Refused(route.reason)
        elif entry.present and entry.present.current_csv == target.name and not entry.changes.keys() & SOURCE_FIELDS:
            # OLM has already planned exactly this hop, so the catalog is not needed.
            self._take(entry, [Hop(Pick(target, entry.present.catalog, entry.present.channel, entry.key, moved))])
        else:
            raise NotKnown(route.reason)

    def _may_move(self, key: Key, bundle: Bundle) -> bool:
        if entry := self._entries.get(key):
            return entry.target is not None and not is_newer(bundle.version, entry.target.version)
        present = self._view.get(Subscription, key)
        return present is None or bool(present.generated_by)  # OLM manages a dependency that it has subscribed to.

    def _take(self, entry: SubscriptionEntry, hops: Sequence[Hop]) -> None:
        for hop in hops:
            self._state = self._state.after(hop.picks)
            entry.hops.append(hop)

    def _go_back(self, entry: SubscriptionEntry, target: Bundle) -> None:
        entry.goes_back = True
        self._state = self._state.replacing(entry.operator._replace(installed=target))
        try:
            plan = plan_rollback(entry.key, self._view.session.snapshot(), self._view.as_collected, target.name)
        except Unreadable as error:
            entry.warnings.append(f"The rollback was not checked. {error.message}")
        else:
            entry.warnings += plan.warnings
            entry.questions += (*plan.questions, *plan.risks)

    def _prerequisites(self, entries: Sequence[SubscriptionEntry]) -> list[Json]:
        new = [entry for entry in entries if entry.present is None and entry.hops]
        picks = [pick for entry in new for hop in entry.hops for pick in hop.picks]
        created: list[Json] = []
        with self._explaining((*new, *entries)[0]):
            created = prerequisites(self._view, self._desired, self._namespace, picks)
        for entry in new[:1]:
            entry.settings += map(describe_creation, created)
        return created

    def _change(self, entry: SubscriptionEntry) -> OperatorChange:
        installed, target = entry.operator.installed, entry.target
        settings = [*entry.settings, *describe_changes(entry.changes if entry.present else {})]
        for other in self._entries.values():
            shared = [pick for hop in other.hops for pick in hop.companions if not pick.is_dependency]
            if names := [pick.bundle.name for pick in shared if pick.operator == entry.key]:
                settings.append(
                    f"Install {listing(names)} together with {other.key.name}, because one requires the other"
                )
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

    def _goals(
        self,
        entries: Sequence[SubscriptionEntry],
        changes: Sequence[OperatorChange],
        created: Sequence[Json],
        gate: HealthGate,
    ) -> Iterator[Goal]:
        previewed = tuple(pick.bundle.name for entry in entries for hop in entry.hops for pick in hop.picks)
        busy = [entry for entry, change in zip(entries, changes, strict=True) if change.action is not Action.NONE]
        for entry in self._lost:
            manifest = entry.wanted.manifest.document if entry.wanted.manifest else None
            yield ApplyGoal(entry.key, "", manifest=manifest, source_only=True)
        yield from (RollbackGoal(entry.key, entry.wanted.version) for entry in reversed(busy) if entry.goes_back)
        # An interrupted run goes first, because it still holds the namespace's Lease.
        for entry in sorted(busy, key=lambda entry: entry.key not in self._interrupted):
            manifest = entry.wanted.manifest.document if entry.wanted.manifest else None
            if manifest and entry.ends_manual and entry.changes.get(APPROVAL):
                manifest = manifest | {"spec": manifest["spec"] | {APPROVAL: "Manual"}}
            needs = () if entry.present else tuple(created)
            yield ApplyGoal(entry.key, entry.target.name if entry.target else "", previewed, manifest, needs, gate)
        # Last, because one Manual Subscription holds back the upgrades of all its neighbours.
        released = (entry for entry in busy if entry.wanted.manifest and not entry.ends_manual)
        yield from (SettingsGoal(entry.key, manual=False) for entry in released)


def _is_past(entry: SubscriptionEntry) -> bool:
    installed, target = entry.operator.installed, entry.target
    return bool(installed and target and is_newer(installed.version, target.version))
