"""Other people's programs that tests run, and ours as a process of its own."""

import contextlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPTS = Path(sys.executable).parent


def program(name, package=""):
    if found := shutil.which(name):
        return found
    refuse = pytest.fail if os.environ.get("CI") else pytest.skip
    return refuse(f"{name} not found: apt-get install {package or name}")


def output(*command, input=None, **environment):
    """With our installed scripts on the PATH."""
    env = os.environ | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"} | environment
    ran = subprocess.run(list(map(str, command)), input=input, capture_output=True, text=True, env=env, check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@contextlib.contextmanager
def running(*command):
    with subprocess.Popen(list(map(str, command)), stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
