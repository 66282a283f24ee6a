"""The way to the server: TLS, proxies and the pool of connections."""

import ipaddress
import os
import socket
import ssl
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import urllib3
from urllib3.util import Url

from console.kube.credentials import read_pem
from console.kube.target import Target, parse_address
from console.model.errors import CannotProceed

_IDLE_CONNECTIONS = 16

# The kernel finds a connection that died without a word in half a minute, at no cost to the server.
_KEEPALIVE = {"TCP_KEEPIDLE": 15, "TCP_KEEPALIVE": 15, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 3}
_SOCKET_OPTIONS = [
    (socket.IPPROTO_TCP, socket.TCP_NODELAY, 1),
    (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1),
    *(
        (socket.IPPROTO_TCP, getattr(socket, name), value)
        for name, value in _KEEPALIVE.items()
        if hasattr(socket, name)
    ),
]


def open_pool(target: Target, certificate: bytes) -> urllib3.PoolManager:
    settings: dict[str, Any] = {"maxsize": _IDLE_CONNECTIONS, "socket_options": _SOCKET_OPTIONS}
    if target.server.scheme == "https":
        context = _tls(target, certificate)
        settings |= {
            "ssl_context": context,
            "cert_reqs": context.verify_mode,
            "server_hostname": target.cluster.fields.text("tls-server-name") or None,
        }
    proxy = proxy_for(target)
    if proxy is None:
        return urllib3.PoolManager(**settings)
    login, address = unquote(proxy.auth or ""), proxy._replace(auth=None)
    if proxy.scheme in ("socks5", "socks5h"):
        from urllib3.contrib.socks import SOCKSProxyManager

        # As with kubectl, the proxy resolves the name: it is often private to the far side.
        user, _, password = login.partition(":")
        url = address._replace(scheme="socks5h").url
        return SOCKSProxyManager(url, user or None, password or None, **settings)
    if proxy.scheme not in ("http", "https"):
        raise CannotProceed(f"The proxy {address} is not http, https or socks5.")
    headers = urllib3.make_headers(proxy_basic_auth=login or None, proxy_basic_auth_encoding="utf-8")
    return urllib3.ProxyManager(address.url, proxy_headers=headers, **settings)


def proxy_for(target: Target) -> Url | None:
    """`proxy-url`, or else the environment, read as Go reads it."""
    server = target.server
    written = target.cluster.fields.text("proxy-url")
    exempt = (rule.strip().lower() for rule in _variable("no_proxy").split(","))
    if not written and not is_loopback(server) and not any(_exempts(rule, server) for rule in exempt if rule):
        written = _variable(f"{server.scheme}_proxy")
    return parse_address(written, "http", "proxy") if written else None


def is_loopback(server: Url) -> bool:
    return any(_exempts(rule, server) for rule in ("localhost", "127.0.0.0/8", "::1"))


def _variable(name: str) -> str:
    return os.environ.get(name.upper()) or os.environ.get(name, "")


def _exempts(rule: str, server: Url) -> bool:
    host = (server.host or "").strip("[]")
    if rule.count(":") == 1 or "]:" in rule:
        rule = rule.removesuffix(f":{server.port or 443}").strip("[]")
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(rule, strict=False)
    except ValueError:
        return rule in ("*", host) or host.endswith(f".{rule.lstrip('*.')}")


def _tls(target: Target, certificate: bytes) -> ssl.SSLContext:
    # Not the default context, whose strict mode refuses the authorities of many older clusters.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        if target.cluster.fields.flag("insecure-skip-tls-verify"):
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
        elif authority := read_pem(target.cluster, "certificate-authority"):
            context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
            context.load_verify_locations(cadata=authority.decode("ascii", errors="ignore"))
        else:
            context.load_default_certs()
    except (ssl.SSLError, ValueError):
        raise CannotProceed("The kubeconfig's certificate-authority holds no certificate.") from None
    if certificate:
        # OpenSSL takes a key only from a file. This one is private, and gone at once.
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "client.pem")
            path.write_bytes(certificate)
            try:
                context.load_cert_chain(path, password="")
            except ssl.SSLError:
                raise CannotProceed("The client certificate and its key are not a usable pair.") from None
    return context
