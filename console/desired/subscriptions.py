"""Plans the Subscriptions of one namespace. OLM resolves them together, so each starts from the state before it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from console.analysis.groups import groups_in
from console.analysis.resolver_input import namespace_state
from console.desired.entries import SubscriptionEntry, entry_for
from console.desired.ordering import providers_first
from console.desired.plan import OperatorChange
from console.desired.prerequisites import as_reconciled, describe_creation, prerequisites
from console.desired.readiness import check_approval, check_health
from console.desired.state import DesiredState
from console.desired.targets import TargetVersions
from console.desired.work import change_for, goals_for
from console.engine.refusal import Refused
from console.model import kinds
from console.model.commands import olmconsole
from console.model.errors import Unreadable
from console.model.fields import Json
from console.model.kinds import Key
from console.model.manifests import InvalidManifest
from console.model.parsing import key_of
from console.model.subscription import Subscription
from console.olm.bundle import Bundle
from console.olm.operator import Hop, ManagedOperator, Pick, RouteEnd
from console.olm.v0.candidates import Candidates, NotKnown, NotOffered
from console.olm.v0.exact_routes import route_to
from console.olm.v0.routes import route_alone
from console.olm.versions import is_newer
from console.operations.apply.subscription import SOURCE_FIELDS
from console.operations.goals import Goal, HealthGate
from console.operations.pins import without_pins
from console.operations.rollback.rollback import plan_rollback
from console.session.fresh import FreshView


class NamespacePlan(NamedTuple):
    changes: Sequence[OperatorChange]  # In the order of work, and not yet previewed.
    goals: Sequence[Goal]
    assumed: Mapping[Key, Json | None] = {}  # The objects as they are once the first hop can begin.


class SubscriptionPlanner:
    def __init__(self, view: FreshView, desired: DesiredState, namespace: str, interrupted: Collection[Key]) -> None:
        """`interrupted` names the operators with a run of apply that is to be resumed."""
        self._with_pins = view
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
        self._unread = self._state.unread
        if self._unread and not view.live:
            self._go_by_the_input()

    def _go_by_the_input(self) -> None:
        """Few files prove that they are complete, and a plan for a file is never run. It says what it assumes."""
        self._state = self._state._replace(unread="", operators=tuple(map(self._with_version, self._state.operators)))
        for entry in self._entries.values():
            entry.operator = self._with_version(entry.operator)

    def _with_version(self, operator: ManagedOperator) -> ManagedOperator:
        if operator.installed and not operator.installed.version:
            with suppress(NotKnown, NotOffered):
                return operator.with_version_from(self._candidates.package_of(operator).bundles)
        return operator

    def plan(self, gate: HealthGate) -> NamespacePlan:
        for step in (self._find_target, self._check_readiness):
            for entry in self._entries.values():
                if not (entry.blockers or entry.unknown):
                    with self._explaining(entry):
                        step(entry)
        order = providers_first({key: [entry.target] if entry.target else [] for key, entry in self._entries.items()})
        entries = [self._entries[key] for key in order]
        # One Subscription whose channel is gone stops the whole namespace, so all of those are changed first.
        for entry in filter(self._has_lost_its_channel, entries):
            entry.has_lost_its_channel, self._state = True, self._state.replacing(entry.operator)
        for entry in entries:
            if entry.target and not (entry.blockers or entry.unknown):
                with self._explaining(entry):
                    self._find_route(entry, entry.target)
        created = self._prerequisites(entries)
        changes = [change_for(entry, entries) for entry in entries]
        assumed = {**self._view.assumed, **self._future, **{key_of(found): as_reconciled(found) for found in created}}
        return NamespacePlan(changes, list(goals_for(entries, created, gate, self._interrupted)), assumed)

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
        # A CSV whose Subscription was not read may be this very operator.
        if self._unread and not installed and (self._view.live or self._state.unreferenced):
            raise NotKnown(self._unread)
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
        entry.warnings += self._targets.deprecation_warnings(entry.operator, entry.target)

    def _check_readiness(self, entry: SubscriptionEntry) -> None:
        check_approval(entry, self._entries, self._targets, self._view)
        check_health(entry, self._with_pins, interrupted=entry.key in self._interrupted)

    def _find_route(self, entry: SubscriptionEntry, target: Bundle) -> None:
        moved = next((found.installed for found in self._state.operators if found.key == entry.key), None)
        self._state = self._state.replacing(entry.operator._replace(installed=moved, starting_csv=target.name))
        route = route_to(self._state, self._view.catalogs, entry.key, target.name, self._may_move)
        if route.end is RouteEnd.PINNED:
            self._take(entry, route.hops)
        elif entry.is_past_target:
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
        if hops and self._unread and not self._view.live:
            entry.warnings.append(f"{self._unread} The plan assumes that no other operator is installed there.")

    def _go_back(self, entry: SubscriptionEntry, target: Bundle) -> None:
        entry.goes_back = True
        self._state = self._state.replacing(entry.operator._replace(installed=target))
        installed = entry.operator.installed
        if installed and not self._view.find(Key(kinds.CSV, self._namespace, installed.name)):
            entry.warnings.append(f"The rollback was not checked, because CSV {installed.name} was not read.")
            return
        try:
            plan = plan_rollback(entry.key, self._view.session.snapshot(), self._view.as_collected, target.name)
        except Unreadable as error:
            entry.warnings.append(f"The rollback was not checked. {error.message}")
        else:
            entry.warnings += plan.warnings
            entry.questions += (*plan.questions, *plan.risks)

    def _prerequisites(self, entries: Sequence[SubscriptionEntry]) -> list[Json]:
        new = [entry for entry in entries if entry.is_new and entry.hops]
        picks = [pick for entry in new for hop in entry.hops for pick in hop.picks]
        created: list[Json] = []
        with self._explaining((*new, *entries)[0]):
            created = prerequisites(self._view, self._desired, self._namespace, picks)
        for entry in new[:1]:
            entry.settings += map(describe_creation, created)
            has_group = groups_in(self._view, self._namespace) or self._namespace in self._desired.groups
            if not (has_group or entry.blockers or any(found["kind"] == kinds.OPERATOR_GROUP for found in created)):
                entry.warnings.append(
                    f"Neither the input nor the manifests have an OperatorGroup for {self._namespace}. If the cluster "
                    "has none, one is created."
                )
        return created
