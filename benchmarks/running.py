"""The open console on the large cluster: idle, in a storm, and after a million events."""

import contextlib
import itertools
import random
import signal
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import operators
from benchmarks.figures import Figure, bounded, compared
from benchmarks.large_cluster import PLANTED
from benchmarks.processes import OLMCONSOLE, cpu_seconds, megabytes
from benchmarks.storm import TICK, Replayed, Written, blow
from benchmarks.terminal import Terminal
from console.model import kinds
from tests.apiserver.proxy import Proxy
from tests.apiserver.waiting import eventually

RATE = 500
_NEIGHBOURS = (kinds.SUBSCRIPTION, kinds.OPERATOR_GROUP)


def idle(server, settings):
    with contextlib.closing(Proxy(server)) as proxy, Terminal([OLMCONSOLE], proxy.kubeconfig, PLANTED) as terminal:
        terminal.seconds_to_first()
        time.sleep(10)
        used, asked = cpu_seconds(terminal.pid), len(proxy.seen(without="watch=true"))
        time.sleep(settings.seconds)
        yield bounded("Idle, processor", (cpu_seconds(terminal.pid) - used) / settings.seconds * 100, "%", 1)
        yield bounded("Idle, requests other than watches", len(proxy.seen(without="watch=true")) - asked, "", 0)


@contextlib.contextmanager
def _console_in(storm_type, server):
    """The terminal, the storm, and a function that tells how many of the storm's events have been applied."""
    report = server.scratch / "applied"

    def applied():
        report.write_text("")
        terminal.process.send_signal(signal.SIGUSR1)
        return int(eventually(report.read_text))

    with contextlib.closing(Proxy(server)) as proxy:
        storm = storm_type(server, proxy)
        command = [sys.executable, "-P", str(Path(__file__).with_name("counted.py")), str(report), TICK]
        with Terminal(command, proxy.kubeconfig if storm_type is Replayed else server.kubeconfig, PLANTED) as terminal:
            terminal.seconds_to_first()
            time.sleep(3)
            storm.prepare()
            yield terminal, storm, applied


def _in_storm(name, storm_type, server, seconds):
    with _console_in(storm_type, server) as (terminal, storm, applied), ThreadPoolExecutor(3) as pool:
        keys = _two_rows(server, terminal)
        marks = (f"Mark{number:05}" for number in itertools.count())

        def press():
            key, uid = next(keys)
            shown = terminal.expect(uid)
            terminal.press(key)
            return shown

        def mark():
            shown = terminal.expect(words := next(marks))
            storm.mark(words)
            return shown

        used = cpu_seconds(terminal.pid)
        samples = [pool.submit(_latencies, act, seconds) for act in (press, mark)]
        rate = blow(storm, RATE, seconds)
        load = (cpu_seconds(terminal.pid) - used) / seconds * 100
        key_times, event_times = (each.result() for each in samples)
        storm.finish()
        time.sleep(2)
        yield Figure(f"{name}, rate", f"{rate:.0f} a second", "", "", str(RATE), rate >= RATE * 0.99)
        yield bounded(f"{name}, events lost of {storm.sent:,}", abs(storm.sent - applied()), "", 0)
        yield bounded(f"{name}, key to redraw, 95th percentile", _95th(key_times), "ms", 50)
        yield bounded(f"{name}, event to screen, 95th percentile", _95th(event_times), "ms", 250)
        yield Figure(f"{name}, processor", f"{load:.0f} %", "", "", "", None)


def replayed_storm(server, settings):
    yield from _in_storm("Replayed storm", Replayed, server, settings.seconds)


def written_storm(server, settings):
    yield from _in_storm("Written storm", Written, server, settings.seconds)


def million(server, settings):
    with _console_in(Replayed, server) as (terminal, storm, applied):
        resident = []
        for share in (0.2, 1):
            while storm.sent < settings.events * share:
                storm.step()
            eventually(lambda: applied() == storm.sent, "the console to catch up", 600)
            resident.append(megabytes(terminal.pid, "VmRSS"))
        early = f"after {settings.events // 5:,}"
        yield compared(f"Memory after {settings.events:,} events", resident[1], resident[0], "MB", early, 1.1)


def _two_rows(server, terminal):
    """Keys that move between a Subscription and the row below, each with the UID that the detail pane then shows."""
    home = operators.home_of(1)
    upper, lower = (server.cluster.list(kind, home)[0]["metadata"]["uid"] for kind in _NEIGHBOURS)
    arrived = terminal.expect(lower)
    for _ in range(40):
        terminal.press("j")
        time.sleep(0.2)
        if arrived.done():
            return itertools.cycle([("k", upper), ("j", lower)])
    raise RuntimeError("The cursor never reached the OperatorGroup.")


def _latencies(act, seconds):
    deadline, found = time.monotonic() + seconds, []
    while (began := time.monotonic()) < deadline:
        found.append((act().result(30) - began) * 1000)
        time.sleep(random.uniform(0.1, 0.3))
    return found


def _95th(samples):
    return statistics.quantiles(samples, n=20, method="inclusive")[-1]
