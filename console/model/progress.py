"""The condition Progressing of OLM v1's objects, where True with the reason Succeeded is healthy."""

from console.model.record import Condition, Conditioned

_ERRORS = ("Retrying", "Blocked", "Failed", "InvalidConfiguration", "ProgressDeadlineExceeded")


class Progressing(Conditioned, frozen=True):
    @property
    def error(self) -> Condition | None:
        """The condition, if it reports an error."""
        progressing = self.condition("Progressing")
        return progressing if progressing and progressing.reason in _ERRORS else None

    @property
    def is_observed(self) -> bool:
        """Whether the status is about the present spec. A status without generations is taken to be."""
        newest = max((condition.observed_generation for condition in self.conditions), default=None)
        return newest is not None and not 0 < newest < self.meta.generation
