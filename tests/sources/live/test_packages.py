"""PackageManifests are read sparingly, and their API is often the thing that is down."""

import pytest

from console.model import kinds
from console.model.events import Read
from console.model.kinds import PACKAGE_MANIFEST
from console.model.parsing import key_of
from tests import builders as b
from tests.apiserver.proxy import hang, refuse
from tests.apiserver.waiting import eventually
from tests.sources.live.documents import catalog, package

ETCD, OTHER = "olm/community:etcd", "olm/community:other"


@pytest.fixture(autouse=True)
def _subscribed(clean_apiserver):
    clean_apiserver.apply(catalog(), package("etcd"), package("other"), b.subscription())


def set_conditions(server, *conditions):
    server.cluster.patch(key_of(b.subscription()), {"status": {"conditions": conditions}}, status=True)


def test_the_whole_catalog_is_read_only_while_a_subscription_is_unresolved(clean_apiserver, watch):
    watcher = watch()
    assert (watcher.keys(PACKAGE_MANIFEST), watcher.status(PACKAGE_MANIFEST, "olm")) == ({ETCD}, Read.PARTIAL)

    set_conditions(clean_apiserver, b.condition("ResolutionFailed"))
    watcher.until(PACKAGE_MANIFEST, Read.COMPLETE, "olm")
    assert watcher.keys(PACKAGE_MANIFEST) == {ETCD, OTHER}

    set_conditions(clean_apiserver)
    watcher.until_holds(PACKAGE_MANIFEST, ETCD)
    assert watcher.status(PACKAGE_MANIFEST, "olm") is Read.PARTIAL


def test_a_change_of_the_catalog_is_read_at_once_and_once_more(clean_apiserver, proxy, watch):
    watcher = watch(proxy.kubeconfig, packages_lag=0.2)
    clean_apiserver.delete(key_of(package("etcd")))
    clean_apiserver.cluster.patch(key_of(catalog()), {"spec": {"image": "registry.example/catalog:2"}})

    watcher.until_holds(PACKAGE_MANIFEST)
    eventually(lambda: len(proxy.seen("/packagemanifests")) == 3)


def test_a_packages_api_that_is_down_has_failed_and_is_read_when_it_is_back(proxy, watch):
    outage = proxy.on("/packagemanifests", do=refuse(503))
    watcher = watch(proxy.kubeconfig)
    assert watcher.status(PACKAGE_MANIFEST, "olm") is Read.FAILED
    assert not watcher.stale()

    outage.lift()
    watcher.until(PACKAGE_MANIFEST, Read.PARTIAL)
    assert watcher.keys(PACKAGE_MANIFEST) == {ETCD}


def test_a_packages_api_that_hangs_does_not_hold_up_the_first_view(proxy, watch):
    proxy.on("/packagemanifests", do=hang)
    watcher = watch(proxy.kubeconfig, packages=0.1)
    assert watcher.status(PACKAGE_MANIFEST, "olm") is Read.FAILED
    assert watcher.status(kinds.POD, b.HOME) is Read.COMPLETE


def test_packages_forbidden_in_the_catalogs_namespace_are_asked_for_in_the_subscribers(proxy, watch):
    proxy.on("/namespaces/olm/packagemanifests", do=refuse(403))
    assert watch(proxy.kubeconfig).status(PACKAGE_MANIFEST, "olm") is Read.FORBIDDEN

    proxy.on("/packagemanifests", do=lambda exchange: exchange.answer(200, {"items": [package("etcd")]}))
    assert watch(proxy.kubeconfig).keys(PACKAGE_MANIFEST) == {ETCD}
