"""What is read where, on a healthy server."""

import threading

from console.model import kinds, names
from console.model.events import Heartbeat, Opened, Read, Synced
from console.model.kinds import Key
from console.model.parsing import RECORD_TYPES, key_of
from tests import builders as b
from tests.apiserver.waiting import eventually
from tests.builders import HOME
from tests.sources.live.documents import account, workload

COPY = Key(kinds.CSV, "team", "etcd.v1.0.0")


def live_threads():
    return [thread for thread in threading.enumerate() if thread.name.startswith("live ")]


def test_the_first_view_covers_every_kind_and_workloads_only_at_home(clean_apiserver, watch):
    clean_apiserver.apply(
        b.subscription(),
        workload("etcd-operator"),
        workload("shop", "unrelated"),
        workload("olm-operator", "anywhere", {"app": "olm-operator"}),
    )
    watcher = watch(follow=False)

    assert isinstance(watcher.events[0], Opened)
    assert isinstance(watcher.events[-1], Synced)
    assert [kind for kind in RECORD_TYPES if watcher.status(kind) is Read.NOT_COLLECTED] == []
    assert watcher.keys(kinds.DEPLOYMENT) == {f"{HOME}/etcd-operator", "anywhere/olm-operator"}
    assert watcher.status(kinds.DEPLOYMENT, HOME) is Read.COMPLETE
    assert watcher.status(kinds.DEPLOYMENT, "unrelated") is Read.PARTIAL
    assert watcher.status(kinds.CLUSTER_VERSION) is Read.NOT_INSTALLED


def test_copies_are_read_as_metadata_and_do_not_make_a_home(clean_apiserver, watch):
    clean_apiserver.apply(original := b.csv(), b.copy_of(original, "team"))
    watcher = watch()

    assert watcher.store.records[key_of(original)].version == "1.0.0"
    assert (watcher.store.records[COPY].is_copy, watcher.store.records[COPY].version) == (True, "")
    assert watcher.session.document(COPY)["spec"]["version"] == "1.0.0"
    assert watcher.status(kinds.POD, "team") is Read.PARTIAL


def test_a_csv_that_gains_or_loses_the_copy_label_is_kept(clean_apiserver, watch):
    cluster = clean_apiserver.cluster
    clean_apiserver.apply(b.csv(namespace="team"))
    watcher = watch()

    cluster.patch(COPY, {"metadata": {"labels": {"olm.copiedFrom": HOME}}})
    eventually(lambda: watcher.store.records[COPY].is_copy)
    assert "DELETED" not in watcher.changes(COPY)
    for label in (None, HOME) * 10 + (None,):
        cluster.patch(COPY, {"metadata": {"labels": {"olm.copiedFrom": label}}})
    clean_apiserver.apply(original := b.csv("later.v1.0.0"), b.copy_of(original, "team"))
    watcher.until_holds(kinds.CSV, COPY.path, f"{HOME}/later.v1.0.0", "team/later.v1.0.0")
    assert not watcher.store.records[COPY].is_copy

    clean_apiserver.delete(COPY)
    eventually(lambda: COPY not in watcher.store.records)


def test_a_namespace_is_followed_from_its_first_operator_until_long_after_its_last(clean_apiserver, watch):
    clean_apiserver.apply(workload("etcd-operator"))
    patient, hasty = watch(), watch(linger=0.05)
    clean_apiserver.apply(subscription := b.subscription())
    for watcher in (patient, hasty):
        watcher.until_holds(kinds.DEPLOYMENT, f"{HOME}/etcd-operator")

    clean_apiserver.delete(key_of(subscription))
    hasty.until_holds(kinds.DEPLOYMENT)
    assert hasty.statuses(kinds.DEPLOYMENT, HOME) == [Read.COMPLETE, Read.PARTIAL]
    clean_apiserver.apply(workload("second"))
    patient.until_holds(kinds.DEPLOYMENT, f"{HOME}/etcd-operator", f"{HOME}/second")


def test_roles_are_read_in_listed_and_selected_targets(clean_apiserver, watch):
    clean_apiserver.apply(
        *(b.csv(namespace=name) for name in ("a", "b")),
        b.operator_group(namespace="a", targets=["listed"]),
        b.operator_group(namespace="b", selector={"team": "x"}),
        b.operator_group(namespace="no-operator", targets=["elsewhere"]),
    )
    watcher = watch()
    clean_apiserver.apply(b.namespace("selected", labels={"team": "x"}))

    watcher.until(kinds.ROLE_BINDING, Read.COMPLETE, "selected")
    assert watcher.status(kinds.ROLE, "listed") is Read.COMPLETE
    assert watcher.status(kinds.ROLE, "elsewhere") is watcher.status(kinds.POD, "listed") is Read.PARTIAL


def test_a_chosen_namespace_narrows_workloads_but_keeps_catalogs(clean_apiserver, watch):
    clean_apiserver.apply(b.subscription(), b.subscription(namespace="other"), b.obj(kinds.CATALOG_SOURCE, "c", "olm"))
    watcher = watch(clean_apiserver.kubeconfig, HOME)

    assert [watcher.status(kinds.POD, name) for name in (HOME, "olm", "other")] == [
        Read.COMPLETE,
        Read.COMPLETE,
        Read.PARTIAL,
    ]


def test_many_namespaces_share_one_watch_and_lose_nothing(clean_apiserver, watch):
    homes = [f"home-{number}" for number in range(30)]
    clean_apiserver.apply(*(b.subscription(namespace=name) for name in homes[:20]))
    before = len(live_threads())
    watcher = watch()
    clean_apiserver.apply(account("operator", "unrelated"))
    for name in homes[20:]:
        clean_apiserver.apply(b.subscription(namespace=name))
        clean_apiserver.apply(account(f"beside-{name}", homes[0]))
    clean_apiserver.apply(*(account("operator", name) for name in homes))

    made = {f"{home}/{name}" for home in homes for name in ("default", "operator")}
    watcher.until_holds(kinds.SERVICE_ACCOUNT, *made, *(f"{homes[0]}/beside-{name}" for name in homes[20:]))
    assert all(watcher.changes(Key(kinds.SERVICE_ACCOUNT, *path.split("/"))) == ["ADDED"] for path in made)
    assert len(live_threads()) - before < 100


def test_the_crd_of_a_conversion_webhook_is_read_and_kept_fresh(clean_apiserver, watch):
    crd = Key(kinds.CRD, "", kinds.KINDS[kinds.CLUSTER_VERSION].resource)
    clean_apiserver.install(kinds.CLUSTER_VERSION)
    clean_apiserver.apply(b.csv(spec={"webhookdefinitions": [{"conversionCRDs": [crd.name, "absent.example"]}]}))
    watcher = watch()
    assert watcher.keys(kinds.CRD) == {crd.name}

    clean_apiserver.cluster.patch(crd, {"metadata": {"labels": {"changed": "yes"}}})
    eventually(lambda: watcher.store.records[crd].meta.labels)
    clean_apiserver.uninstall(kinds.CLUSTER_VERSION)
    watcher.until_holds(kinds.CRD)


def test_a_crd_of_an_extension_is_read_only_if_it_has_a_conversion_webhook(clean_apiserver, watch):
    crd = Key(kinds.CRD, "", kinds.KINDS[kinds.CLUSTER_VERSION].resource)
    clean_apiserver.install(kinds.CLUSTER_VERSION)
    clean_apiserver.apply(b.obj(kinds.CLUSTER_EXTENSION, "etcd", spec={"namespace": b.HOME}))
    clean_apiserver.cluster.patch(crd, {"metadata": {"labels": {"olm.operatorframework.io/owner-name": "etcd"}}})
    watcher = watch()
    assert watcher.keys(kinds.CRD) == set()

    clean_apiserver.cluster.patch(crd, {"metadata": {"annotations": {"cert-manager.io/inject-ca-from": "etcd/cert"}}})
    watcher.until_holds(kinds.CRD, crd.name)


def test_idle_it_only_renews_watches_and_closed_it_leaves_no_thread(clean_apiserver, proxy, watch):
    clean_apiserver.apply(b.subscription())
    watcher = watch(proxy.kubeconfig, sentinel_watch=1)
    eventually(lambda: len(proxy.seen("/subscriptions", "watch=true")) >= 2)
    listed, connections = proxy.seen(without="watch=true"), proxy.connections

    eventually(lambda: len(proxy.seen("/subscriptions", "watch=true")) >= 4)
    assert (proxy.seen(without="watch=true"), proxy.connections) == (listed, connections)
    assert any(isinstance(event, Heartbeat) for event in watcher.events)
    assert watcher.statuses(kinds.SUBSCRIPTION) == [Read.COMPLETE]
    assert proxy.seen(without="GET ") == []

    watcher.session.close()
    eventually(lambda: not live_threads(), "the threads to end", 5)


def test_without_following_no_watch_is_opened(proxy, watch):
    watch(proxy.kubeconfig, follow=False).session.close()
    eventually(lambda: not live_threads())
    assert proxy.seen("/subscriptions")
    assert not proxy.seen("watch=true")


def test_a_namespace_that_a_dance_has_emptied_is_still_read(clean_apiserver, watch):
    role = b.obj(kinds.ROLE, "bridge", "emptied")
    role["metadata"]["labels"] = {names.BRIDGE: "emptied"}
    clean_apiserver.apply(role)
    assert "emptied/bridge" in watch().keys(kinds.ROLE)
