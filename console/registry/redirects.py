"""Decides whether to go where a registry points: to a redirect's target, or to a token server."""

from urllib.parse import urljoin

from urllib3.util import Url, parse_url

from console.registry.errors import PullFailed
from console.registry.pull_sources import PullSource
from console.registry.registries_conf import RegistriesConf


def next_url(source: PullSource, current: Url, location: str, conf: RegistriesConf) -> Url:
    """Messages name only the host, because the rest of such a URL is often a signed credential."""
    registry = source.image.host
    try:
        url = parse_url(urljoin(current.url, location))._replace(auth=None, fragment=None)
    except ValueError:
        url = Url()
    if not url.netloc or not url.netloc.isprintable() or url.scheme not in ("http", "https"):
        raise PullFailed(f"{registry} redirected to an address that is not an HTTP or HTTPS URL.")
    if url.scheme == "http" and not source.insecure:
        raise PullFailed(f"{registry} redirected to {url.netloc} over plain HTTP, but is not marked insecure.")
    if url.netloc != current.netloc and (table := conf.table_for(url.netloc)).blocked:
        raise PullFailed(f"{registry} redirected to {url.netloc}, which is blocked in {table.file}.")
    return url
