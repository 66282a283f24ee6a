"""Each way to log in, against the real API server."""

import base64
import json
import shutil
import socket
import sys
import threading

import pytest

from console.kube import target
from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model.errors import ApiError
from tests.apiserver.programs import openssl
from tests.apiserver.proxy import relay
from tests.apiserver.server import write_kubeconfig

PLUGIN = """
import os, pathlib, sys
here = pathlib.Path(__file__).parent
with (here / "calls").open("a") as calls:
    print(os.environ["KUBERNETES_EXEC_INFO"], file=calls)
print((here / os.environ["ANSWER"]).read_text())
"""


@pytest.fixture
def login(apiserver, tmp_path):
    if apiserver.real_olm:
        pytest.skip("needs the keys of the suite's own API server")

    def start(user, cluster=None, **options):
        path = write_kubeconfig(tmp_path / "config", apiserver.cluster_entry | (cluster or {}), user)
        return connect(ConnectOptions(kubeconfig=str(path), **options))

    return start


@pytest.fixture
def token(apiserver):
    return apiserver.user_entry.get("token")


@pytest.fixture
def certificate(apiserver, login, tmp_path):
    for name in ("ca.crt", "ca.key"):
        shutil.copy(apiserver.kubeconfig.with_name(name), tmp_path)
    new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -CA ca.crt -CAkey ca.key"
    openssl(tmp_path, f"{new} -keyout me.key -out me.crt -subj /CN=carol")
    return (tmp_path / "me.crt").read_text(), (tmp_path / "me.key").read_text()


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "plugin").write_text(f"#!{sys.executable}\n{PLUGIN}")
    (tmp_path / "plugin").chmod(0o755)

    def answering(**status):
        (tmp_path / "answer").write_text(json.dumps({"kind": "ExecCredential", "status": status}))
        variables = [{"name": "ANSWER", "value": "answer"}]
        return {"exec": {"command": "./plugin", "env": variables, "provideClusterInfo": True}}

    return answering


def who(cluster):
    review = cluster.transport.request("POST", "/apis/authentication.k8s.io/v1/selfsubjectreviews", body={})
    return review["status"]["userInfo"]


def test_a_client_certificate_as_files_or_inline(login, certificate):
    crt, key = (base64.b64encode(pem.encode()).decode() for pem in certificate)
    assert who(login({"client-certificate": "me.crt", "client-key": "me.key"}))["username"] == "carol"
    assert who(login({"client-certificate-data": crt, "client-key-data": key}))["username"] == "carol"


def test_a_token_file_is_read_again_when_it_is_refused(login, token, tmp_path):
    (tmp_path / "token").write_text("expired\n")
    cluster = login({"tokenFile": "token"})
    before = (tmp_path / "config").stat().st_mtime_ns
    (tmp_path / "token").write_text(f"{token}\n")

    assert who(cluster)["username"] == "admin"
    assert (tmp_path / "config").stat().st_mtime_ns == before


def test_a_plugin_runs_once_and_again_when_its_token_is_refused(apiserver, login, plugin, token, tmp_path):
    cluster = login(plugin(token="expired"))
    plugin(token=token)
    assert [who(cluster)["username"] for _ in range(3)] == ["admin"] * 3

    first, _ = map(json.loads, (tmp_path / "calls").read_text().splitlines())
    assert (first["spec"]["interactive"], first["spec"]["cluster"]["server"]) == (False, apiserver.cluster.server)


def test_a_plugin_that_keeps_giving_a_bad_token_is_not_run_for_every_request(login, plugin, tmp_path):
    cluster = login(plugin(token="bad-s3cr3t"))
    for _ in range(10):
        with pytest.raises(ApiError, match="login has expired") as raised:
            who(cluster)
    assert "s3cr3t" not in str(raised.value)
    assert len((tmp_path / "calls").read_text().splitlines()) < 6


def test_a_plugin_may_issue_a_certificate(login, plugin, certificate):
    crt, key = certificate
    assert who(login(plugin(clientCertificateData=crt, clientKeyData=key)))["username"] == "carol"


def test_a_new_login_for_another_server_is_not_sent_to_this_one(login, token):
    cluster = login({"token": "expired"})
    login({"token": token}, {"server": "https://127.0.0.1:1"})
    with pytest.raises(ApiError, match="login has expired"):
        who(cluster)


def test_impersonation_from_the_command_line_and_the_kubeconfig(login, token):
    user = {"token": token, "as": "erin", "as-user-extra": {"example.com/reason": ["incident"]}}
    assert who(login(user))["extra"] == {"example.com/reason": ["incident"]}
    seen = who(login(user, as_user="zoë", as_groups=("a", "b")))
    assert (seen["username"], seen["groups"][:2]) == ("zoë", ["a", "b"])


def test_a_token_on_the_command_line_replaces_the_plugin(login, token):
    assert who(login({"exec": {"command": "absent-plugin"}}, token=token))["username"] == "admin"


def test_in_a_pod_the_service_account_is_used(apiserver, login, token, tmp_path, monkeypatch):
    (tmp_path / "token").write_text(token)
    (tmp_path / "namespace").write_text("monitoring")
    shutil.copy(apiserver.cluster_entry["certificate-authority"], tmp_path / "ca.crt")
    monkeypatch.setattr(target, "SERVICE_ACCOUNT_FOLDER", tmp_path)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", apiserver.cluster.server.rpartition(":")[2])

    cluster = connect(ConnectOptions())
    assert (who(cluster)["username"], cluster.namespace) == ("admin", "monitoring")


def test_the_servers_certificate_is_checked_unless_told_not_to(login, token):
    user = {"token": token}
    for cluster in ({"certificate-authority": ""}, {"tls-server-name": "other.example"}):
        with pytest.raises(ApiError, match="is not trusted"):
            who(login(user, cluster))
        assert who(login(user, cluster, insecure=True))
    assert who(login(user, {"tls-server-name": "api.cluster.example"}))


def test_a_refused_connection_is_named(login):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ApiError, match=f"Cannot connect to https://{address}: connection refused"):
            login({}, {"server": address}).transport.check_connection()
        with pytest.raises(ApiError, match=f"through the proxy socks5://{address}: connection refused"):
            login({}, {"proxy-url": f"socks5://me:s3cr3t@{address}"}).transport.check_connection()


def test_an_http_proxy_url(apiserver, login, token, proxy):
    assert who(login({"token": token}, {"proxy-url": proxy.url.replace("//", "//me:p%40ss@")}))
    login_header = f"Basic {base64.b64encode(b'me:p@ss').decode()}"
    assert proxy.requests == [f"CONNECT {apiserver.cluster.server.removeprefix('https://')} {login_header}"]


def test_a_socks_proxy_url(login, token, proxy):
    def serve():
        with listener.accept()[0] as near, socket.create_connection(proxy.origin) as far:
            for reply in (b"\5\0", b"\5\0\0\1\0\0\0\0\0\0"):
                asked.append(near.recv(512))
                near.sendall(reply)
            relay(near, far)

    asked = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        assert who(login({"token": token}, {"proxy-url": f"socks5://127.0.0.1:{listener.getsockname()[1]}"}))
    assert len(asked) == 2
