"""Fills the API server: fifteen global operators, their copies everywhere, and unrelated Deployments."""

import sys
from concurrent.futures import ThreadPoolExecutor

from benchmarks import operators
from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import key_of
from tests import builders as b
from tests.apiserver.waiting import eventually

OPERATORS = 15
DEPLOYMENTS_A_NAMESPACE = 5
# One copy has this fault, so a run that has not read the copies cannot pass for a fast one.
PLANTED = "copied-csv-adopted"


def grow(server, namespaces):
    """To this many namespaces in all. What is there already is kept."""
    if not server.cluster.list(kinds.SUBSCRIPTION):
        _install_operators(server)
    originals = [operators.original(number) for number in range(OPERATORS)]
    present = {each["metadata"]["name"] for each in server.cluster.list(kinds.NAMESPACE)}
    new = [f"team-{number:04}" for number in range(len(present), namespaces)]
    server.apply(*map(b.namespace, new))

    def fill(namespace):
        if server.cluster.get(Key(kinds.DEPLOYMENT, namespace, "app-0")):
            return
        for number, csv in enumerate(originals):
            planted = {operators.component_label(0): ""} if (number, namespace) == (0, "default") else None
            if namespace != operators.home_of(number):
                server.apply(operators.copy(csv, namespace, planted))
        server.apply(*(operators.deployment(f"app-{each}", namespace) for each in range(DEPLOYMENTS_A_NAMESPACE)))

    print(f"Filling {len(present) + len(new)} namespaces…", file=sys.stderr)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fill, [*present, *new]))
    wanted = len(server.cluster.list(kinds.DEPLOYMENT))
    eventually(lambda: len(server.cluster.list(kinds.POD)) >= wanted, "the controllers to finish", 600)


def _install_operators(server):
    ready = {"connectionState": {"lastObservedState": "READY"}}
    server.apply(
        b.obj(kinds.CATALOG_SOURCE, "community", "olm", status=ready),
        operators.deployment(names.OLM_OPERATOR, "olm"),
        operators.deployment(names.CATALOG_OPERATOR, "olm"),
    )
    for number in range(OPERATORS):
        (csv,) = server.apply(operators.original(number))
        server.apply(*operators.around(number, csv))
    eventually(lambda: len(server.cluster.list(kinds.POD)) == OPERATORS + 2, "the operators' pods", 120)
    for pod in server.cluster.list(kinds.POD):
        running = {"phase": "Running", "conditions": [b.condition("Ready")]}
        server.cluster.patch(key_of(pod), {"status": running}, status=True)
