"""One run of OLM's solver: it makes its choices breadth first, and takes the best option that leaves a solution."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from console.model import kinds
from console.model.kinds import Key
from console.olm.bundle import Bundle
from console.olm.requirements import Requirement
from console.olm.v0.candidates import BundleOption, Candidates, NotKnown, meets

_MOST_TRIES = 200_000
_MOST_CHOICES = 400  # Each takes a level of recursion.


class InvalidBundle(Exception):
    """OLM gives up on the namespace when it meets a requirement that it cannot parse."""


class Anchor(NamedTuple):
    """A choice that must be made: for a Subscription, or to keep a CSV that no Subscription names."""

    key: Key
    options: Sequence[BundleOption]

    @property
    def is_csv(self) -> bool:
        return self.key.kind == kinds.CSV


class _Dependency(NamedTuple):
    key: Key  # Of the anchor that led to it.
    requirement: Requirement
    of: BundleOption


class Chosen(NamedTuple):
    candidate: BundleOption
    key: Key  # Of the anchor that led to it.


class DeadEnd(NamedTuple):
    culprits: set[str]  # The chosen bundles without which it might not have failed.
    reason: str


class Search:
    def __init__(self, candidates: Candidates, installed: Sequence[Bundle], anchors: Sequence[Anchor]) -> None:
        self._candidates = candidates
        self._installed = installed
        # A CSV that must stay is no choice, so its requirements take its turn among the Subscriptions.
        self._queue: list[Anchor | _Dependency] = [anchor for anchor in anchors if anchor.is_csv]
        for anchor in anchors:
            self._queue += _dependencies(anchor.key, anchor.options[0]) if anchor.is_csv else [anchor]
        self._holders: dict[object, Bundle] = {}  # By package and by API, as a namespace has one of each.
        self._tries = 0
        self.chosen: dict[str, Chosen] = {}
        self.order_may_matter = False

    def run(self) -> DeadEnd | None:
        return self._choose(0)

    def _choose(self, place: int) -> DeadEnd | None:
        while place < len(self._queue) and self._is_settled(self._queue[place]):
            place += 1
        if place == len(self._queue):
            return None
        choice, culprits, reason, refusals = self._queue[place], set[str](), "", list[str]()
        for option in self._options(choice):
            bundle = option.bundle
            self._count_try()
            if bundle.invalid:
                raise InvalidBundle(f"{bundle.name} {bundle.invalid}")
            if bundle.withdrawn:
                refusals.append(f"{bundle.name} has been removed from the catalog")
            elif rival := next((self._holders[claim] for claim in _claims(bundle) if claim in self._holders), None):
                self.order_may_matter = True
                culprits.add(rival.name)
                refusals.append(_clash(choice, bundle, rival))
            elif (failure := self._try(option, choice, place)) is None:
                return None
            elif bundle.name not in failure.culprits:  # No other option here could help.
                return failure
            else:
                culprits |= failure.culprits - {bundle.name}
                reason = reason or failure.reason  # That of the option that OLM likes best.
        if isinstance(choice, _Dependency):
            culprits.add(choice.of.bundle.name)
        return DeadEnd(culprits, reason or _dead_end(choice, refusals))

    def _try(self, option: BundleOption, choice: Anchor | _Dependency, place: int) -> DeadEnd | None:
        bundle, length = option.bundle, len(self._queue)
        self.order_may_matter |= isinstance(choice, _Dependency) and option.catalog is not None
        self.chosen[bundle.name] = Chosen(option, choice.key)
        self._holders |= dict.fromkeys(_claims(bundle), bundle)
        if not (isinstance(choice, Anchor) and choice.is_csv):
            self._queue += _dependencies(choice.key, option)
        if failure := self._choose(place + 1):
            del self.chosen[bundle.name], self._queue[length:]
            for claim in _claims(bundle):
                del self._holders[claim]
        return failure

    def _is_settled(self, choice: Anchor | _Dependency) -> bool:
        if isinstance(choice, Anchor):
            found = ((option, self.chosen.get(option.bundle.name)) for option in choice.options)
            return any(chosen and chosen.candidate.id == option.id for option, chosen in found)
        bundles = [chosen.candidate.bundle for chosen in self.chosen.values()]
        if any(choice.requirement.met_by(bundle) for bundle in bundles):
            return True
        return any(meets(bundle, choice.requirement) for bundle in bundles)

    def _options(self, choice: Anchor | _Dependency) -> Iterable[BundleOption]:
        if isinstance(choice, Anchor):
            return choice.options
        return self._candidates.for_requirement(choice.requirement, choice.of, self._installed)

    def _count_try(self) -> None:
        self._tries += 1
        if self._tries > _MOST_TRIES or len(self.chosen) > _MOST_CHOICES:
            raise NotKnown("The dependencies in this namespace have too many combinations for olmconsole to check.")


def _dependencies(key: Key, option: BundleOption) -> list[_Dependency]:
    return [_Dependency(key, requirement, option) for requirement in option.bundle.requires]


def _claims(bundle: Bundle) -> set[object]:
    return {("csv", bundle.name), *bundle.provides, *filter(None, [bundle.package])}


def _clash(choice: Anchor | _Dependency, bundle: Bundle, rival: Bundle) -> str:
    if bundle.package != rival.package and (shared := sorted(set(bundle.provides) & set(rival.provides))):
        return f"{bundle.name} and {rival.name} both provide {shared[0]}"
    if bundle.name == rival.name:
        return f"{bundle.name} is already installed without a Subscription"
    if isinstance(choice, _Dependency):
        return f"{rival.name} does not meet that requirement"
    return f"{bundle.name} and {rival.name} are both versions of package {bundle.package}"


def _dead_end(choice: Anchor | _Dependency, refusals: list[str]) -> str:
    if isinstance(choice, _Dependency):
        why_not = next(iter(refusals), "no catalog offers it")
        return f"{choice.of.bundle.name} requires {choice.requirement}, but {why_not}."
    if choice.is_csv:
        return f"OLM must keep {choice.key.name}, which has no Subscription, but {refusals[0]}."
    return f"Subscription {choice.key.name} cannot be resolved, because {refusals[0]}."
