"""Applies a plan's steps in order, each between two journal entries."""

from contextlib import suppress

from console.model.cluster import Cluster
from console.remedies.conditions import first_unmet
from console.remedies.engine.archive import JournalWriter
from console.remedies.engine.journal import Declined, Finished, Started
from console.remedies.engine.pacing import Pacer
from console.remedies.steps import Bulk, Step, singles
from console.remedies.steps.context import Changed, StepContext


class Executor:
    def __init__(self, cluster: Cluster, writer: JournalWriter, pacer: Pacer) -> None:
        self._cluster = cluster
        self._clock = pacer.clock
        self._writer = writer
        self._pacer = pacer
        self._attempt = writer.journal.attempt
        self._uids = {
            target.key: finished.uid
            for number, step in singles(self._attempt.plan.steps)
            if (finished := self._attempt.finished.get(number)) and finished.uid and (target := step.subject())
        }

    def apply_remaining(self) -> None:
        attempt, pacer = self._attempt, self._pacer
        for pacer.step, step in enumerate(attempt.plan.steps, 1):
            parts = list(singles([step], pacer.step))
            left = [(number, part) for number, part in parts if number not in attempt.finished]
            pacer.done, pacer.total = (len(parts) - len(left), len(parts)) if isinstance(step, Bulk) else (0, 0)
            if left:
                pacer.gate(step.headline())
                # Now under the Lease, and after however long a pause.
                if not attempt.started and (fault := attempt.plan.drift(self._cluster)):
                    raise Changed(fault)
            needed = not left or self._apply_parts(step, left)
            pacer.say("done" if needed else "skipped", step.headline())

    def _apply_parts(self, step: Step, parts: list[tuple[str, Step]]) -> bool:
        """Whether there was anything to do."""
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
        resumed, run = number in self._attempt.started, self._writer.journal.id
        context = StepContext(
            self._cluster,
            self._pacer,
            run,
            self._uids,
            self._attempt.dependents,
            self._writer.record,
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
        self._writer.record(Finished(self._clock.now(), number, context.wrote, context.uid))
        if context.uid and (target := step.subject()):
            self._uids[target.key] = context.uid
        return context.wrote
