from tests import builders as b
from tests.remedies.fixture import refusal

REMEDY = "delete-replaced-csv"
LEFT = b.csv(phase="Replacing", deployments=["etcd-operator"])


def test_a_csv_whose_deployment_still_runs_is_not_deleted(propose):
    assert "still runs" in refusal(propose(REMEDY, LEFT, b.subscription(), b.deployment(LEFT), csv=LEFT))


def test_it_is_not_deleted_unless_olm_would_install_it_again(propose):
    assert "No Subscription" in refusal(propose(REMEDY, LEFT, b.subscription("other", installed=""), csv=LEFT))
    stuck_neighbour = b.subscription("other", installed="")
    assert "in the same namespace" in refusal(propose(REMEDY, LEFT, b.subscription(), stuck_neighbour, csv=LEFT))


def test_an_upgrade_that_is_under_way_is_left_alone(propose):
    successor = b.csv("etcd.v2.0.0", phase="Installing", replaces="etcd.v1.0.0")
    assert "is not stuck in phase Replacing" in refusal(propose(REMEDY, LEFT, successor, csv=LEFT))
