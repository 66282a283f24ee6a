"""With no bridge in sight, as in a dump without RBAC. tests/remedies/dance has the cases with one."""

from tests.builders import HOME, csv, deployment, merged, subscription
from tests.observed import found

NAME = "etcd.v1.0.0"
LABELS = {"olm.owner": NAME, "olm.owner.namespace": HOME}
OWNED = merged(deployment(csv()), {"metadata": {"labels": LABELS}})
ORPHAN = OWNED | {"metadata": OWNED["metadata"] | {"ownerReferences": []}}
PINNED = subscription(installed="", spec={"startingCSV": NAME, "installPlanApproval": "Manual"})


def unfinished(*documents, read=("ClusterServiceVersion",)):
    return found("dance-unfinished", *documents, read=read)


def test_a_pinned_subscription_waits_for_the_csv_of_an_orphaned_deployment():
    (finding,) = unfinished(PINNED, ORPHAN)
    assert (finding.object.key.name, finding.remedies) == ("etcd", ("finish-dance",))


def test_a_first_install_that_is_pinned_is_no_dance():
    assert not unfinished(PINNED)


def test_nor_is_a_deployment_that_goes_with_its_csv():
    assert not unfinished(PINNED, OWNED)


def test_a_csv_that_was_not_read_is_not_gone():
    assert not unfinished(PINNED, ORPHAN, read=())
