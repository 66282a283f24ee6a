"""How a planner or a guard declines."""

from console.model.commands import Command
from console.model.events import SourceInfo
from console.preview.result import Preview


class Refused(Exception):
    """The change would not help, or is not safe: the real cause, and what to do instead. Exit status 1."""

    def __init__(self, cause: str, instead: str = "", *commands: Command) -> None:
        super().__init__(f"{cause} {instead}".strip())
        self.cause = cause
        self.instead = instead
        self.commands = commands
        self.preview: Preview | None = None  # Of the InstallPlan that was not approved.

    def advice(self, source: SourceInfo) -> str:
        """What to do instead, with the commands for that source."""
        return f"{self.instead} {'; or: '.join(command.render(source) for command in self.commands)}".strip()


class NoInstallPlan(Refused):
    """OLM has made no plan to approve, so a dry run has nothing to predict from."""


class NothingToDo(Exception):
    """The cluster is as the goal asks, which is a success."""
