"""Against the real registry program, with TLS and an htpasswd login."""

import json

import pytest
import urllib3

from console.model.errors import CannotProceed
from console.registry.client import RegistryClient
from tests.apiserver.programs import free_ports
from tests.programs import program, running
from tests.registry.images import bundle_image, catalog_image, digest, index

pytestmark = pytest.mark.xdist_group("docker-registry")

HTPASSWD = "reader:$2b$04$2rRDTDIdUOxAODBdR6LcOORQiwAAkoJ1AMxDzJPZSyvkEeuHnCTBK"  # correct-horse
PACKAGE = {"schema": "olm.package", "name": "etcd"}
CATALOG = catalog_image([PACKAGE])
BUNDLE = bundle_image([{"kind": "ClusterServiceVersion"}])


def push(pool, repository, tag, manifest, blobs):
    for blob in blobs:
        upload = pool.request("POST", f"/v2/{repository}/blobs/uploads/").headers["Location"]
        assert pool.request("PUT", f"{upload}&digest={digest(blob)}", body=blob).status == 201
    headers = pool.headers | {"Content-Type": json.loads(manifest)["mediaType"]}
    assert pool.request("PUT", f"/v2/{repository}/manifests/{tag}", body=manifest, headers=headers).status == 201


@pytest.fixture(scope="module")
def host(tmp_path_factory, certificate):
    command, folder, (port,) = program("docker-registry"), tmp_path_factory.mktemp("docker-registry"), free_ports(1)
    (folder / "htpasswd").write_text(HTPASSWD)
    config = {
        "version": "0.1",
        "log": {"level": "error", "accesslog": {"disabled": True}},
        "storage": {"filesystem": {"rootdirectory": str(folder)}},
        "auth": {"htpasswd": {"realm": "test", "path": str(folder / "htpasswd")}},
        "http": {"addr": f"127.0.0.1:{port}", "tls": {"certificate": str(certificate[0]), "key": str(certificate[1])}},
    }
    (folder / "config.yml").write_text(json.dumps(config))
    login = urllib3.make_headers(basic_auth="reader:correct-horse")
    with (
        # The program takes any REGISTRY_ variable, such as REGISTRY_AUTH_FILE, for a setting of its own.
        running("env", "-i", command, "serve", folder / "config.yml"),
        urllib3.HTTPSConnectionPool("127.0.0.1", port, ca_certs=str(certificate[0]), headers=login) as pool,
    ):
        pool.request("GET", "/v2/", retries=urllib3.Retry(150, backoff_factor=0.05, backoff_max=0.2))
        push(pool, "team/bundle", "v1", *BUNDLE)
        push(pool, "team/catalog", "amd64", *CATALOG)
        push(pool, "team/catalog", "v1", *index({"linux/amd64": CATALOG[0]}))
        yield f"127.0.0.1:{port}"


def test_a_catalog_and_a_bundle_are_pulled(host, trust, log_in):
    trust(host)
    log_in(host)
    client = RegistryClient()
    assert json.loads((client.catalog(f"{host}/team/catalog:v1").folder / "catalog.json").read_text()) == PACKAGE
    bundle = client.bundle(f"{host}/team/bundle@{digest(BUNDLE[0])}")
    assert sorted(path.name for path in bundle.folder.iterdir()) == ["manifests", "metadata"]


def test_a_missing_tag_digest_and_repository_are_definite(host, trust):
    trust(host)
    expected = {
        f"{host}/team/catalog:v1": True,
        f"{host}/team/bundle@{digest(BUNDLE[0])}": True,
        f"{host}/team/bundle:v2": False,
        f"{host}/team/bundle@{digest(b'')}": False,
        f"{host}/team/none:v1": False,
    }
    secret = {"auths": {host: {"username": "reader", "password": "correct-horse"}}}
    checks = RegistryClient(pull_secret=secret).check(expected)
    assert {name: found.exists for name, found in checks.items()} == expected


def test_without_the_right_login_nothing_is_known(host, trust, log_in):
    trust(host)
    name = f"{host}/team/none:v1"
    found = RegistryClient().check([name])[name]
    assert (found.exists, f"podman login {host}" in found.reason) == (None, True)
    log_in(host, "reader:wrong")
    with pytest.raises(CannotProceed, match="refused access to team/none with the login from"):
        RegistryClient().bundle(name)


@pytest.mark.filterwarnings("ignore::urllib3.exceptions.InsecureRequestWarning")
def test_an_unknown_authority_is_refused_unless_the_registry_is_insecure(host, log_in, configure):
    log_in(host)
    with pytest.raises(CannotProceed, match=r"certificate is not trusted.*certs\.d"):
        RegistryClient().bundle(f"{host}/team/bundle:v1")
    configure(f'[[registry]]\nlocation = "{host}"\ninsecure = true')
    assert RegistryClient().bundle(f"{host}/team/bundle:v1").digest == digest(BUNDLE[0])
