"""An `auth-provider` login, against a provider on loopback whose refresh tokens work once."""

import base64
import json
import socket
import ssl
import threading
import time
import traceback
import uuid
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs

import pytest
import yaml

from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model.errors import CannotProceed
from tests.apiserver.programs import openssl
from tests.files import saved
from tests.kube.test_kubeconfig import config


def jwt(expires):
    return f"e30.{base64.urlsafe_b64encode(json.dumps({'exp': expires}).encode()).decode().rstrip('=')}.signature"


EXPIRED, VALID = jwt(1), jwt(2**33)


class Provider(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, token_endpoint=f"{self.server.url}/token")

    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        if form["refresh_token"] != [self.server.refresh_token]:
            return self.reply(400, error="invalid_grant", error_description=form["refresh_token"][0])
        self.server.refresh_token = uuid.uuid4().hex
        return self.reply(200, access_token="a", id_token=VALID, refresh_token=self.server.refresh_token)

    def reply(self, code, **body):
        self.server.requests.append(self.path)
        self.send_response(code)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())


@pytest.fixture
def provider(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=idp"
    openssl(tmp_path, f"{new} -addext subjectAltName=IP:127.0.0.1 -keyout idp.key -out idp.crt")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "idp.crt", tmp_path / "idp.key")
    with HTTPServer(("127.0.0.1", 0), Provider) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.url, server.requests = f"https://127.0.0.1:{server.server_port}", []
        server.refresh_token = uuid.uuid4().hex
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def kubeconfig(provider, tmp_path):
    def write(changed):
        settings = {
            "client-id": "kubectl",
            "id-token": EXPIRED,
            "idp-certificate-authority": "idp.crt",
            "idp-issuer-url": provider.url,
            "refresh-token": provider.refresh_token,
        }
        user = {"auth-provider": {"name": "oidc", "config": settings | changed}}
        return saved(tmp_path / "config", yaml.dump(config("prod", user=user)))

    return write


def credentials(path):
    return connect(ConnectOptions(kubeconfig=str(path))).transport.credentials


@pytest.mark.parametrize("id_token", [EXPIRED, ""])
def test_an_expired_token_is_refreshed_once_and_the_kubeconfig_is_not_written(provider, kubeconfig, id_token):
    path = kubeconfig({"id-token": id_token})
    before = path.read_bytes()
    first, second = credentials(path), credentials(path)
    assert first.current().authorization == second.current().authorization == f"Bearer {VALID}"
    assert (provider.requests.count("/token"), path.read_bytes()) == (1, before)
    assert "issued a new refresh token" in first.notices[0]


@pytest.mark.parametrize(("left", "refreshed"), [(3600, False), (60, False), (5, True)])
def test_a_token_is_refreshed_no_sooner_than_kubectl_would(provider, kubeconfig, left, refreshed):
    token = jwt(int(time.time()) + left)
    assert (
        credentials(kubeconfig({"id-token": token})).current().authorization
        == f"Bearer {VALID if refreshed else token}"
    )
    assert bool(provider.requests) == refreshed


def test_a_refused_refresh_is_named_without_the_token(kubeconfig):
    path = kubeconfig({"refresh-token": "s3cr3t"})
    with pytest.raises(CannotProceed, match=r"Cannot refresh the OIDC token.*invalid_grant") as raised:
        credentials(path)
    assert "s3cr3t" not in "".join(traceback.format_exception(raised.value))


def test_a_provider_with_an_untrusted_certificate_is_asked_nothing(provider, kubeconfig):
    with pytest.raises(CannotProceed, match="Cannot refresh the OIDC token"):
        credentials(kubeconfig({"idp-certificate-authority": ""}))
    assert provider.requests == []


def test_a_provider_that_never_answers_is_given_up_on(kubeconfig, monkeypatch):
    monkeypatch.setattr("console.kube.tokens._SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as mute, pytest.raises(CannotProceed, match="TimeoutError"):
        credentials(kubeconfig({"idp-issuer-url": f"https://127.0.0.1:{mute.getsockname()[1]}"}))
