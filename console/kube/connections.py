"""The connection to the server: TLS, proxies and the connection pool."""

import ssl
import tempfile
from pathlib import Path
from urllib.parse import unquote
from urllib.request import getproxies_environment

import urllib3
from kubernetes.client import Configuration
from kubernetes.client.rest import RESTClientObject, should_bypass_proxies
from kubernetes.utils.keepalive import tcp_keepalive_socket_options
from urllib3.util import Url

from console.kube.credentials import read_pem
from console.kube.target import Target, parse_address
from console.model.errors import CannotProceed

_IDLE_CONNECTIONS = 16


def open_pool(target: Target, certificate: bytes) -> urllib3.PoolManager:
    settings = Configuration(
        host=target.server.url,
        proxy="",
        no_proxy="",
        connection_pool_maxsize=_IDLE_CONNECTIONS,
        # With these, the kernel detects a silently dead connection in 30 seconds, at no cost to the server.
        socket_options=tcp_keepalive_socket_options(idle=15, interval=5, count=3),
    )
    settings.verify_ssl = not target.cluster.fields.flag("insecure-skip-tls-verify")
    if proxy := proxy_for(target):
        _set_proxy(settings, proxy)
    secure = target.server.scheme == "https"
    settings.tls_server_name = target.cluster.fields.text("tls-server-name") if secure else None
    pool: urllib3.PoolManager = RESTClientObject(settings).pool_manager
    if secure:
        # The client's own way loads the certificates for each connection, from a key that stays on disk.
        pool.connection_pool_kw["ssl_context"] = _tls(target, certificate, verify=settings.verify_ssl)
    return pool


def proxy_for(target: Target) -> Url | None:
    """`proxy-url`, or else the environment, which kubectl never applies to loopback."""
    server, written = target.server, target.cluster.fields.text("proxy-url")
    if not written and not is_loopback(server):
        ambient = getproxies_environment()  # The client would also use ALL_PROXY, which kubectl ignores.
        if not should_bypass_proxies(server.url, ambient.get("no", "").replace("*.", ".")):
            written = ambient.get(server.scheme or "", "")
    return parse_address(written, "http", "proxy") if written else None


def is_loopback(server: Url) -> bool:
    return bool(should_bypass_proxies(server.url, "localhost,127.0.0.0/8,::1"))


def _set_proxy(settings: Configuration, proxy: Url) -> None:
    address = proxy._replace(auth=None)
    if proxy.scheme in ("socks5", "socks5h"):
        # As with kubectl, the proxy resolves the name: it is often private to the far side.
        settings.proxy = proxy._replace(scheme="socks5h").url
    elif proxy.scheme in ("http", "https"):
        settings.proxy = address.url
        login = unquote(proxy.auth or "") or None
        settings.proxy_headers = urllib3.make_headers(proxy_basic_auth=login, proxy_basic_auth_encoding="utf-8")
    else:
        raise CannotProceed(f"The proxy address {address} must start with http://, https:// or socks5://.")


def _tls(target: Target, certificate: bytes, *, verify: bool) -> ssl.SSLContext:
    # Not the default context, whose strict mode refuses the authorities of many older clusters.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if not verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        elif authority := read_pem(target.cluster, "certificate-authority"):
            context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
            context.load_verify_locations(cadata=authority.decode("ascii", errors="ignore"))
        else:
            context.load_default_certs()
    except (ssl.SSLError, ValueError):
        raise CannotProceed("The certificate-authority in the kubeconfig does not contain a certificate.") from None
    if certificate:
        # OpenSSL takes a key only from a file. This one is private, and gone at once.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "client.pem")
            path.write_bytes(certificate)
            try:
                context.load_cert_chain(path, password="")
            except ssl.SSLError:
                raise CannotProceed("The client certificate or its key is invalid, or they do not match.") from None
    return context
