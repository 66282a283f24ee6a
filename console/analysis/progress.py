"""The Progressing condition of OLM v1, where True with the reason Succeeded is healthy."""

from console.model.record import Condition, Conditioned

_SETBACKS = ("Retrying", "Blocked", "Failed", "InvalidConfiguration", "ProgressDeadlineExceeded")


def setback(record: Conditioned) -> Condition | None:
    progressing = record.condition("Progressing")
    return progressing if progressing and progressing.reason in _SETBACKS else None
