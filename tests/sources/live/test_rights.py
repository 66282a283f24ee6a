"""A user with few rights gets all that can be known, and is told what was not read."""

import pytest

from console.model import kinds
from console.model.errors import CannotProceed
from console.model.events import Read
from console.model.kinds import KINDS
from tests import builders as b
from tests.builders import HOME
from tests.sources.live.documents import account, reading, workload


def test_a_user_with_one_namespace_is_shown_that_one_live(clean_apiserver, watch):
    clean_apiserver.apply(b.subscription(), b.csv(), workload("etcd-operator"), b.subscription(namespace="other"))
    watcher = watch(clean_apiserver.limited_user(reading(*KINDS), HOME))

    assert watcher.keys(kinds.DEPLOYMENT) == {f"{HOME}/etcd-operator"}
    assert watcher.status(kinds.CSV, HOME) is Read.COMPLETE
    assert watcher.status(kinds.CSV, "other") is watcher.status(kinds.CLUSTER_ROLE) is Read.FORBIDDEN
    assert watcher.status(kinds.CATALOG_SOURCE, "olm") is Read.FORBIDDEN
    (notice,) = watcher.session.snapshot().notices
    assert f"the context's namespace, {HOME}" in notice
    clean_apiserver.apply(b.subscription("new"))
    watcher.until_holds(kinds.SUBSCRIPTION, f"{HOME}/etcd", f"{HOME}/new")


def test_the_chosen_namespace_is_the_fallback_under_impersonation(clean_apiserver, watch):
    clean_apiserver.apply(b.subscription())
    clean_apiserver.grant(kinds.Key(kinds.SERVICE_ACCOUNT, HOME, "dev"), reading(kinds.SUBSCRIPTION), HOME)
    dev = {"as_user": f"system:serviceaccount:{HOME}:dev"}

    assert watch(clean_apiserver.kubeconfig, HOME, options=dev).keys(kinds.SUBSCRIPTION) == {f"{HOME}/etcd"}
    with pytest.raises(CannotProceed, match=r"Neither Subscriptions nor CSVs.*forbidden.* -n"):
        watch(options=dev)


def test_one_forbidden_kind_ends_nothing_and_is_read_once_it_is_granted(clean_apiserver, watch):
    clean_apiserver.apply(b.subscription(), workload("etcd-operator"))
    kubeconfig = clean_apiserver.limited_user(reading(*set(KINDS) - {kinds.DEPLOYMENT, kinds.CSV}))
    watcher = watch(kubeconfig)
    assert watcher.status(kinds.DEPLOYMENT, HOME) is watcher.status(kinds.CSV, HOME) is Read.FORBIDDEN
    assert watcher.status(kinds.POD, HOME) is Read.COMPLETE

    user = kinds.Key(kinds.SERVICE_ACCOUNT, "default", kubeconfig.name)
    clean_apiserver.grant(user, reading(kinds.DEPLOYMENT), HOME)
    watcher.until_holds(kinds.DEPLOYMENT, f"{HOME}/etcd-operator")


def test_among_many_namespaces_those_that_are_allowed_are_watched(clean_apiserver, watch):
    clean_apiserver.apply(*(b.subscription(namespace=f"home-{number}") for number in range(8)))
    kubeconfig = clean_apiserver.limited_user(reading(kinds.SUBSCRIPTION))
    user = kinds.Key(kinds.SERVICE_ACCOUNT, "default", kubeconfig.name)
    clean_apiserver.grant(user, reading(kinds.SERVICE_ACCOUNT), "home-3")
    watcher = watch(kubeconfig, forbidden_pause=600)

    assert watcher.status(kinds.SERVICE_ACCOUNT, "home-4") is Read.FORBIDDEN
    clean_apiserver.apply(account("operator", "home-3"))
    watcher.until_holds(kinds.SERVICE_ACCOUNT, "home-3/default", "home-3/operator")


def test_a_user_who_may_list_but_not_watch_gets_a_first_view_that_goes_stale(clean_apiserver, watch):
    clean_apiserver.apply(b.csv(phase="Pending", replaces="etcd.v1.0.0"))
    watcher = watch(clean_apiserver.limited_user([rule | {"verbs": ["list"]} for rule in reading(*KINDS)]))

    watcher.until(kinds.CSV, Read.STALE)
    assert watcher.keys(kinds.CSV) == {f"{HOME}/etcd.v1.0.0"}
    assert "cannot watch" in watcher.stale()[0].detail
