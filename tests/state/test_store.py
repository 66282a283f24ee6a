from console.model import kinds
from console.model.events import Covered, Read, change
from console.model.parsing import key_of
from console.state import history
from console.state.indexes import BY_ORIGINAL, by_namespace, by_owner
from console.state.store import Store
from console.state.view import View
from tests.builders import NOW, copy_of, csv, deployment, subscription, with_uid


def store_after(*changes):
    store = Store()
    for type, document in changes:
        store.apply(change(NOW, type, document))
    return store


def test_a_late_delete_of_an_earlier_incarnation_leaves_the_new_one():
    store = store_after(("ADDED", with_uid(csv(), "new")), ("DELETED", with_uid(csv(), "old")))
    assert store.records[key_of(csv())].uid == "new"


def test_nothing_stays_indexed_once_all_is_deleted():
    documents = (csv(), copy_of(csv(), "a"), deployment(csv()))
    store = Store()
    indexed = [store.buckets(index) for index in (BY_ORIGINAL, by_owner(kinds.DEPLOYMENT), by_namespace(kinds.CSV))]
    for type in ("ADDED", "MODIFIED", "DELETED"):
        for document in documents:
            store.apply(change(NOW, type, document))
        assert [bool(held) for held in (store.records, store.bodies, *indexed)] == [type != "DELETED"] * 5


def test_history_forgets_the_oldest_names(monkeypatch):
    monkeypatch.setattr(history, "MOST_NAMES", 3)
    store = store_after(*(("DELETED", subscription(name, uid=uid)) for name in "abcde" for uid in "12"))
    assert [each.last.name for each in store.history.repeatedly_departed()] == ["c", "d", "e"]


def test_a_namespaces_own_coverage_wins():
    store = Store()
    store.cover(Covered(NOW, kinds.POD, None, Read.COMPLETE))
    store.cover(Covered(NOW, kinds.POD, "a", Read.FORBIDDEN))
    assert [store.coverage.is_complete(kinds.POD, each) for each in ("a", "b", None)] == [False, True, False]
    assert not store.coverage.is_complete(kinds.JOB, "b")


def test_a_namespace_that_is_no_longer_followed_leaves_no_entry():
    store = Store()
    for namespace, status in ((None, Read.PARTIAL), ("a", Read.COMPLETE), ("a", Read.PARTIAL)):
        store.cover(Covered(NOW, kinds.POD, namespace, status))
    assert len(store.coverage.entries(kinds.POD)) == 1


def test_a_reference_without_a_namespace_proves_no_namespaced_object_absent():
    store = Store()
    for kind in (kinds.CSV, kinds.CRD):
        store.cover(Covered(NOW, kind, None, Read.COMPLETE))
    keys = [kinds.Key(kinds.CSV, "", "x"), kinds.Key(kinds.CSV, "a", "x"), kinds.Key(kinds.CRD, "", "x")]
    assert [View(store).absent(key) for key in keys] == [False, True, True]
