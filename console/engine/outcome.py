"""How a run ended, and how it left the cluster."""

from collections.abc import Iterator

from msgspec import Struct

from console.engine.journal import Attempt, Journal
from console.engine.proposal import Proposal
from console.engine.updates import Ending
from console.graph.nodes import Node
from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.commands import Command, olmconsole, operator_arguments
from console.model.events import SourceInfo
from console.model.kinds import Key
from console.model.text import count

_MOST_LINES = 20


class Outcome(Struct, frozen=True, kw_only=True):
    ending: Ending
    message: str
    source: SourceInfo
    error: BaseException | None = None  # What stopped it.
    journal: Journal | None = None  # None if nothing was written.
    before: tuple[Node, ...] = ()
    after: tuple[Node, ...] = ()
    undoable: bool = False
    rollbacks: tuple[Key, ...] = ()  # The Subscriptions that a failed upgrade has moved to a new version.
    fixes: tuple[Command, ...] = ()  # For what is wrong now.
    notices: tuple[str, ...] = ()  # The run's lasting side effects.
    following: Proposal | None = None  # The run's next plan, which waits to be confirmed.

    @property
    def ok(self) -> bool:
        return self.ending.ok

    @property
    def resumable(self) -> bool:
        """One that was not verified is resumed to verify it again."""
        return self.ending in (Ending.STOPPED, Ending.NOT_VERIFIED)

    @property
    def state(self) -> list[str]:
        if self.ok or self.ending is Ending.NOT_UNDONE:
            return list(self.notices)
        return [*(describe_state(self.journal) if self.journal else ["Nothing was changed."]), *self.notices]

    @property
    def commands(self) -> list[str]:
        verbs = [verb for verb, possible in (("resume", self.resumable), ("undo", self.undoable)) if possible]
        of_the_run = [olmconsole("runs", verb, self.journal.id) for verb in verbs] if self.journal else []
        rollbacks = (olmconsole("rollback", *operator_arguments(key)) for key in self.rollbacks)
        return [command.render(self.source) for command in (*of_the_run, *rollbacks, *self.fixes)]


def describe_state(journal: Journal) -> list[str]:
    attempt = journal.attempt
    attempts = [attempt] if attempt.plan.undoing else journal.forward
    if not any(each.written() for each in attempts):
        return ["Nothing was changed."]
    done = [f"Done: {step.headline()}" for each in attempts for at, step in each.written() if at in each.finished]
    earlier = [f"Done: {count(len(done) - _MOST_LINES, 'earlier change')}"] if len(done) > _MOST_LINES else []
    return [*earlier, *done[-_MOST_LINES:], *describe_remaining(attempt)]


def describe_remaining(attempt: Attempt) -> Iterator[str]:
    doubtful = (step for number, step in attempt.written() if number not in attempt.finished)
    yield from (f"Started, and may have taken effect: {step.headline()}" for step in doubtful)
    if left := attempt.writes_left:
        yield f"Not started: {count(len(left), 'step')}. The next one is: {left[0].headline()}"


def trees_around(snapshot: Snapshot, subject: Key) -> tuple[Node, ...]:
    forest = snapshot.forest
    others = (root for root in (*forest.catalogs, *forest.groups) if root.key == subject)
    if subject.kind == kinds.CLUSTER_EXTENSION:
        return tuple(root for root in forest.roots if root.key == subject)
    return (*(root for root in forest.roots if root.key.namespace == subject.namespace), *others)
