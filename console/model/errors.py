"""Errors that reach the user as a message, never as a traceback."""


class CannotProceed(Exception):
    """The command cannot do its job. It carries what is wrong and what to try. Commands exit with 2."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(f"{message} {hint}".strip())
        self.message = message
        self.hint = hint


class ApiError(CannotProceed):
    """The API server refused a request. `status` is 0 when no answer came: a write may have landed."""

    def __init__(self, status: int, reason: str, message: str, hint: str = "") -> None:
        super().__init__(message, hint)
        self.status = status
        self.reason = reason


class ReadOnly(CannotProceed):
    """A write was stopped before it was sent."""


class Unreadable(CannotProceed):
    """What a plan depends on is forbidden or was not collected, so it may or may not exist."""
