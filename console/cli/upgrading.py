"""What `upgrade`, `approve` and `set` share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from console.cli.options import Duration

Command = TypeVar("Command", bound=Callable[..., Any])


def gate_options(command: Command) -> Command:
    stable = "How long a new version must stay healthy."
    options = (
        click.option("--stable-for", type=Duration(), default="30s", show_default=True, help=stable),
        click.option("--ignore-blockers", is_flag=True, help="Approve a plan even if it is predicted to fail."),
        click.option("--yes", "-y", is_flag=True, help="Ask nothing: say yes to each plan and to its questions."),
    )
    for option in reversed(options):
        command = option(command)
    return command
