import socket
import threading

import pytest
from urllib3.util import parse_url

from console.registry import limits
from console.registry.client import RegistryClient
from console.registry.mirrors import MirrorRule
from console.registry.proxies import proxy_for
from tests.registry.servers import Server

NAME = "registry.example/app:v1"
TO_MIRROR = MirrorRule("registry.example", ("mirror.example",), by_digest=False)


def check(name, **options):
    return RegistryClient(**options).check([name])[name]


@pytest.fixture
def dead_address():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


def test_by_default_tests_resolve_no_registry(lookups):
    checks = RegistryClient().check([NAME, "app", "192.0.2.1:5000/app", "127.0.0.1.example/app"])
    assert [(found.exists, "is blocked" in found.reason) for found in checks.values()] == [(None, True)] * 4
    assert lookups == []


def test_an_image_that_exists_costs_one_head_request(image_registry):
    image_registry.add_image(NAME)
    assert check(NAME).exists is True
    assert [request.method for request in image_registry.requests] == ["HEAD"]


def test_an_image_is_missing_only_if_every_place_says_so(image_registry):
    image_registry.serve_host("registry.example")
    assert check(NAME, mirrors=[TO_MIRROR]).exists is None
    image_registry.serve_host("mirror.example")
    missing = check(NAME, mirrors=[TO_MIRROR])
    assert missing.exists is False
    assert [name.split("/")[1] for name in missing.tried] == ["mirror.example", "registry.example"]
    image_registry.add_image("mirror.example/app:v1")
    found = check(NAME, mirrors=[TO_MIRROR])
    assert (found.exists, found.tried) == (True, missing.tried[:1])


def test_a_source_that_the_cluster_never_contacts_does_not_count(image_registry):
    by_digest = image_registry.add_image(NAME)
    image_registry.serve_host("mirror.example")
    rules = [MirrorRule("registry.example", ("mirror.example",), never_contact_source=True)]
    assert check(by_digest, mirrors=rules).exists is False
    assert "NeverContactSource" in check(NAME, mirrors=rules).reason
    assert not any("registry.example" in request.path for request in image_registry.requests)


def test_a_short_name_is_never_called_missing(image_registry, configure):
    image_registry.serve_host("registry.example")
    configure('unqualified-search-registries = ["registry.example"]')
    found = check("app:v1")
    assert (found.exists, "may search registries" in found.reason) == (None, True)


@pytest.mark.parametrize(
    ("status", "reason"),
    [
        (200, "did not return a manifest"),
        (404, "HTTP 404"),
        (401, "login"),
        (403, "login"),
        (429, "rate"),
        (503, "HTTP 503"),
    ],
)
def test_any_other_answer_is_unknown(image_registry, status, reason):
    image_registry.add_image(NAME)
    image_registry.intercept = lambda request: (status, {"Content-Type": "text/html"}, b"<html>")
    found = check(NAME)
    assert (found.exists, reason in found.reason) == (None, True)


def test_a_bad_name_does_not_stop_the_others(image_registry):
    image_registry.add_image(NAME)
    assert [found.exists for found in RegistryClient().check(["Bad Name", NAME]).values()] == [None, True]


def test_an_unreachable_host_is_not_tried_again(dead_address, lookups):
    client = RegistryClient()
    assert "refused" in client.check([f"{dead_address}/first"])[f"{dead_address}/first"].reason
    checks = client.check(f"{dead_address}/app{number}" for number in range(200))
    assert [found.exists for found in checks.values()] == [None] * 200
    assert len(lookups) == 1


def test_a_rate_limited_host_is_not_asked_again(image_registry):
    image_registry.add_image(NAME)
    image_registry.intercept = lambda request: (429, {}, b"")
    client = RegistryClient()
    assert client.check([NAME]) == client.check([NAME])
    assert len(image_registry.requests) == 1


def test_a_silent_dns_server_does_not_hold_up_the_answer(monkeypatch, configure):
    names = [f"host{host}.example/app{number}" for host in range(12) for number in range(20)]
    ended = threading.Event()

    def hang(*_):
        ended.wait()
        raise socket.gaierror

    configure('[[registry]]\nprefix = "*.example"')
    monkeypatch.setattr(socket, "getaddrinfo", hang)
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.2)
    try:
        checks = RegistryClient().check(names)
    finally:
        ended.set()
    assert all(found.exists is None and "timed out" in found.reason for found in checks.values())
    assert len(checks) == len(names)


def test_requests_go_through_the_proxy_with_its_login(image_registry, monkeypatch, configure):
    image_registry.add_image(NAME)
    configure('[[registry]]\nprefix = "registry.example"\nlocation = "far.example/registry.example"\ninsecure = true')
    configure('[[registry]]\nlocation = "far.example"')
    for variable in ("HTTP_PROXY", "HTTPS_PROXY"):
        monkeypatch.setenv(variable, f"http://me:hunter2@{image_registry.address}")
    assert check(NAME).exists is True
    assert [request.method for request in image_registry.requests] == ["CONNECT", "HEAD"]
    assert {request.headers["Proxy-Authorization"] for request in image_registry.requests} == {"Basic bWU6aHVudGVyMg=="}


@pytest.mark.parametrize("scheme", ["http", "socks5", "ftp"])
def test_a_failing_proxy_is_named_without_its_password(monkeypatch, configure, scheme):
    configure('[[registry]]\nlocation = "registry.example"')
    monkeypatch.setattr(limits, "CONNECT_SECONDS", 0.2)
    with Server(lambda request: (407, {}, b"")) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://me:hunter2@{proxy.address}")
        found = check(NAME)
    assert (found.exists, "proxy" in found.reason, "hunter2" in found.reason) == (None, True, False)


@pytest.mark.parametrize(
    ("no_proxy", "host", "direct"),
    [
        ("", "127.0.0.1:5000", True),
        ("*", "a.example", True),
        ("x, corp.example", "a.corp.example", True),
        ("corp.example", "notcorp.example", False),
        (".corp.example", "corp.example", False),
        ("a.example:5000", "a.example", False),
        ("a.example:443", "a.example", True),
        ("192.0.2.0/24", "192.0.2.7:5000", True),
    ],
)
def test_no_proxy_is_read_as_go_reads_it(monkeypatch, no_proxy, host, direct):
    monkeypatch.setenv("https_proxy", "127.0.0.1:9")
    monkeypatch.setenv("NO_PROXY", no_proxy)
    monkeypatch.setenv("no_proxy", "other.example")
    assert (proxy_for(parse_url(f"https://{host}")) is None) == direct
