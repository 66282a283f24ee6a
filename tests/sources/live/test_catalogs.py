"""Catalogs, read through the real API server."""

from contextlib import closing
from types import SimpleNamespace

import pytest
import yaml

from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model import kinds
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.sources.live.catalogs import LiveCatalogs
from tests.apiserver.server import DEPLOY
from tests.builders import obj
from tests.catalog_files import entry, package_blobs, rendered
from tests.command import run
from tests.olm.catalogs import content, line, needs
from tests.sources.live.catalog_pod import HOME, SOURCE, catalog_on_node, serve_pod

BLOBS = [
    *package_blobs(
        {"fast": [entry("1.0.0"), entry("2.0.0", "1.0.0", ["1.5.0"], "<2.0.0")]},
        properties={"2.0.0": needs("db0", "1.0.0")},
    ),
    *(blob for number in range(150) for blob in line(f"db{number}", "1.0.0", "1.1.0", "1.2.0")),
]


def rules(*roles):
    texts = ((DEPLOY / f"role-{role}.yaml").read_text() for role in roles)
    return [rule for text in texts for role in yaml.safe_load_all(text) for rule in role["rules"]]


@pytest.fixture
def served(clean_apiserver, tmp_path):
    with catalog_on_node(clean_apiserver, BLOBS, tmp_path) as catalog:
        clean_apiserver.apply(SOURCE)
        yield SimpleNamespace(server=clean_apiserver, catalog=catalog)


def read(kubeconfig, document=SOURCE):
    with closing(connect(ConnectOptions(kubeconfig=str(kubeconfig), readonly=True))) as cluster:
        return LiveCatalogs(cluster).read(parse_record(document))


def essentials(catalog):
    return {
        name: (
            package.default_channel,
            package.channels,
            [(it.version, it.image, it.requires) for it in package.bundles.values()],
        )
        for name, package in catalog.packages.items()
    }


def test_a_catalog_source_is_read_whole_in_read_only_mode_with_the_roles_in_deploy(served):
    serve_pod(served.server)
    assert essentials(read(served.server.limited_user(rules("read", "catalogs")))) == essentials(content(BLOBS))
    result = run("search", "etcd", "--kubeconfig", served.server.limited_user(rules("read")))
    assert (result.exit_code, "pods/portforward" in result.stderr) == (2, True)


def test_a_catalog_is_cached_by_its_digest_and_only_when_whole(served):
    serve_pod(served.server, f"registry.example/catalog@sha256:{'a' * 64}")
    served.catalog.fail_after = 100
    with pytest.raises(CannotProceed, match="the cache is damaged"):
        read(served.server.kubeconfig)
    served.catalog.fail_after = None
    assert read(served.server.kubeconfig) == read(served.server.kubeconfig)
    assert served.catalog.listings == 2
    served.server.delete(Key(kinds.POD, HOME, "community"))
    serve_pod(served.server, f"registry.example/catalog@sha256:{'b' * 64}")
    served.catalog.close()
    with pytest.raises(CannotProceed, match="connection refused"):
        read(served.server.kubeconfig)


def test_a_cluster_catalog_is_read_through_the_service_proxy(clean_apiserver, proxy):
    status = {"urls": {"base": "https://catalogd-service.olmv1-system.svc/catalogs/hub"}}
    catalog = obj(kinds.CLUSTER_CATALOG, "hub", status=status)
    # The server finds no such Service only once it has authorized the request.
    for roles, refusal in ((["read"], "forbidden"), (["read", "catalogs"], "not found")):
        with pytest.raises(CannotProceed, match=refusal):
            read(clean_apiserver.limited_user(rules(*roles)), catalog)
    path = "/namespaces/olmv1-system/services/https:catalogd-service:443/proxy/catalogs/hub/api/v1/all"
    proxy.on(path, do=lambda exchange: exchange.answer(200, rendered(BLOBS, None).encode()))
    assert essentials(read(proxy.kubeconfig, catalog)) == essentials(content(BLOBS))
