"""How a run ended, and how it left the cluster."""

from msgspec import Struct

from console.graph.nodes import Node
from console.graph.snapshot import Snapshot
from console.model.kinds import Key
from console.model.text import count
from console.remedies.engine.journal import Journal
from console.remedies.engine.updates import Ending
from console.remedies.steps import Wait, singles
from console.remedies.wording.steps import headline

_MOST_LINES = 20


class Outcome(Struct, frozen=True, kw_only=True):
    ending: Ending
    message: str
    error: BaseException | None = None  # What stopped it.
    journal: Journal | None = None  # None if nothing was written.
    before: tuple[Node, ...] = ()
    after: tuple[Node, ...] = ()

    @property
    def ok(self) -> bool:
        return self.ending in (Ending.CURED, Ending.UNDONE)

    @property
    def state(self) -> list[str]:
        if self.ok:
            return []
        return describe_state(self.journal) if self.journal else ["Nothing was changed."]

    @property
    def commands(self) -> list[str]:
        if self.journal is None or self.ending in (Ending.UNDONE, Ending.REFUSED):
            return []
        verbs = ("resume", "undo") if self.ending is Ending.STOPPED else ("undo",)
        return [f"olmconsole runs {verb} {self.journal.id}" for verb in verbs]


def describe_state(journal: Journal) -> list[str]:
    leg = journal.leg
    writes = [(number, step) for number, step in singles(leg.plan.steps) if not isinstance(step, Wait)]
    done = [step for number, step in writes if number in leg.finished and leg.finished[number].wrote]
    lines = [f"Done: {headline(step)}" for step in done[-_MOST_LINES:]]
    if len(done) > _MOST_LINES:
        lines.insert(0, f"Done: {count(len(done) - _MOST_LINES, 'earlier write')}")
    doubtful = (step for number, step in writes if number in leg.started and number not in leg.finished)
    lines += (f"Begun, and may have taken effect: {headline(step)}" for step in doubtful)
    waiting = [step for number, step in writes if number not in leg.started]
    if not lines:
        return ["Nothing was changed."]
    if waiting:
        lines.append(f"Not begun: {count(len(waiting), 'step')}, starting with: {headline(waiting[0])}")
    return lines


def trees_around(snapshot: Snapshot, subject: Key) -> tuple[Node, ...]:
    forest = snapshot.forest
    others = (root for root in (*forest.catalogs, *forest.groups) if root.key == subject)
    return (*(root for root in forest.roots if root.key.namespace == subject.namespace), *others)
