"""Applies a plan's steps in order, each between two journal entries."""

from contextlib import suppress

from console.engine.archive import JournalWriter
from console.engine.conditions import first_unmet
from console.engine.guards.guard import GuardedStep
from console.engine.guards.marker import require_marker
from console.engine.guards.registry import check_guards
from console.engine.journal import Declined, Finished, Started
from console.engine.pacing import Pacer
from console.engine.progress import RunProgress
from console.engine.steps import Bulk, Step, singles
from console.engine.steps.context import Changed, StepContext
from console.model.cluster import Cluster
from console.session.fresh import FreshView
from console.session.session import Session


class Executor:
    def __init__(self, session: Session, cluster: Cluster, writer: JournalWriter, pacer: Pacer) -> None:
        self._session = session
        self._cluster = cluster
        self._clock = pacer.clock
        self._writer = writer
        self._pacer = pacer
        self._attempt = writer.journal.attempt
        self._progress = RunProgress(self._attempt, writer.journal)
        self._drift_checked = False

    def apply_remaining(self) -> None:
        attempt, pacer = self._attempt, self._pacer
        for pacer.step, step in enumerate(attempt.plan.steps, 1):
            parts = list(singles([step], pacer.step))
            left = [(number, part) for number, part in parts if number not in attempt.finished]
            left = left or [(number, part) for number, part in parts if part.repeats(attempt.remaining)]
            pacer.done, pacer.total = (len(parts) - len(left), len(parts)) if isinstance(step, Bulk) else (0, 0)
            if left:
                pacer.gate(step.headline())
                # Now under the Lease, and after however long a pause.
                if not attempt.written() and not self._drift_checked and (fault := attempt.plan.drift(self._cluster)):
                    raise Changed(fault)
                self._drift_checked = True
            needed = not left or self._apply_parts(step, left)
            pacer.say("done" if needed else "skipped", step.headline())

    def _apply_parts(self, step: Step, parts: list[tuple[str, Step]]) -> bool:
        """Apply the parts of a step, and return whether there was anything to do."""
        pacer, skipped, wrote = self._pacer, self._is_needless(step), False
        for number, part in parts:
            pacer.check()
            pacer.say("running", part.headline())
            part_wrote = self._apply(number, part, skip=skipped or (part is not step and self._is_needless(part)))
            wrote |= part_wrote
            if isinstance(step, Bulk):
                pacer.done += 1
                if part_wrote and pacer.done < pacer.total:
                    self._clock.sleep(1 / step.per_second)
                    if pacer.total > step.per_second:  # A long one can be paused midway.
                        pacer.gate(step.headline())
        return not skipped and (wrote or parts[0][1].subject() is None)

    def _is_needless(self, step: Step) -> bool:
        return bool(step.unless) and not first_unmet(self._cluster, step.unless)

    def _apply(self, number: str, step: Step, *, skip: bool) -> bool:
        resumed, guarded = number in self._attempt.started, False

        def guard() -> None:
            nonlocal guarded
            self._pacer.check()
            require_marker(self._progress, FreshView(self._session))
            if not guarded:  # A step's own first write may change what its guards look at.
                check_guards(GuardedStep(number, step, self._progress, FreshView(self._session)))
                guarded = True

        context = StepContext(
            self._cluster,
            self._pacer,
            self._writer.journal.id,
            self._progress.created(),
            self._attempt.dependents,
            self._writer.record,
            guard,
            resumed=resumed,
            wrote=resumed and step.WRITES,
        )
        self._writer.record(Started(self._clock.now(), number))
        try:
            if not skip:
                step.apply(context)
        except (Exception, KeyboardInterrupt):
            if not context.wrote:  # So that what is there now never passes for this run's work.
                with suppress(OSError):
                    self._writer.record(Declined(self._clock.now(), number))
            raise
        self._writer.record(Finished(self._clock.now(), number, context.wrote, context.uid, context.damage))
        return context.wrote
