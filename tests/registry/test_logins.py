import json
import logging
import os
import ssl
import traceback
from pathlib import Path

import pytest

from console.model.errors import CannotProceed
from console.registry import limits
from console.registry.auth_files import AuthFiles
from console.registry.client import RegistryClient
from console.registry.mirrors import MirrorRule
from console.registry.reference import ImageReference
from tests.registry.servers import Server

NAME = "registry.example/bundle:v1"
TOKEN = (200, {}, b'{"token": "t0ken"}')


def require(registry, header, challenge='Basic realm="test"', then=lambda request: None):
    refusal = (401, {"WWW-Authenticate": challenge}, b"")
    registry.intercept = lambda request: then(request) if request.headers.get("Authorization") == header else refusal


def require_token(registry, realm):
    registry.add_bundle(NAME, [{}])
    require(registry, "Bearer t0ken", f'Bearer realm="{realm}/token",service="test"')


def sent(server):
    return {request.headers.get("Authorization") for request in server.requests} - {None}


def check(name=NAME, **options):
    return RegistryClient(**options).check([name])[name]


def test_a_verified_registry_may_name_a_token_server_on_another_host(tls_registry, certificate, log_in):
    login = log_in(tls_registry.address)
    with Server(lambda request: TOKEN, certificate) as realm:
        require_token(tls_registry, realm.url)
        assert (RegistryClient().bundle(NAME).folder / "manifests").is_dir()
    assert (sent(realm), sent(tls_registry)) == ({login}, {"Bearer t0ken"})
    query = "service=test&scope=repository%3Aregistry.example%2Fbundle%3Apull"
    assert [request.path for request in realm.requests] == [f"/token?{query}"]


def test_an_identity_token_is_exchanged(tls_registry, certificate, log_in):
    log_in(tls_registry.address, "0000:", identitytoken="refresh-me")
    with Server(lambda request: (200, {}, b'{"access_token": "t0ken"}'), certificate) as realm:
        require_token(tls_registry, realm.url)
        assert check().exists is True
    assert b"refresh_token=refresh-me" in realm.requests[0].body


def test_a_token_server_without_tls_is_not_contacted(tls_registry, log_in):
    log_in(tls_registry.address)
    with Server(lambda request: TOKEN) as realm:
        require_token(tls_registry, realm.url)
        assert "plain HTTP" in check().reason
    assert realm.requests == []


def test_an_insecure_registry_cannot_send_the_login_to_another_host(image_registry, certificate, log_in):
    log_in(image_registry.address, identitytoken="refresh-me")
    with Server(lambda request: (401, {}, b""), certificate) as realm:
        require_token(image_registry, realm.url)
        assert "does not send its login to another host" in check().reason
    assert (sent(realm), [request.body for request in realm.requests]) == (set(), [b""])


def test_a_redirect_carries_no_login_and_its_challenge_is_not_answered(tls_registry, certificate, log_in):
    tls_registry.add_bundle(NAME, [{}])
    (blob,) = list(tls_registry.blobs.values())[1:]
    answers = [(401, {"WWW-Authenticate": 'Basic realm="x"'}, b""), (200, {}, blob)]
    with Server(lambda request: answers.pop(0), certificate) as storage:
        redirect = (307, {"Location": f"{storage.url}/blob?signature=s3cret"}, b"")
        require(tls_registry, log_in(tls_registry.address), then=lambda request: "/blobs/" in request.path and redirect)
        with pytest.raises(CannotProceed, match="HTTP 401") as raised:
            RegistryClient().bundle(NAME)
        assert (RegistryClient().bundle(NAME).folder / "manifests").is_dir()
    assert sent(storage) == set()
    assert "s3cret" not in str(raised.value)


@pytest.mark.parametrize(
    ("location", "reason"),
    [
        ("/again", "more than 5 times"),
        ("http://127.0.0.1:9/", "plain HTTP"),
        ("https://blocked.example/", "is blocked"),
        ("file:///blob", "not an HTTP or HTTPS URL"),
    ],
)
def test_a_bad_redirect_is_not_followed(tls_registry, location, reason):
    tls_registry.add_image(NAME)
    tls_registry.intercept = lambda request: (302, {"Location": location}, b"")
    assert reason in check().reason


def test_a_mirror_does_not_get_the_login_of_its_source(image_registry, log_in):
    image_registry.add_image("mirror.example/bundle:v1")
    require(image_registry, log_in("registry.example"))
    assert check(mirrors=[MirrorRule("registry.example", ("mirror.example",), by_digest=False)]).exists is None
    assert image_registry.requests
    assert sent(image_registry) == set()


def test_plain_http_needs_the_insecure_setting(image_registry, log_in):
    require(image_registry, log_in(image_registry.address))
    assert "insecure = true" in check(f"{image_registry.address}/app").reason
    assert image_registry.requests == []


def test_a_wrong_password_is_not_sent_for_every_image(image_registry, log_in):
    image_registry.add_image(NAME)
    require(image_registry, "Basic other")
    log_in(image_registry.address)
    client = RegistryClient()
    assert [client.check([NAME])[NAME].exists for _ in range(10)] == [None] * 10
    assert sum("Authorization" in request.headers for request in image_registry.requests) == limits.REFUSED_LOGINS


@pytest.mark.parametrize("status", [200, 401, 500])
def test_no_error_or_log_quotes_a_credential(tls_registry, certificate, log_in, caplog, status):
    caplog.set_level(logging.DEBUG)
    encoded = log_in(tls_registry.address).split()[1]
    echo = json.dumps({"token": f"{encoded}\n", "errors": [{"message": encoded}]}).encode()
    with Server(lambda request: (status, {}, echo), certificate) as realm, pytest.raises(CannotProceed) as raised:
        require_token(tls_registry, realm.url)
        RegistryClient().bundle(NAME)
    assert realm.requests
    assert encoded not in "".join(traceback.format_exception(raised.value)) + caplog.text


def test_a_client_certificate_comes_from_certs_d(tls_registry, certificate):
    tls_registry.add_image(NAME)
    tls_registry.tls.verify_mode = ssl.CERT_REQUIRED
    tls_registry.tls.load_verify_locations(certificate[0])
    assert check().exists is None
    (tls_registry.certs / "client.cert").write_bytes(certificate[0].read_bytes())
    assert "client.key" in check().reason
    (tls_registry.certs / "client.key").write_bytes(certificate[1].read_bytes())
    assert check().exists is True


def test_a_credential_helper_is_named_as_the_cause(image_registry):
    image_registry.add_image(NAME)
    require(image_registry, "Basic other")
    Path(os.environ["REGISTRY_AUTH_FILE"]).write_text(json.dumps({"credHelpers": {image_registry.address: "pass"}}))
    assert "credential helper" in check().reason


def test_auth_files_are_read_in_order(monkeypatch, tmp_path):
    monkeypatch.delenv("REGISTRY_AUTH_FILE")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path / "run"))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path / "docker"))
    image, document = ImageReference.parse(NAME), {"auths": {"registry.example": {"auth": "YTpi"}}}
    user = Path(os.environ["XDG_CONFIG_HOME"], "containers/auth.json")
    for path in (tmp_path / "docker/config.json", user, tmp_path / "run/containers/auth.json"):
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(document))
        assert AuthFiles(None).login_for(image).stored_in == str(path)
    assert AuthFiles(document).login_for(image).stored_in == "the pull secret"


@pytest.mark.parametrize(
    ("key", "name", "used"),
    [
        ("a.example/team", "a.example/team/app", True),
        ("a.example/team", "a.example/teammate/app", False),
        ("https://a.example/v1/", "a.example/app", True),
        ("a.example", "a.example:5000/app", False),
        ("a.example", "sub.a.example/app", False),
    ],
)
def test_a_login_is_for_its_own_host_and_namespace(key, name, used):
    files = AuthFiles({"auths": {key: {"username": "a", "password": "b"}}})
    assert (files.login_for(ImageReference.parse(name)) is not None) == used
