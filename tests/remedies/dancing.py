"""Operators to dance with, and what a working one looks like."""

from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import DanceGoal
from tests.remedies.observers import PermissionSampler, leftovers

HOME = "team-a"
MARKER_CREATED = 9  # As a moment of `Writes`: after the Lease, the three writes of the probe, and the marker.
OPERATORS = {
    "namespaced": ("etcd", {}),
    "targets": ("grafana-operator", {"targets": [HOME, "team-b"]}),
    "global": ("cert-manager", {"targets": None}),
    "webhook": ("gatekeeper", {}),
}


def install(olm, operator):
    """The keys of its Subscription and CSV."""
    if operator == "family":
        parent = olm.install_family(HOME)
        return parent, olm.installed(parent)
    package, options = OPERATORS[operator]
    return Key(kinds.SUBSCRIPTION, HOME, package), olm.install(package, HOME, **options)


def propose_dance(repair, subscription):
    return repair.repairs.propose_goal(DanceGoal(subscription))


def dance(repair, subscription):
    return repair.execute(propose_dance(repair, subscription), hold=hold_for(repair))


def hold_for(repair):
    """Real seconds are dear, and the tests look for a relapse themselves."""
    return 6 if repair.in_memory else 0.3


def uids(olm, kind):
    return {each["metadata"]["uid"] for each in olm.cluster.list(kind, HOME)}


def assert_working(olm, subscription, csv, spec):
    olm.wait_for(csv, "status.phase", "Succeeded")
    assert olm.wait_for(subscription, "status.installedCSV") == csv.name
    assert olm.fields(subscription).at("spec").raw == spec
    assert leftovers(olm.cluster, csv.namespace) == []
    for deployment in olm.fields(csv).at("spec", "install", "spec").each("deployments"):
        metadata = olm.fields(Key(kinds.DEPLOYMENT, csv.namespace, deployment.text("name"))).at("metadata")
        assert [each.text("uid") for each in metadata.each("ownerReferences")] == [olm.read(csv, "metadata.uid")]
    rights = PermissionSampler(olm.cluster, csv)
    rights.sample()
    assert rights.denied == []
