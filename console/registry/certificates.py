"""TLS settings from the certs.d folders."""

import os
import ssl
from pathlib import Path

import certifi
import urllib3

from console.registry.errors import PullFailed
from console.registry.registries_conf import user_folder

SYSTEM_FOLDERS = (Path("/etc/containers/certs.d"), Path("/etc/docker/certs.d"))


def tls_context(host: str, registry: str, *, verify: bool) -> ssl.SSLContext:
    """Return the context for `host`, which is `registry` or a server to which that registry sent us."""
    # Not the default context, whose strict mode refuses many private authorities that Go accepts.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if verify:
        context.load_default_certs()
        defaults = ssl.get_default_verify_paths()
        if not defaults.cafile and not defaults.capath:
            context.load_verify_locations(certifi.where())
    else:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        urllib3.disable_warnings(urllib3.exceptions.InsecureRequestWarning)
    # A client certificate is a credential, so only the host's own is used.
    for file in (*_files(registry, "*.crt"), *_files(host, "*.crt"), *_files(host, "*.cert")[:1]):
        try:
            if file.suffix == ".crt":
                context.load_verify_locations(file)
            else:
                context.load_cert_chain(file, file.with_suffix(".key"), password="")
        except OSError:
            needed = "a certificate" if file.suffix == ".crt" else f"a certificate with its key in {file.stem}.key"
            raise PullFailed(f"Cannot read {file} as {needed}.") from None
    return context


def _files(host: str, pattern: str) -> list[Path]:
    for folder in (user_folder() / "certs.d", *SYSTEM_FOLDERS):
        if os.access(folder / host, os.R_OK | os.X_OK):
            return sorted((folder / host).glob(pattern))
    return []
