import pytest

from tests import builders as b
from tests.remedies.fixture import refusal


def proposal_for(propose, *resources, choice=""):
    csv = b.csv()
    containers = [{"name": f"c{number}", "resources": own} for number, own in enumerate(resources)]
    deployment = b.merged(b.deployment(csv), {"spec": {"template": {"spec": {"containers": containers}}}})
    documents = deployment, csv, b.subscription()
    return propose("raise-memory", *documents, choice=choice, deployment=deployment, container="c0")


def configured(proposal):
    return proposal.plan.steps[1].changes["spec"]["config"]["resources"]


@pytest.mark.parametrize(
    ("limit", "doubled"), [("300Mi", "600Mi"), ("0.5Gi", "1Gi"), ("1G", "1907Mi"), ("9Mi", "128Mi")]
)
def test_the_limit_doubles_and_the_request_stays(propose, limit, doubled):
    resources = configured(proposal_for(propose, {"limits": {"memory": limit}}))
    assert resources == {"limits": {"memory": doubled}, "requests": {"memory": limit}}


def test_no_container_gets_a_lower_limit_than_it_has(propose):
    killed = {"limits": {"memory": "128Mi", "cpu": "200m"}, "requests": {"memory": "64Mi", "cpu": "10m"}}
    proposal = proposal_for(propose, killed, {"limits": {"memory": "1Gi", "cpu": "1"}})
    assert configured(proposal) == {"limits": {"memory": "2Gi", "cpu": "1"}, "requests": killed["requests"]}
    assert "each of the operator's 2 containers" in proposal.plan.warnings[0]
    assert "cpu" not in configured(proposal_for(propose, killed, {"limits": {"memory": "64Mi"}}))["limits"]


def test_a_limit_of_ones_own_must_be_a_higher_quantity(propose):
    limited = {"limits": {"memory": "1Gi"}}
    assert configured(proposal_for(propose, limited, choice="3Gi"))["limits"] == {"memory": "3Gi"}
    for choice in ("512Mi", "2GB", "2", "-2Gi"):
        assert "not a valid quantity above" in refusal(proposal_for(propose, limited, choice=choice))


def test_a_container_without_a_limit_was_killed_for_another_reason(propose):
    assert "has no memory limit" in refusal(proposal_for(propose, {}))
