"""Sends every request, so this is where read-only mode is enforced and retries are decided."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar
from urllib.parse import urlencode

import msgspec
import urllib3
from urllib3.exceptions import HTTPError

from console.kube import errors
from console.kube.backoff import Backoff
from console.kube.connections import is_loopback, open_pool, proxy_for
from console.kube.credentials import Credential, Credentials
from console.kube.errors import StatusError
from console.kube.options import ConnectOptions
from console.kube.response import Response
from console.kube.skew import ClusterClock
from console.kube.target import Target
from console.model.errors import ApiError, CannotProceed, ReadOnly
from console.model.fields import Json

log = logging.getLogger(__name__)

JSON = "application/json"
OWN_ACCESS_REVIEW = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
ACCESS_REVIEW = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
OPEN_SECONDS = 15

_DISCOVERY = "/api"
_CONNECT_SECONDS = 8
_READ_SECONDS = 65  # The server gives up after 60, and says why.
_TRIES = 5
_LONGEST_PAUSE = 30

_T = TypeVar("_T")


class Transport:
    def __init__(self, target: Target, credentials: Credentials, options: ConnectOptions) -> None:
        server, proxy = target.server, proxy_for(target)
        if server.scheme not in ("http", "https"):
            raise CannotProceed(f"The server address {server} must start with http:// or https://.")
        self.server = server.url.rstrip("/")
        self.readonly = options.readonly
        self.clock = ClusterClock()
        self.pause: Callable[[float], None] = time.sleep
        self._target = target
        self._proxy = proxy._replace(auth=None).url if proxy else ""
        self._private = server.scheme == "https" or is_loopback(server)
        self.credentials = credentials
        self._timeout = options.request_timeout or None
        self._lock = threading.Lock()
        self._certificate = credentials.current().certificate
        self._pool = open_pool(target, self._certificate)

    def request(
        self,
        method: str,
        path: str,
        query: Mapping[str, str] | None = None,
        body: Json | None = None,
        *,
        accept: str = JSON,
        read_timeout: float = _READ_SECONDS,
    ) -> Json:
        def once() -> Json:
            response = self.open(method, path, query, body, accept=accept, read_timeout=read_timeout)
            try:
                return msgspec.json.decode(b"".join(response.chunks()), type=Json)
            except msgspec.DecodeError:
                raise errors.not_an_api(self.server) from None

        return self.retrying(once, repeatable=_stores_nothing(method, path))

    def retrying(self, attempt: Callable[[], _T], *, repeatable: bool = True) -> _T:
        """A write is retried only after a 429, which means that the server did not start it."""
        backoff = Backoff(first=0.2, most=2)
        for _ in range(_TRIES - 1):
            try:
                return attempt()
            except ApiError as error:
                transient = error.status in (500, 502, 503, 504) or error.reason == errors.BROKEN
                asked = error.retry_after if isinstance(error, StatusError) else 0
                if not (error.status == 429 or (repeatable and transient)) or asked > _LONGEST_PAUSE:
                    raise
                self.pause(asked + backoff.next())
        return attempt()

    def open(
        self,
        method: str,
        path: str,
        query: Mapping[str, str] | None = None,
        body: Json | None = None,
        *,
        accept: str = JSON,
        read_timeout: float = _READ_SECONDS,
        stream: float = 0,
        headers: Mapping[str, str] | None = None,
    ) -> Response:
        """One try, and one more with a new credential after a 401, or to confirm a 404 that names no object.

        `read_timeout` is the longest wait for an answer, unless --request-timeout says otherwise.
        `stream` is the longest silence to bear after that, for a body that goes on.
        """
        exchange = partial(
            self._exchange, method, path, query, body, {"Accept": accept, **(headers or {})}, read_timeout, stream
        )
        try:
            return exchange()
        except StatusError as error:
            if error.status != 404 or error.names_object or path == _DISCOVERY:
                raise
        # A load balancer with no backend also answers 404, and callers treat a 404 as proof of absence.
        self.check_connection()
        return exchange()

    def check_connection(self) -> None:
        """Raise quickly unless an API server answers and accepts the credentials."""
        try:
            self.request("GET", _DISCOVERY, read_timeout=OPEN_SECONDS)
        except ApiError as error:
            if error.status == 404 or 300 <= error.status < 400:
                raise errors.not_an_api(self.server) from None
            if error.status != 403:
                raise

    def close(self) -> None:
        """Drop the idle connections. A later request opens a new one."""
        self._pool.clear()

    def _exchange(
        self,
        method: str,
        path: str,
        query: Mapping[str, str] | None,
        body: Json | None,
        own_headers: Mapping[str, str],
        read_timeout: float,
        stream: float,
    ) -> Response:
        if self.readonly and not _stores_nothing(method, path):
            raise ReadOnly("olmconsole is in read-only mode, so nothing was changed.", "Run it without --readonly.")
        url = f"{self.server}{path}?{urlencode(query)}" if query else f"{self.server}{path}"
        headers = urllib3.HTTPHeaderDict({**own_headers, "User-Agent": "olmconsole"})
        headers.extend([(name, value.encode().decode("latin-1")) for name, value in self._target.impersonation])
        if not stream:
            headers["Accept-Encoding"] = "gzip"
        if body is not None:
            headers["Content-Type"] = "application/merge-patch+json" if method == "PATCH" else JSON
        content = None if body is None else msgspec.json.encode(body)
        timeout = urllib3.Timeout(connect=self._timeout or _CONNECT_SECONDS, read=self._timeout or read_timeout)
        credential = self.credentials.current()
        raw = self._send(method, url, headers, content, timeout, credential)
        if raw.status == 401 and (renewed := self.credentials.renew(credential)) != credential:
            raw.close()
            raw = self._send(method, url, headers, content, timeout, credential := renewed)
        response = Response(raw, self._failure)
        if raw.status == 401:
            response.close()
            message = f"{self.server} rejected your credentials: the login has expired or is not valid."
            raise ApiError(401, "Unauthorized", message, self.credentials.renewal_error or "Log in again.")
        self.credentials.accepted(credential)
        if raw.status >= 300:
            status = errors.status_in(b"".join(response.chunks()))
            raise errors.status_error(raw.status, status, raw.headers.get("Retry-After", ""))
        if stream:
            response.set_read_timeout(stream)
        return response

    def _send(
        self,
        method: str,
        url: str,
        headers: urllib3.HTTPHeaderDict,
        content: bytes | None,
        timeout: urllib3.Timeout,
        credential: Credential,
    ) -> urllib3.BaseHTTPResponse:
        if credential.authorization and self._private:
            headers["Authorization"] = credential.authorization
        with self._lock:
            if credential.certificate != self._certificate:
                self._pool = open_pool(self._target, credential.certificate)
                self._certificate = credential.certificate
        asked = self.clock.ticks()
        try:
            raw = self._pool.urlopen(
                method,
                url,
                redirect=False,
                body=content,
                headers=headers,
                timeout=timeout,
                retries=False,
                preload_content=False,
            )
        except (HTTPError, OSError, ValueError) as error:
            log.debug("%s %s: %s", method, url, type(error).__name__)
            raise self._failure(error) from None
        log.debug("%s %s: %d in %.3f s", method, url, raw.status, self.clock.ticks() - asked)
        self.clock.observe(raw.headers.get("Date", ""), asked)
        return raw

    def _failure(self, error: Exception) -> ApiError:
        return errors.connection_error(error, self.server, self._proxy)


def _stores_nothing(method: str, path: str) -> bool:
    return method == "GET" or (method == "POST" and path in (OWN_ACCESS_REVIEW, ACCESS_REVIEW))
