"""Routes of several hops: a catalog, the bundles' images, and a cluster that holds still."""

from functools import partial

from console.cli.options import Options
from console.cli.wiring import open_images
from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import UpgradeGoal
from console.operations.operations import Operations
from console.session.catalogs import GivenCatalog
from tests.builders import HOME, obj
from tests.catalog_files import entry, package_blobs
from tests.olm.catalogs import content
from tests.preview.plans import MANAGER, crd, session_on, upgrade, version

ETCD = Key(kinds.SUBSCRIPTION, HOME, "etcd")
CATALOG = obj(kinds.CATALOG_SOURCE, "community", "olm", spec={"sourceType": "grpc"})


def published(registry, later, properties=None):
    """The catalog's documents. `later` has the manifests of 3.0.0 and on, and 2.0.0 is in the plan that waits."""
    numbers = [f"{major}.0.0" for major in range(1, len(later) + 3)]
    registry.add_image(MANAGER["image"])
    for number, manifests in zip(numbers[1:], ([version(), crd()], *later), strict=True):
        if manifests:
            registry.add_bundle(f"registry.example/etcd.v{number}", manifests)
    entries = [entry(new, old) for old, new in zip((None, *numbers), numbers, strict=False)]
    return list(package_blobs({"stable": entries}, properties=properties))


def proposed(blobs, documents=None, *, offline=False, **goal):
    session = session_on([*(documents or upgrade()), CATALOG])
    session.given_catalogs = [GivenCatalog("", content(blobs))]
    session.open_images = partial(open_images, Options(offline=offline), session.source.dynamic)
    head = max(blob["name"] for blob in blobs if blob["schema"] == "olm.bundle" and blob["package"] == "etcd")
    return Operations(session).propose_goal(UpgradeGoal(ETCD, **({"to": head} | goal)))


def blockers_by_hop(proposal):
    return [[blocker.kind.value for blocker in hop.blockers] for hop in proposal.preview.hops]
