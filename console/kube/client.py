"""The part of the official client that is used: its settings and its connection pool."""

import importlib.util
import sys

# These packages' __init__ import OAuth, pydantic and the generated API, which takes longer than to read
# a small cluster. Registered unrun, they still lead to their modules.
for _package in ("kubernetes", "kubernetes.utils"):
    if _package not in sys.modules and (_spec := importlib.util.find_spec(_package)):
        sys.modules[_package] = importlib.util.module_from_spec(_spec)

from kubernetes.client.configuration import Configuration  # noqa: E402
from kubernetes.client.rest import RESTClientObject, should_bypass_proxies  # noqa: E402
from kubernetes.utils.keepalive import tcp_keepalive_socket_options  # noqa: E402

__all__ = ["Configuration", "RESTClientObject", "should_bypass_proxies", "tcp_keepalive_socket_options"]
