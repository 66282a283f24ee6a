from console.demo.documents import manifest
from console.model import kinds
from console.model.facts import Facts
from console.model.findings import Finding, Severity
from console.model.kinds import Key
from console.model.record import Ref
from tests import builders as b
from tests.remedies.fixture import refusal

REMEDY = "disable-default-catalog"
MANAGED = {"operatorframework.io/managed-by": "marketplace-operator"}
HUB = Key(kinds.OPERATOR_HUB, "", "cluster")


def catalog(**rest):
    return b.obj(kinds.CATALOG_SOURCE, "community", "olm", **rest)


def test_the_other_sources_stay_and_undo_turns_it_on_again(repair):
    admin, key = repair.admin, Key(kinds.CATALOG_SOURCE, "olm", "certified-operators")
    admin.cluster.patch(key, {"metadata": {"annotations": MANAGED}})
    before = [{"name": "other", "disabled": True}, {"name": key.name, "disabled": False}]
    admin.ensure(manifest(*HUB, spec={"sources": before}))
    finding = Finding(
        code="stated",
        severity=Severity.ERROR,
        object=Ref(key),
        message="",
        remedies=(REMEDY,),
        facts=Facts(catalog=key),
    )

    def as_marketplace_operator(update):
        if update.state == "waiting" and admin.cluster.get(key):
            admin.delete(key)

    outcome = repair.repairs.run(repair.repairs.propose(finding)).execute(as_marketplace_operator)

    assert outcome.ok, outcome.message
    assert admin.cluster.get(HUB)["spec"]["sources"] == [before[0], {"name": key.name, "disabled": True}]
    repair.execute(repair.repairs.propose_undo(outcome.journal))
    assert admin.cluster.get(HUB)["spec"]["sources"] == before


def test_its_subscribers_and_an_uncollected_operatorhub_are_asked_about(propose):
    default = catalog(annotations=MANAGED)
    in_use, uncollected = propose(REMEDY, default, b.subscription(), catalog=default).questions
    assert "operators/etcd uses catalog community" in in_use
    assert "replaces all of its spec.sources" in uncollected


def test_a_catalog_of_ones_own_is_not_for_operatorhub(propose):
    assert "is not managed by" in refusal(propose(REMEDY, catalog(), catalog=catalog()))
