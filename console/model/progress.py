"""The condition Progressing of OLM v1's objects, where True with the reason Succeeded is healthy."""

from console.model.record import Condition, Conditioned

_ERRORS = ("Retrying", "Blocked", "Failed", "InvalidConfiguration", "ProgressDeadlineExceeded")


class Progressing(Conditioned, frozen=True):
    @property
    def error(self) -> Condition | None:
        """The condition, if it reports an error."""
        progressing = self.condition("Progressing")
        return progressing if progressing and progressing.reason in _ERRORS else None
