"""The proxy variables, read as Go programs such as podman read them."""

import ipaddress
import os

from urllib3.util import Url, parse_url

from console.registry.errors import PullFailed

DEFAULT_PORTS = {"http": 80, "https": 443, "socks5": 1080, "socks5h": 1080}


def proxy_for(url: Url) -> Url | None:
    variable = "HTTPS_PROXY" if url.scheme == "https" else "HTTP_PROXY"
    written = _variable(variable)
    exceptions = ["localhost", "127.0.0.0/8", "::1", *_variable("NO_PROXY").lower().split(",")]
    if not written or any(_matches(entry.strip(), url) for entry in exceptions):
        return None
    try:
        proxy = parse_url(written if "://" in written else f"http://{written}")
        if proxy.host and proxy.scheme in DEFAULT_PORTS:
            return proxy
    except ValueError:
        pass
    # The value is not quoted, because it may hold a password.
    raise PullFailed(f"{variable} is not the address of an http, https or socks5 proxy.")


def socket_address(url: Url) -> tuple[str, int]:
    return (url.host or "").strip("[]"), url.port or DEFAULT_PORTS[url.scheme or "https"]


def _variable(name: str) -> str:
    return os.environ.get(name) or os.environ.get(name.lower(), "")


def _matches(entry: str, url: Url) -> bool:
    host, port = socket_address(url)
    name = entry.removesuffix(f":{port}") if entry.count(":") == 1 or "]:" in entry else entry
    try:
        return ipaddress.ip_address(host) in ipaddress.ip_network(name.strip("[]"), strict=False)
    except ValueError:
        pass
    if name.startswith((".", "*.")):
        return host.endswith(name.removeprefix("*"))
    return name in ("*", host) or (bool(name) and host.endswith(f".{name}"))
