"""What it costs to read the large cluster, against kubectl and k9s."""

import contextlib
import json
import time

from benchmarks import operators
from benchmarks.figures import Figure, compared, compared_costs
from benchmarks.large_cluster import PLANTED
from benchmarks.processes import OLMCONSOLE, Cost, median_of, megabytes, run
from benchmarks.terminal import Terminal
from console.kube.paths import collection_path
from console.model import kinds
from console.model.kinds import KINDS
from tests.apiserver.programs import find_program
from tests.apiserver.proxy import Proxy

_LISTED = [
    KINDS[name] for name in (kinds.SUBSCRIPTION, kinds.INSTALL_PLAN, kinds.CSV, kinds.OPERATOR_GROUP, kinds.DEPLOYMENT)
]


def check(kubeconfig):
    cost = run([OLMCONSOLE, "check", "-o", "json", "--fail-on", "never"], kubeconfig)
    codes = [finding["code"] for finding in json.loads(cost.output)["findings"]]
    if codes != [PLANTED]:
        raise RuntimeError(f"check found {codes}, and not just {PLANTED}")
    return cost


def cold_check(server, settings):
    # In full, since `ip` now also means IPAddress.
    get = [find_program("kubectl"), "get", ",".join(kind.resource for kind in _LISTED), "-A", "-o", "json"]
    ours = median_of(settings.runs, lambda: check(server.kubeconfig))
    theirs = median_of(settings.runs, lambda: run(get, server.kubeconfig))
    yield from compared_costs("Cold `check`", ours, theirs, "kubectl", time=0.1, memory=0.1)


def bytes_sent(server, _):
    with contextlib.closing(Proxy(server)) as proxy:
        check(proxy.kubeconfig)
    lists = (server.cluster.transport.open("GET", collection_path(kind, kind.api_version, None)) for kind in _LISTED)
    whole = sum(len(chunk) for answer in lists for chunk in answer.chunks())
    yield compared("Bytes sent for `check`", proxy.bytes_sent / 1e6, whole / 1e6, "MB", "full lists", 0.1)


def first_screen(server, settings):
    def measure(command, words):
        with Terminal(command, server.kubeconfig, words) as terminal:
            (seconds,) = terminal.seconds_to_first()
            time.sleep(2)
            return Cost(seconds, megabytes(terminal.pid))

    # Ours counts as useful only once it shows the fault, for which it has read everything.
    ours = median_of(settings.runs, lambda: measure([OLMCONSOLE], PLANTED))
    tree = median_of(settings.runs, lambda: measure([OLMCONSOLE], "AtLatestKnown"))
    if not (k9s := find_program("k9s")):
        yield Figure("First useful screen", f"{ours.seconds:.2f} s", "k9s was not found", "", "", None)
        return
    command = [k9s, "--readonly", "--splashless", "-A", "-c", KINDS[kinds.CSV].plural]
    theirs = median_of(settings.runs, lambda: measure(command, operators.csv_name(0)))
    yield compared("First operators on screen, time", tree.seconds, theirs.seconds, "s", "k9s", 1)
    yield from compared_costs("First screen with findings", ours, theirs, "k9s", time=1, memory=0.25)
