"""The --help texts."""

import click

from console.cli.main import olmconsole
from tests.command import run

CONTEXT = click.Context(olmconsole)
COMMANDS = [olmconsole.get_command(CONTEXT, name) for name in olmconsole.list_commands(CONTEXT)]


def test_every_command_has_a_summary_that_fits_80_columns():
    assert [command.name for command in COMMANDS if command.get_short_help_str(62).endswith("...")] == []


def test_every_option_is_explained():
    options = ((command.name, found) for command in COMMANDS for found in command.params)
    assert [(name, found.name) for name, found in options if isinstance(found, click.Option) and not found.help] == []


def test_the_options_that_all_commands_share_are_listed_once():
    overall, of_check = run("--help").stdout, run("check", "--help").stdout
    assert ("--as-group" in overall, "--as-group" in of_check, "--fail-on" in of_check) == (True, False, True)
