"""Runs the command line in this process."""

import json

from click.testing import CliRunner

from console.cli.main import olmconsole


def run(*arguments, input=None):
    return CliRunner().invoke(
        olmconsole, [str(argument) for argument in arguments], input=input, catch_exceptions=False
    )


def run_json(*arguments, input=None):
    return json.loads(run(*arguments, "-o", "json", input=input).stdout)


def as_dump(*documents):
    return json.dumps({"apiVersion": "v1", "kind": "List", "items": documents})
