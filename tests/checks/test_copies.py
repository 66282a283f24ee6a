import pytest

from console.model import kinds
from console.model.events import Read
from tests.builders import HOME, ago, copy_of, csv, merged, namespace, obj, operator_group
from tests.observed import Observed, dumped, found

LABEL = {"operators.coreos.com/etcd.operators": ""}
ORIGINAL = csv(labels=LABEL)
GLOBAL = (ORIGINAL, operator_group(), namespace(HOME), namespace("a"), copy_of(ORIGINAL, "a"))
ADOPTED, MISSING, STALE = "copied-csv-adopted", "copied-csv-missing", "copied-csv-stale"


def operator(*namespaces):
    refs = [{"kind": kinds.CSV, "namespace": each, "name": "etcd.v1.0.0"} for each in namespaces]
    return obj(kinds.OPERATOR, "etcd.operators", status={"components": {"refs": refs}})


def config(disabled):
    return obj(kinds.OLM_CONFIG, "cluster", spec={"features": {"disableCopiedCSVs": disabled}})


def test_many_adopted_copies_are_one_finding_on_the_original():
    (finding,) = found(ADOPTED, *GLOBAL, *(copy_of(ORIGINAL, f"n{n}", labels=LABEL) for n in range(50)))
    assert finding.object.key.namespace == HOME
    assert len(finding.related) == 50


@pytest.mark.parametrize(
    "marks",
    [
        {"status": {"reason": "Copied"}},
        {"labels": {"olm.copiedFrom": HOME}, "phase": None},
        {"annotations": {"olm.operatorNamespace": HOME}, "phase": None},
    ],
)
def test_each_mark_of_a_copy_is_enough(marks):
    copy = merged(csv(namespace="b", **marks), {"metadata": {"labels": LABEL}})
    (finding,) = found(ADOPTED, copy)
    assert finding.object.key.namespace == "b"


def test_a_copy_that_an_operator_lists_is_adopted():
    assert found(ADOPTED, *GLOBAL, operator(HOME, "a"))
    assert found(ADOPTED, ORIGINAL, operator(HOME, "a"), unread=[kinds.CSV])


def test_only_the_original_may_be_a_component():
    assert not found(ADOPTED, *GLOBAL, operator(HOME))


def test_a_target_without_a_copy():
    (finding,) = found(MISSING, *GLOBAL, namespace("b"))
    assert [ref.key.name for ref in finding.related] == ["b"]


@pytest.mark.parametrize(
    "look_alike",
    [
        [namespace("b", age=30)],
        [namespace("b", status={"phase": "Terminating"})],
        [namespace("b"), config(disabled=True)],
        [namespace("b"), operator_group(targets=["a"])],
        [namespace("b"), operator_group(selector={"team": "none"})],
        [namespace("b"), csv(phase=None)],
        [namespace("b"), csv(phase="Failed", status={"reason": "UnsupportedOperatorGroup"})],
        [namespace("b"), csv(namespace="b")],
    ],
)
def test_no_copy_is_due(look_alike):
    assert not found(MISSING, *GLOBAL, *look_alike)


def test_listed_targets_get_copies_even_where_copies_are_disabled():
    assert found(MISSING, *GLOBAL, namespace("b"), operator_group(targets=["a", "b"]), config(disabled=True))


def test_no_copy_is_missed_where_csvs_were_not_read():
    assert not dumped(*GLOBAL, namespace("b")).cover(kinds.CSV, Read.FORBIDDEN, "b").active(MISSING)


def test_with_no_copy_at_all_the_olm_config_must_have_been_read():
    bare = (ORIGINAL, operator_group(), namespace("b"))
    assert not found(MISSING, *bare)
    assert found(MISSING, *bare, config(disabled=False))


def test_a_new_namespace_gets_a_minute():
    observed = Observed(*GLOBAL).add(namespace("b", age=0)).wait(59)
    assert not observed.ever(MISSING)
    assert observed.wait(2).active(MISSING)
    assert not observed.add(copy_of(ORIGINAL, "b")).active(MISSING)


def test_a_deleted_copy_and_a_new_target_get_a_minute():
    assert not Observed(*GLOBAL).delete(copy_of(ORIGINAL, "a")).wait(50).ever(MISSING)
    observed = Observed(*GLOBAL, namespace("b"), operator_group(targets=["a"]))
    assert not observed.modify(operator_group(targets=["a", "b"])).wait(50).ever(MISSING)
    assert observed.wait(15).active(MISSING)


def test_the_copies_of_a_vanished_original_are_one_finding():
    (finding,) = found(STALE, copy_of(ORIGINAL, "a"), copy_of(ORIGINAL, "b"))
    assert [ref.key.namespace for ref in (finding.object, *finding.related)] == ["a", "b"]


def test_a_copy_outside_the_targets_is_stale():
    assert found(STALE, *GLOBAL, operator_group(targets=["b"]))
    assert found(STALE, *GLOBAL, operator_group(selector={"team": "none"}))


def test_a_copy_inside_the_targets_is_not():
    assert not found(STALE, *GLOBAL)
    assert not found(STALE, *GLOBAL, operator_group(selector={"team": "a"}), namespace("a", labels={"team": "a"}))


def test_a_selector_is_not_second_guessed_for_namespaces_that_were_not_read():
    assert not found(STALE, ORIGINAL, copy_of(ORIGINAL, "a"), operator_group(selector={"team": "a"}, resolved=["a"]))


def test_an_original_that_was_not_read_is_not_gone():
    assert not dumped(copy_of(ORIGINAL, "a")).cover(kinds.CSV, Read.FORBIDDEN, HOME).active(STALE)


def test_the_copies_of_a_csv_that_was_just_replaced_get_a_minute():
    successor = csv("etcd.v2.0.0", replaces="etcd.v1.0.0", status={"lastTransitionTime": ago(5)})
    assert not found(STALE, successor, copy_of(ORIGINAL, "a"))
