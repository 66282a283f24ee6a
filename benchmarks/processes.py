"""Running a program and reading its cost from /proc, so on Linux only."""

import contextlib
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

OLMCONSOLE = str(Path(sys.executable).with_name("olmconsole"))


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: bytes = b""
    cpu_seconds: float = 0.0


def environment(kubeconfig, home):
    """No program may find the user's own cluster or settings, and none starts with a cache."""
    folders = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"), str(home))
    terminal = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
    return {"PATH": os.environ["PATH"], "KUBECONFIG": str(kubeconfig), **folders, **terminal}


def megabytes(pid, field="VmHWM"):
    """The peak of resident memory or, with VmRSS, the present. 0 once the process has ended."""
    with contextlib.suppress(OSError):
        if found := re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            return int(found[1]) * 1024 / 1e6
    return 0.0


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def run(command, kubeconfig=os.devnull):
    # The peak that wait4 gives would be at least this process's own size.
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        began, peak, used = time.monotonic(), 0.0, sum(os.times()[2:4])
        process = subprocess.Popen(command, env=environment(kubeconfig, home), stdout=output)
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            time.sleep(0.005)
        seconds = time.monotonic() - began
        if process.returncode:
            raise RuntimeError(f"{command} ended with {process.returncode}")
        output.seek(0)
        return Cost(seconds, peak, output.read(1 << 20), sum(os.times()[2:4]) - used)


def median_of(runs, measure):
    costs = [measure() for _ in range(runs)]
    seconds, peaks, outputs, _ = zip(*costs, strict=True)
    return Cost(statistics.median(seconds), statistics.median(peaks), outputs[0])
