"""Single HTTP requests, and the memory of which hosts do not answer."""

import socket
import ssl
import threading
from concurrent.futures import Future
from urllib.parse import unquote

import urllib3
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError, NewConnectionError, ProtocolError, ProxyError
from urllib3.util import Url

from console.registry import limits
from console.registry.certificates import tls_context
from console.registry.errors import PullFailed, RegistryUnreachable
from console.registry.proxies import proxy_for, socket_address
from console.registry.pull_sources import PullSource
from console.registry.reference import DOCKER_HUB, DOCKER_HUB_API
from console.registry.registries_conf import user_folder

PARALLEL_REQUESTS = 8


class RegistryConnections:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pools: dict[tuple[str, str, bool], urllib3.PoolManager] = {}
        self._listening: set[tuple[str, int]] = set()
        self._unreachable: dict[tuple[str, bool], str] = {}
        self._rate_limited: set[str] = set()

    def send(
        self, source: PullSource, method: str, url: Url, headers: dict[str, str], body: str | None = None
    ) -> BaseHTTPResponse:
        """Return the response with its body unread. No redirect is followed."""
        host, key = url.netloc or "", (origin(url), source.insecure)
        if known := self._unreachable.get(key):
            raise RegistryUnreachable(known)
        if host not in self._rate_limited:
            proxy = proxy_for(url)
            try:
                self._probe(socket_address(proxy or url))
                response = _request(self._pool(source, url, proxy), method, url, headers, body)
            except (HTTPError, OSError, ValueError) as error:
                through = f" through the proxy {proxy.netloc}" if proxy else ""
                self._unreachable[key] = f"Cannot reach {host}{through}: {_cause(error, host)}."
                raise RegistryUnreachable(self._unreachable[key]) from None
            if response.status != 429:
                return response
            response.close()
            self._rate_limited.add(host)  # The cluster may share this quota.
        raise PullFailed(f"{host} is limiting the rate of requests (HTTP 429).", "Try again later.")

    def _probe(self, address: tuple[str, int]) -> None:
        """Connect once within a deadline. A socket's timeout skips the DNS lookup, and restarts for each address."""
        if address in self._listening:
            return
        connected: Future[None] = Future()

        def connect() -> None:
            try:
                socket.create_connection(address, limits.CONNECT_SECONDS / 2).close()
                connected.set_result(None)
            except (OSError, ValueError) as error:
                connected.set_exception(error)

        threading.Thread(target=connect, daemon=True).start()
        connected.result(limits.CONNECT_SECONDS)
        self._listening.add(address)

    def _pool(self, source: PullSource, url: Url, proxy: Url | None) -> urllib3.PoolManager:
        key = (origin(url), source.image.host, source.insecure)
        with self._lock:
            if key not in self._pools:
                host = DOCKER_HUB if url.netloc == DOCKER_HUB_API else url.netloc or ""
                secure = url.scheme == "https"
                context = tls_context(host, source.image.host, verify=not source.insecure) if secure else None
                self._pools[key] = _open_pool(proxy, context)
            return self._pools[key]


def origin(url: Url) -> str:
    host, port = socket_address(url)
    return f"{url.scheme}://{host}:{port}"


def _open_pool(proxy: Url | None, context: ssl.SSLContext | None) -> urllib3.PoolManager:
    verify = context.verify_mode if context else ssl.CERT_REQUIRED
    if not proxy:
        return urllib3.PoolManager(maxsize=PARALLEL_REQUESTS, ssl_context=context, cert_reqs=verify)
    address, login = proxy._replace(auth=None), unquote(proxy.auth or "")
    if proxy.scheme in ("http", "https"):
        headers = urllib3.make_headers(proxy_basic_auth=login or None, proxy_basic_auth_encoding="utf-8")
        return urllib3.ProxyManager(
            address.url, proxy_headers=headers, maxsize=PARALLEL_REQUESTS, ssl_context=context, cert_reqs=verify
        )
    from urllib3.contrib.socks import SOCKSProxyManager

    user, _, password = login.partition(":")
    socks = address._replace(scheme="socks5h").url  # As in Go, the proxy resolves the name.
    return SOCKSProxyManager(
        socks, user or None, password or None, maxsize=PARALLEL_REQUESTS, ssl_context=context, cert_reqs=verify
    )


def _request(
    pool: urllib3.PoolManager, method: str, url: Url, headers: dict[str, str], body: str | None
) -> BaseHTTPResponse:
    def once() -> BaseHTTPResponse:
        return pool.urlopen(
            method,
            url.url,
            headers={"User-Agent": "olmconsole", **headers},
            body=body,
            redirect=False,
            retries=False,
            preload_content=False,
            decode_content=False,
            timeout=urllib3.Timeout(connect=limits.CONNECT_SECONDS, read=limits.READ_SECONDS),
        )

    try:
        return once()
    except ProtocolError:
        return once()  # The server may have closed an idle connection just as we used it.


def _cause(error: BaseException, host: str) -> str:
    inner = next((part for part in error.args if isinstance(part, BaseException)), None)
    if isinstance(error, ssl.SSLCertVerificationError):
        place = user_folder() / "certs.d" / host / "ca.crt"
        return (
            f"its certificate is not trusted ({error.verify_message}). If it uses a private certificate authority, "
            f"put that certificate in {place}"
        )
    if isinstance(error, ssl.SSLError):
        return "the TLS handshake failed. For a registry without TLS, set insecure = true in registries.conf"
    if isinstance(error, socket.gaierror):
        return "the name was not found in DNS"
    if isinstance(error, ProxyError):
        return "the proxy did not open a connection"
    if isinstance(error, NewConnectionError | ConnectionRefusedError):
        return "the connection failed" if isinstance(error, HTTPError) else "the connection was refused"
    if isinstance(error, TimeoutError | urllib3.exceptions.TimeoutError):
        return "the connection timed out"
    return _cause(inner, host) if inner else "the connection failed"
