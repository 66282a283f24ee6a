"""How far a plan has got, and which objects are its own. The guards and an undo ask this."""

from collections.abc import Iterator
from functools import cached_property

from console.engine.conditions import Exists
from console.engine.journal import Attempt, Journal
from console.engine.steps import Create, Delete, Step, Subscribe, singles
from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.record import Record, Ref
from console.model.subscription import Subscription


class RunProgress:
    """It follows the attempt as that goes on. Without a journal, the run has not begun."""

    def __init__(self, attempt: Attempt, journal: Journal | None) -> None:
        self.attempt = attempt
        self.plan = attempt.plan
        self.steps = dict(singles(self.plan.steps))
        self.resumed = bool(attempt.started)
        self.run = journal.id if journal else ""
        self._journal = journal

    @property
    def done(self) -> list[Step]:
        """Those that may have written, in order."""
        return [step for _, step in self.attempt.written()]

    @property
    def finished(self) -> bool:
        return not self.attempt.remaining()

    def created(self) -> dict[Key, str]:
        """The UIDs of the objects that this plan has created, or has found in their place."""
        steps = ((self.steps[number], done.uid) for number, done in self.attempt.finished.items() if done.uid)
        return {target.key: uid for step, uid in steps if (target := step.subject())}

    def knows(self, record: Record) -> bool:
        """Whether the run was planned on this very object, or has created it."""
        if self.run and record.meta.labels.get(names.RUN) == self.run:
            return True
        attempts = (self.attempt, *(self._journal.attempts if self._journal else ()))
        return any(record.uid in _uids_in(attempt) for attempt in attempts)

    def marker(self) -> Ref | None:
        """The note on the cluster, from when it is there until the plan begins to remove it."""
        if (key := self.plan.marker) is None:
            return None
        removal = ((number, step) for number, step in self.steps.items() if isinstance(step, Delete))
        for number, step in removal:
            if step.target.key == key and number not in self.attempt.started:
                return Ref(key, uid) if (uid := step.target.uid or self.created().get(key)) else None
        return None

    @cached_property
    def subscriptions(self) -> list[Subscription]:
        """Those that the plan deletes or creates, as it has them."""
        steps = (step for step in self.steps.values() if isinstance(step, Create | Delete | Subscribe))
        records = (parse_record(step.document) for step in steps if step.target.key.kind == kinds.SUBSCRIPTION)
        return [record for record in records if isinstance(record, Subscription)]


def _uids_in(attempt: Attempt) -> Iterator[str]:
    yield from (target.uid for _, step in singles(attempt.plan.steps) if (target := step.subject()))
    yield from (premise.target.uid for premise in attempt.plan.premises if isinstance(premise, Exists))
    yield from (done.uid for done in attempt.finished.values())
