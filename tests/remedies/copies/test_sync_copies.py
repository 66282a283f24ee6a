from console.engine.conditions import Gone
from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.record import Ref
from tests import builders as b
from tests.remedies.fixture import in_memory, refusal, uids

MISSING = Key(kinds.CSV, "checkout-v2", "cert-manager.v1.15.0")
STALE = Key(kinds.CSV, "search", "grafana-operator.v5.9.2")


def written(outcome):
    return {done.step.subject().key.kind for done in outcome.journal.done_steps}


def test_when_a_resync_brings_the_copy_nothing_else_is_written():
    repair = in_memory("copied-csv-missing")
    outcome = repair.execute(repair.propose("copied-csv-missing"))
    assert outcome.ok
    assert written(outcome) == {kinds.OPERATOR_GROUP}
    assert repair.admin.read(MISSING, "status.reason") == "Copied"


def test_when_olm_does_not_answer_the_copy_is_made_as_it_would_have_been():
    repair = in_memory("copied-csv-missing")
    repair.admin.break_pod(repair.admin.pod("olm", "app=olm-operator"))

    repair.fix("copied-csv-missing")

    made, by_olm = (repair.admin.cluster.get(MISSING._replace(namespace=each)) for each in ("checkout-v2", "web"))
    for part in ("labels", "annotations"):
        made["metadata"][part].pop("olmconsole/run", None)
        assert made["metadata"][part] == by_olm["metadata"][part]
    assert (made["spec"], made["status"]) == (by_olm["spec"], by_olm["status"])
    assert made["metadata"]["labels"][names.COPIED_FROM] == "cert-manager"


def test_a_stale_copy_is_deleted_and_no_other_csv():
    repair = in_memory("copied-csv-stale")
    before, stale = uids(repair, kinds.CSV), repair.admin.read(STALE, "metadata.uid")
    repair.fix("copied-csv-stale")
    assert before - uids(repair, kinds.CSV) == {stale}


def test_a_copy_whose_namespace_is_a_target_again_is_kept():
    repair = in_memory("copied-csv-stale")
    finding = repair.finding("copied-csv-stale")
    group = Key(kinds.OPERATOR_GROUP, "observability", "observability")
    repair.admin.cluster.patch(group, {"spec": {"targetNamespaces": ["observability", "search"]}})
    assert "no longer has a stale copy" in repair.refusal(finding)


def test_a_file_that_lacks_the_originals_namespace_proves_no_copy_stale(propose):
    copy = b.copy_of(b.csv(), "web")
    documents, stated = (copy, b.csv("other.v1", "elsewhere")), {"code": "copied-csv-stale", "copies": (key_of(copy),)}
    assert "does not show whether the original" in refusal(propose("sync-copies", *documents, **stated))

    plan = propose("sync-copies", *documents, b.operator_group(), **stated).plan
    assert plan.premises == (Gone(Ref(key_of(b.csv()))),)
