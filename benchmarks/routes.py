"""Resolving a long channel, previewing a route, and `list` on many operators that wait."""

import json
import statistics
import sys
import time
from functools import partial

import pytest
import yaml

from benchmarks.figures import compared
from benchmarks.processes import OLMCONSOLE, median_of, run
from console.olm.decoding import ManifestDecoder
from console.olm.versions import parse_range, precedence
from tests import builders as b
from tests.catalog_files import entry, package_blobs
from tests.olm.catalogs import Namespace, content, line
from tests.preview import plans
from tests.preview.routes import proposed, published
from tests.registry.images import MockRegistry, image, layer
from tests.sources.live.catalog_pod import SOURCE, catalog_on_node, serve_pod

_READ_CATALOG = """
import sys
from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model.kinds import CATALOG_SOURCE, Key
from console.model.parsing import parse_record
from console.sources.live.catalogs import LiveCatalogs
cluster = connect(ConnectOptions(kubeconfig=sys.argv[1]))
LiveCatalogs(cluster).read(parse_record(cluster.get(Key(CATALOG_SOURCE, "olm", "community"))))
"""


def median_seconds(runs, work):
    def once():
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(runs))


def long_channel(_, settings):
    def resolving(length):
        entries = [
            entry(f"1.{n}.0", f"1.{n - 1}.0", skip_range=f">=1.{n - 1}.0 <1.{n}.0") for n in range(1, length + 1)
        ]
        catalogs = [content(package_blobs({"stable": entries})) for _ in range(settings.runs)]

        def resolve():
            for cached in (precedence, parse_range):
                cached.cache_clear()
            if len(Namespace(community=catalogs.pop()).subscribe("etcd", "1.0.0").route("etcd").hops) != length:
                raise RuntimeError("The route does not reach the head.")

        return median_seconds(settings.runs, resolve)

    yield compared("A route through 5,000 entries", resolving(5000), resolving(500), "s", "500 entries", 12)


def route_preview(_, settings):
    """On the in-memory server, so that the time is olmconsole's own."""
    fields = {f"field{n}": {"type": "string", "description": "What it is for. " * 8} for n in range(1500)}
    bundles = [[plans.version(f"etcd.v{major}.0.0"), plans.crd(properties=fields)] for major in range(3, 9)]
    texts = [[yaml.safe_dump(json.loads(json.dumps(document))) for document in bundle] for bundle in bundles]
    with pytest.MonkeyPatch.context() as patch, MockRegistry(patch, settings.scratch) as registry:
        (settings.scratch / "none.conf").touch()
        patch.setenv("CONTAINERS_REGISTRIES_CONF", str(settings.scratch / "none.conf"))
        patch.setenv("XDG_CACHE_HOME", str(settings.scratch / "cache"))
        blobs = published(registry, [None] * len(bundles))
        for blob, files in zip(blobs[-len(texts) :], texts, strict=True):
            members = {f"manifests/{number}.yaml": text.encode() for number, text in enumerate(files)}
            blob["image"] = registry.add(blob["image"], *image([layer(members | {"metadata/annotations.yaml": b"{}"})]))
        if unread := [hop for hop in proposed(blobs).preview.hops if not hop.was_read]:
            raise RuntimeError(f"A hop was not previewed: {unread[0].operators[0].unchecked}")
        ours = median_seconds(settings.runs, partial(proposed, blobs))
    parsing = median_seconds(
        settings.runs, lambda: [ManifestDecoder().decode(text) for files in texts for text in files]
    )
    yield compared("The preview of 7 hops, with a warm cache", ours, parsing, "s", "Parsing the bundles", 3)


def list_with_plans(server, settings):
    numbers = [f"{major}.0.0" for major in range(1, 6)]
    blobs = [blob for number in range(400) for blob in line(f"package{number}", *numbers)]
    with server.exclusive(), catalog_on_node(server, blobs, settings.scratch):
        server.apply(SOURCE, b.operator_group())
        serve_pod(server)
        for name in (f"package{number}" for number in range(30)):
            old, new = f"{name}.v1.0.0", f"{name}.v2.0.0"
            plan, waiting = plans.plan(plans.reference(new, old)), plans.waiting(name, old, new)
            plan["metadata"]["name"] = waiting["status"]["installPlanRef"]["name"] = name
            server.apply(plans.version(old), plan, waiting)
        command = [OLMCONSOLE, "list", "-o", "json", "--kubeconfig", server.kubeconfig]
        ours = median_of(settings.runs, lambda: run(command))
        theirs = median_of(settings.runs, lambda: run([sys.executable, "-c", _READ_CATALOG, server.kubeconfig]))
    if [len(row["route"]) for row in json.loads(ours.output)["operators"]] != [len(numbers) - 1] * 30:
        raise RuntimeError("Not every route was found.")
    yield compared(
        "`list` on 30 operators with plans waiting", ours.seconds, theirs.seconds, "s", "Reading their catalog", 2
    )
