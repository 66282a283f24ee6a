"""`plan --openshift` for a fleet on three large catalogs, against parsing them."""

import json
import sys
from random import Random

from benchmarks import operators
from benchmarks.catalog import PEER, SIZE
from benchmarks.figures import bounded, compared
from benchmarks.processes import OLMCONSOLE, median_of, run
from tests.catalog_files import rendered
from tests.cluster_upgrade.clusters import RELEASES, operator, package, platform, up_to
from tests.command import as_dump
from tests.olm.catalogs import needs

_CLUSTERS, _OPERATORS, _IN_USE = 40, 15, 30
_VERSIONS = [f"1.{minor}.0" for minor in range(20)]


def _properties(number, minor):
    """Each release takes four versions more. Every fifth package requires the next one."""
    return up_to(f"4.{16 + minor // 4}") | (needs(f"package-{number + 1}", f">=1.{minor}.0") if number % 5 == 0 else {})


def _write_catalog(path):
    metadata = {"olm.csv.metadata": operators.original(0)["spec"]}
    with path.open("w") as file:
        for number in range(10_000):
            properties = {version: metadata | _properties(number, minor) for minor, version in enumerate(_VERSIONS)}
            file.write(rendered(package(f"package-{number}", {"stable": " ".join(_VERSIONS)}, properties)))
            if file.tell() > SIZE:
                return


def _cluster(random):
    """Its operators come five to a namespace, at versions that differ from cluster to cluster."""
    for group in random.sample(range(0, _IN_USE, 5), _OPERATORS // 5):
        minors = sorted(random.choices(range(10), k=5))
        for number, minor in enumerate(minors, group):
            yield from operator(
                f"package-{number}", f"1.{minor}.0", _properties(number, minor), namespace=f"ns-{group}"
            )


def fleet_plan(_, settings):
    folder, random, sources = settings.scratch, Random(0), []
    _write_catalog(first := folder / f"{RELEASES[0]}.json")
    for release in RELEASES[1:]:
        (folder / f"{release}.json").hardlink_to(first)
    for number in range(_CLUSTERS):
        (path := folder / f"cluster-{number}.json").write_text(as_dump(*platform(), *_cluster(random)))
        sources += ("--from", path)
    command = [OLMCONSOLE, "plan", "--openshift", "4.18", "--offline", "--catalog", folder / "{release}.json", *sources]
    ours = median_of(settings.runs, lambda: run([*command, "-o", "json"]))
    image_set = median_of(settings.runs, lambda: run([*command, "-o", "imageset"]))
    parsing = median_of(settings.runs, lambda: run([sys.executable, "-c", PEER, first])).seconds * len(RELEASES)
    summary = json.loads(ours.output[: ours.output.index(b',\n  "clusters"')] + b"}")["summary"]
    if f"of {_CLUSTERS * _OPERATORS} operators must move (" not in summary:
        raise RuntimeError(f"Not every operator was planned: {summary}")
    work = f"`plan --openshift`, {_CLUSTERS} clusters, three catalogs of {first.stat().st_size / 1e6:.0f} MB"
    yield compared(f"{work}, time", ours.seconds, parsing, "s", "Python's json", 2)
    yield bounded(f"{work}, peak memory", ours.megabytes, "MB", 300)
    yield compared("The same with `-o imageset`, time", image_set.seconds, parsing, "s", "Python's json", None)
    yield bounded("The same, peak memory", image_set.megabytes, "MB", 300)
