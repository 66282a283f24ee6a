"""`plan` for many operators, each with a hop to preview."""

import json

import pytest
import yaml

from benchmarks.figures import compared
from benchmarks.routes import median_seconds
from console.cli.options import Options
from console.cli.wiring import open_images
from console.desired.planner import plan_cluster
from console.olm.decoding import ManifestDecoder
from console.operations.operations import Operations
from console.session.catalogs import GivenCatalog
from tests import builders as b
from tests.desired.manifests import state_of, wanted
from tests.olm.catalogs import content, line
from tests.preview import plans
from tests.preview.routes import CATALOG
from tests.registry.images import MockRegistry, image, layer

_OPERATORS = 30


def _bundle(package, version, fields):
    crd = f"clusters.{package}.example"
    owned = {"owned": [{"name": crd, "kind": "Cluster", "version": "v1"}]}
    csv = plans.version(f"{package}.v{version}", customresourcedefinitions=owned)
    return [b.merged(csv, {"metadata": {"namespace": package, "uid": package}}), plans.crd(name=crd, properties=fields)]


def plan_many(_, settings):
    """On the in-memory server, so that the time is olmconsole's own."""
    fields = {f"field{n}": {"type": "string", "description": "What it is for. " * 8} for n in range(1500)}
    packages = [f"package{number}" for number in range(_OPERATORS)]
    cluster, blobs, texts = [CATALOG], [], []
    with pytest.MonkeyPatch.context() as patch, MockRegistry(patch, settings.scratch) as registry:
        (settings.scratch / "none.conf").touch()
        patch.setenv("CONTAINERS_REGISTRIES_CONF", str(settings.scratch / "none.conf"))
        patch.setenv("XDG_CACHE_HOME", str(settings.scratch / "plan-cache"))
        registry.add_image(plans.MANAGER["image"])
        for package in packages:
            subscription = b.subscription(package, package, installed=f"{package}.v1.0.0")
            cluster += (b.namespace(package), b.operator_group(namespace=package), subscription)
            cluster += _bundle(package, "1.0.0", fields)
            files = [yaml.safe_dump(json.loads(json.dumps(found))) for found in _bundle(package, "2.0.0", fields)]
            members = {f"manifests/{number}.yaml": text.encode() for number, text in enumerate(files)}
            *_, head = catalog = line(package, "1.0.0", "2.0.0")
            head["image"] = registry.add(head["image"], *image([layer(members | {"metadata/annotations.yaml": b"{}"})]))
            blobs, texts = blobs + catalog, texts + files
        session = plans.session_on(cluster)
        session.given_catalogs = [GivenCatalog("", content(blobs))]
        session.open_images = lambda: open_images(Options(), session.source.dynamic)
        desired = state_of(*(wanted(package, "2.0.0", package) for package in packages))
        plan = plan_cluster(Operations(session), desired)
        if not all(change.preview and change.preview.bundles_read for change in plan.operators):
            raise RuntimeError(f"Not every hop was previewed: {plan.summary} {plan.operators[0].blockers}")
        ours = median_seconds(settings.runs, lambda: plan_cluster(Operations(session), desired))
    parsing = median_seconds(settings.runs, lambda: [ManifestDecoder().decode(text) for text in texts])
    yield compared(
        f"`plan` for {_OPERATORS} operators, with a warm cache", ours, parsing, "s", "Parsing the bundles", 3
    )
