"""A full or closed standard output is exit status 2, and no traceback."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import csv
from tests.command import as_dump

DUMP = as_dump(csv(replaces="etcd.v1.0.0"))


def olmconsole(arguments, **streams):
    streams = {"stderr": subprocess.PIPE} | streams
    command = ["sh", "-c", f'"$0" -m console {arguments}', sys.executable]
    return subprocess.run(command, input=DUMP, text=True, check=False, **streams)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    "arguments", ["check --from - >/dev/full", "--help >/dev/full", "record - --from - >/dev/full", "explain >&-"]
)
def test_an_output_that_cannot_be_written_is_said_once(arguments):
    ended = olmconsole(arguments)
    assert (ended.returncode, ended.stderr.count("Cannot write to standard output")) == (2, 1)
    assert "Traceback" not in ended.stderr


@pytest.mark.parametrize("arguments", ["tree --from -", "check --from - -o json 2>&1"])
def test_a_reader_that_has_gone_needs_no_message(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        ended = olmconsole(arguments, stdout=pipe)
    assert (ended.returncode, ended.stderr) == (2, "")
