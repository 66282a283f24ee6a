import base64
import json
import os
import socket
from pathlib import Path

import pytest

from tests.apiserver.programs import NEW_CERTIFICATE, openssl
from tests.programs import program
from tests.registry.images import DEFAULT_CONF, MockRegistry


@pytest.fixture(autouse=True)
def lookups(monkeypatch, tmp_path):
    """Every address that is resolved. Only loopback may be, whatever a test does to registries.conf."""
    asked, resolve = [], socket.getaddrinfo

    def only_loopback(host, port, *arguments, **options):
        asked.append((host, port))
        if host != "127.0.0.1":
            raise socket.gaierror
        return resolve(host, port, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    monkeypatch.setattr("console.registry.registries_conf.SYSTEM_FOLDER", tmp_path / "etc")
    monkeypatch.setattr("console.registry.certificates.SYSTEM_FOLDERS", ())
    for variable in ("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
        monkeypatch.delenv(variable.lower(), raising=False)
    yield asked
    assert {host for host, _ in asked} <= {"127.0.0.1"}


@pytest.fixture
def configure(monkeypatch, tmp_path):
    """Put tables into registries.conf, ahead of those that it has."""

    def write(text):
        current = Path(os.environ["CONTAINERS_REGISTRIES_CONF"]).read_text()
        assert DEFAULT_CONF in current
        (tmp_path / "registries.conf").write_text(f"{text}\n{current}")
        monkeypatch.setenv("CONTAINERS_REGISTRIES_CONF", str(tmp_path / "registries.conf"))

    return write


@pytest.fixture
def log_in():
    """Store a login, and return the header that carries it."""

    def store(key, pair="reader:correct-horse", **entry):
        encoded = base64.b64encode(pair.encode()).decode()
        Path(os.environ["REGISTRY_AUTH_FILE"]).write_text(json.dumps({"auths": {key: {"auth": encoded} | entry}}))
        return f"Basic {encoded}"

    return store


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    program("openssl")
    folder = tmp_path_factory.mktemp("tls")
    names = "-subj /CN=registry -addext subjectAltName=IP:127.0.0.1"
    openssl(folder, f"{NEW_CERTIFICATE} -keyout tls.key -out tls.crt {names}")
    return folder / "tls.crt", folder / "tls.key"


@pytest.fixture
def trust(certificate):
    def add(host):
        folder = Path(os.environ["XDG_CONFIG_HOME"], "containers/certs.d", host)
        folder.mkdir(parents=True)
        (folder / "ca.crt").write_bytes(certificate[0].read_bytes())
        return folder

    return add


@pytest.fixture
def tls_registry(monkeypatch, tmp_path_factory, certificate, trust):
    with MockRegistry(monkeypatch, tmp_path_factory.mktemp("registry"), certificate) as registry:
        registry.certs = trust(registry.address)
        yield registry
