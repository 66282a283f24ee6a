"""Takes the operators that OLM resolves together through the releases.

The paths only choose where each operator should go. The resolver then carries that out, and the obstacles are found in
the state that it leaves.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from console.cluster_upgrade import moves, obstacles
from console.cluster_upgrade.dependencies import JointPaths, joint_paths
from console.cluster_upgrade.offers import ReleaseOffers, StageProgress, installed_of
from console.cluster_upgrade.paths import OperatorPath, VersionConstraint, best_path
from console.cluster_upgrade.plan import ObstacleKind, OperatorMove, OperatorWarning, ReleaseStage, UpgradeObstacle
from console.cluster_upgrade.release_versions import follows_release
from console.cluster_upgrade.warnings import progress_warnings, support_warnings
from console.model.kinds import Key
from console.olm.followed_channels import is_hop_of, resting_entry
from console.olm.operator import ManagedOperator, Pick
from console.olm.v0.resolver import NamespaceState

_MOST_ROUNDS = 12  # On one release. Each is one `apply`.


class GroupPlanner:
    def __init__(self, state: NamespaceState, stages: Sequence[ReleaseOffers], now: float, *, automatic: bool) -> None:
        self._state, self._offers, self._now, self._automatic = state, stages, now, automatic
        self._followers = {found.key for found in state.operators if follows_release(found, stages)}
        self._hops: dict[Key, list[Pick]] = {}  # On the present release.
        self._requirements: dict[Key, list[str]] = {}  # The same.
        self._searched = 0, JointPaths({}, {})  # The last paths, and the stage with which they begin.
        self.obstacles: list[UpgradeObstacle] = []
        self.warnings: list[OperatorWarning] = []
        self.stages = [self._stage(number) for number in range(len(stages))]

    def _stage(self, number: int) -> ReleaseStage:
        offers, start = self._offers[number], {found.key: found for found in self._state.operators}
        self._hops, self._requirements = {}, {}
        self._record(offers, offers.run_by_itself(self._state))
        unasked, rounds = {key: len(hops) for key, hops in self._hops.items()}, list[NamespaceState]()
        while len(rounds) < _MOST_ROUNDS and (wanted := self._wanted(number)):
            before = self._state
            self._record(offers, offers.carry_out(before, wanted))
            if self._state == before:
                break
            rounds.append(self._state)
        needed, automatic, kept = list[OperatorMove](), list[OperatorMove](), list[Pick]()
        for after in self._state.operators:
            was, hops = start.get(after.key, after._replace(installed=None)), self._hops.get(after.key, [])
            same_spec = was._replace(installed=after.installed) == after
            by_itself = hops if same_spec and self._automatic else hops[: unasked.get(after.key, 0)]
            automatic += [moves.automatic_move(was, by_itself)] if by_itself else []
            needed += self._needed_move(was, after, number, automatic=same_spec and by_itself == hops)
            # Its old channel too, or the namespace would not resolve until the Subscription is changed.
            idle = (found for found in (was, after) if not any(is_hop_of(found, pick) for pick in hops))
            if located := offers.locate(after):
                kept += filter(None, (resting_entry(found, *located) for found in dict.fromkeys(idle)))
            self._judge(after, number)
        first_round = next(iter(rounds), self._state).operators
        return ReleaseStage(
            offers.release, self._state.operators, tuple(needed), tuple(automatic), first_round, tuple(kept)
        )

    def _wanted(self, number: int) -> dict[Key, ManagedOperator]:
        """Return where the operators that must move go next. Each goes as far as one channel takes it."""
        if (states := self._foreseen(number)) is None:
            self._searched = number, joint_paths(self._state, self._offers[number:], partial(self._path, number))
            states = {key: path.states[0] for key, path in self._searched[1].paths.items()}
        first, joint = self._searched
        for key, constraints in joint.constraints.items():
            ahead = (found.reason for found in constraints if first + found.stage >= number)
            self._requirements.setdefault(key, []).extend(ahead)
        return {key: _end_of_channel(steps) for key, steps in states.items() if len(steps) > 1}

    def _foreseen(self, number: int) -> dict[Key, Sequence[ManagedOperator]] | None:
        """Return the steps that are left on this release, if everything is where the last search expected it."""
        first, joint = self._searched
        states = {key: path.states[number - first] for key, path in joint.paths.items()}
        operators = {found.key: found for found in self._state.operators}
        if operators == {key: steps[-1] for key, steps in states.items()}:
            return {}
        at_start = operators == {key: steps[0] for key, steps in states.items()}
        return dict(states) if at_start and not self._automatic else None

    def _path(self, number: int, operator: ManagedOperator, given: Sequence[VersionConstraint]) -> OperatorPath | None:
        return best_path(operator, self._offers[number:], given, follows_release=operator.key in self._followers)

    def _record(self, offers: ReleaseOffers, progress: StageProgress) -> None:
        self._state = progress.state
        later = self._offers[self._offers.index(offers) :]
        keys = {found.package: found.key for found in self._state.operators}
        for pick in progress.picks:
            key = keys[pick.bundle.package] if pick.is_dependency else pick.operator
            self._hops.setdefault(key, []).append(pick._replace(operator=key))
            if pick.is_dependency and follows_release(self._state.operator(key), later):
                self._followers.add(key)
        self.obstacles += (
            UpgradeObstacle(key, offers.release, kind, reason) for key, kind, reason in progress.failures
        )

    def _needed_move(
        self, before: ManagedOperator, after: ManagedOperator, number: int, *, automatic: bool
    ) -> Iterator[OperatorMove]:
        if before == after:
            return
        why = moves.why_it_moves(
            before,
            after,
            self._offers[number:],
            follows_release=after.key in self._followers,
            requirements=self._requirements.get(after.key, ()),
            neighbours=[pick.bundle for hops in self._hops.values() for pick in hops],
        )
        if why is None and not automatic:
            why = moves.too_late_otherwise(before)
        if why:
            yield OperatorMove(before, after, tuple(self._hops.get(after.key, ())), *why, automatic)

    def _judge(self, operator: ManagedOperator, number: int) -> None:
        offers, key = self._offers[number], operator.key
        # A move that failed has told its own reason.
        failed = any(found.key == key and found.release == offers.release for found in self.obstacles)
        conflicts = () if failed else self._requirements.get(key, ())
        warnings = list(support_warnings(operator, offers, self._now))
        dead_end = obstacles.dead_end_obstacle(operator, self._offers, number)
        if dead_end and dead_end.kind is ObstacleKind.STRANDED and number == 0 and offers.next_release:
            warnings.append(("stranded", dead_end.message))  # It is so today. The later catalogs decide.
        elif dead_end:
            self.obstacles.append(dead_end)
        if offers.blocks(installed_of(operator)):
            self.obstacles.append(obstacles.blocking_obstacle(operator, offers, conflicts))
        elif not dead_end:
            warnings += progress_warnings(operator, offers, conflicts, follows_release=key in self._followers)
        self.warnings += (OperatorWarning(key, offers.release, *warning) for warning in warnings)


def _end_of_channel(states: Sequence[ManagedOperator]) -> ManagedOperator:
    return next(
        (state for state, after in pairwise(states[1:]) if after.channels != state.channels),
        states[-1],
    )
