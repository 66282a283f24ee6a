"""A simulated OLM v1 for tests of the operations, in memory or on the real API server."""

from console.demo.scenarios.extensions import CATALOG, install_extension, install_olm_v1
from console.model import kinds
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.operations.goals import HealthGate

GATE = HealthGate(stable_for=1)
KEDA = Key(kinds.CLUSTER_EXTENSION, "", "keda")
CRD = Key(kinds.CRD, "", "scaledobjects.keda.example")


def with_olm_v1(repair, catalog=CATALOG):
    install_olm_v1(repair.admin, catalog)
    repair.serve_catalog(Key(kinds.CLUSTER_CATALOG, "", catalog.name))
    return repair


def installed(repair, version, package="keda", catalog=CATALOG):
    with_olm_v1(repair, catalog)
    key = install_extension(repair.admin, package, version)
    repair.admin.wait(lambda: repair.session.stored(Key(kinds.DEPLOYMENT, package, package)), "the session to see it")
    return key


def resource(repair, name="main", package="keda", **spec):
    return repair.admin.cluster.create(repair.admin.custom_document(package, package, name) | {"spec": spec})


def record(repair, key=KEDA):
    return parse_record(repair.admin.cluster.get(key))


def checks_are_on(repair, key=KEDA):
    extension = record(repair, key)
    return not (extension.skips_crd_preflight or extension.self_certified or extension.overrides)
