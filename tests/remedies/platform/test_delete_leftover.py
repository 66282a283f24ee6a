import pytest

from console.demo.documents import owner_labels
from console.model import kinds
from console.model.kinds import Key
from tests import builders as b
from tests.remedies.fixture import refusal

OWNER = owner_labels(Key(kinds.CSV, b.HOME, "metrics.v1"))
SERVICE = {"namespace": b.HOME, "name": "metrics"}
OTHERS = (b.csv(), b.obj(kinds.SERVICE, "other"))


def api(labels=OWNER):
    return b.obj(kinds.API_SERVICE, "v1.metrics.example", labels=labels, spec={"service": SERVICE})


def webhooks(*targets):
    hooks = [{"name": f"hook{number}", "clientConfig": target} for number, target in enumerate(targets)]
    return b.obj(kinds.MUTATING_WEBHOOKS, "metrics", labels=OWNER, webhooks=hooks)


@pytest.mark.parametrize("leftover", [api(), webhooks({"service": SERVICE})], ids=lambda document: document["kind"])
def test_it_goes_once_its_csv_and_service_are_gone(propose, leftover):
    plan = propose("delete-leftover", leftover, *OTHERS).plan
    assert [step.target.key.kind for step in plan.steps] == [leftover["kind"]]
    assert {premise.target.key.kind for premise in plan.premises} == {kinds.CSV, kinds.SERVICE}


@pytest.mark.parametrize(
    ("documents", "reason"),
    [
        ((api(), *OTHERS, b.csv("metrics.v1")), "is still in use"),
        ((api(), *OTHERS, b.obj(kinds.SERVICE, "metrics")), "is still in use"),
        ((api(), b.csv()), "not in this input"),
        ((api(labels={}), *OTHERS), "There is no sign that OLM created"),
        ((webhooks({"service": SERVICE}, {"url": "https://hook.example"}), *OTHERS), "There is no sign"),
    ],
)
def test_it_stays_without_that_proof(propose, documents, reason):
    assert reason in refusal(propose("delete-leftover", *documents))
