from console.model import kinds
from tests import builders as b
from tests.remedies.fixture import refusal

SUBSCRIPTION = b.subscription(installed="", spec={"sourceNamespace": "team"})


def catalog(namespace="team", **spec):
    return b.obj(kinds.CATALOG_SOURCE, "community", namespace, spec={"image": "registry.example/index"} | spec)


def test_a_catalog_that_needs_a_pull_secret_is_not_copied_without_it(propose):
    proposal = propose("copy-catalog", SUBSCRIPTION, catalog(secrets=["pull"]), subscription=SUBSCRIPTION)
    assert "depends on a Secret" in refusal(proposal)


def test_a_catalog_of_that_name_is_not_taken_for_the_same(propose):
    proposal = propose("copy-catalog", SUBSCRIPTION, catalog(), catalog(b.HOME), subscription=SUBSCRIPTION)
    assert "already exists" in refusal(proposal)
