"""The `olmconsole` command."""

import gc
import logging
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NoReturn

import click

from console.cli.completion import VARIABLE
from console.cli.manifests import filename_option
from console.cli.options import Options, source_options
from console.cli.streams import OutputClosed, guard_streams
from console.model.errors import CannotProceed
from console.model.masking import masked_text
from console.model.text import printable

# A command is the function of that name in the module of that name.
COMMANDS = (
    "check",
    "tree",
    "list",
    "search",
    "explain",
    "collect",
    "record",
    "timeline",
    "fix",
    "install",
    "upgrade",
    "approve",
    "set",
    "rollback",
    "uninstall",
    "dance",
    "lock",
    "plan",
    "apply",
    "runs",
    "export",
    "completion",
)
INTERRUPTED = 130
_GLOBAL_OPTIONS = "For the options that all commands share, see `olmconsole --help`."

# At the default of 700, a storm brings on full collections, each of which holds a key up for tens of milliseconds.
COLLECT_EVERY = 10_000


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for name in COMMANDS if find_spec(f"console.cli.{name}")]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"console.cli.{cmd_name}"), cmd_name)
        command.epilog = _GLOBAL_OPTIONS
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CannotProceed as error:
            _fail(error)
        except KeyboardInterrupt:
            # Not click's 1, which to a script would mean "there are findings".
            ctx.exit(INTERRUPTED)


@click.group(cls=LazyGroup, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@filename_option(required=False)
@source_options
@click.version_option(package_name="olmconsole", prog_name="olmconsole", message="%(prog)s %(version)s")
@click.pass_context
def olmconsole(ctx: click.Context, filenames: tuple[str, ...]) -> None:
    """Find out why an operator managed by OLM is stuck, and repair it safely.

    Without a command, this opens the interactive console. The options below work before or after any command.

    \b
    Examples:
      olmconsole --demo                 Try the console on a simulated cluster
      olmconsole -f operators/          Compare the cluster with your manifests in the console
      olmconsole check                  Show what is wrong
      olmconsole list                   Show versions and pending upgrades
      olmconsole fix CODE --dry-run     Show how a finding would be repaired
    """
    if ctx.invoked_subcommand is None:
        from console.cli.console import open_console

        open_console(ctx.ensure_object(Options), filenames)
    elif filenames:
        raise click.UsageError("Put -f after the command, as in `olmconsole plan -f PATH`.")


def main() -> None:
    logging.getLogger().addHandler(logging.NullHandler())  # Or Python would print errors over the screen.
    guard_streams()
    gc.set_threshold(COLLECT_EVERY)
    # As the plugin `kubectl-olm`, the help says `kubectl olm`.
    name = Path(sys.argv[0]).stem
    try:
        try:
            olmconsole(
                prog_name=name.replace("-", " ") if name.endswith("-olm") else "olmconsole", complete_var=VARIABLE
            )
        finally:
            sys.stdout.flush()
    except CannotProceed as error:
        _fail(error)
    except Exception as error:  # Python would exit with 1.
        logging.getLogger(__name__).exception("The command failed")
        _fail(
            CannotProceed(
                f"This is a bug in olmconsole: {masked_text(repr(error))}",
                "Run the command again with --debug to log the traceback.",
            )
        )


def _fail(error: CannotProceed) -> NoReturn:
    if not isinstance(error, OutputClosed):
        click.echo(printable(f"error: {error.message}\n{error.hint}".strip()), err=True)
    sys.exit(2)
