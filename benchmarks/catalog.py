"""`list --catalog` on a large file-based catalog, against parsing it."""

import json
import sys

from benchmarks import operators
from benchmarks.figures import bounded, compared
from benchmarks.processes import OLMCONSOLE, median_of, run
from tests import builders as b
from tests.catalog_files import entry, package_blobs, rendered
from tests.command import as_dump

SIZE = 200e6
PEER = """
import json, sys
text, decode, at = open(sys.argv[1]).read(), json.JSONDecoder().raw_decode, 0
while at < len(text):
    at = decode(text, at)[1] + 1
"""


def catalog(_, settings):
    path, dump = settings.scratch / "catalog.json", settings.scratch / "operators.json"
    metadata = {"olm.csv.metadata": operators.original(0)["spec"]}
    with path.open("w") as file:
        for package in ("etcd", *(f"package-{number}" for number in range(10_000))):
            versions = [f"1.{minor}.0" for minor in range(20)]
            entries = [entry(new, old, package=package) for old, new in zip([None, *versions], versions, strict=False)]
            file.write(rendered(package_blobs({"stable": entries}, package, dict.fromkeys(versions, metadata))))
            if file.tell() > SIZE:
                break
    dump.write_text(as_dump(b.subscription(), b.csv()))
    ours = median_of(settings.runs, lambda: run([OLMCONSOLE, "list", "--from", dump, "--catalog", path, "-o", "json"]))
    theirs = median_of(settings.runs, lambda: run([sys.executable, "-c", PEER, path]))
    if len(json.loads(ours.output)["operators"][0]["catalogCheck"]["path"]) != len(versions) - 1:
        raise RuntimeError("The path to the head was not found.")
    work = f"`list --catalog` on {path.stat().st_size / 1e6:.0f} MB"
    yield compared(f"{work}, time", ours.seconds, theirs.seconds, "s", "Python's json", 2)
    yield bounded(f"{work}, peak memory", ours.megabytes, "MB", 200)
