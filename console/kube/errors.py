"""Turns failed requests into messages that name the cause and contain no credential."""

import socket
import ssl
from collections.abc import Callable, Iterator

import msgspec
from urllib3 import exceptions

from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.text import one_line

# The reasons of an ApiError with status 0.
UNREACHABLE = "Unreachable"  # Nothing was sent.
SILENT = "Silent"
BROKEN = "Broken"


class StatusError(ApiError):
    """An answer that is an error."""

    retry_after = 0.0
    names_object = False  # Return whether a 404 names an object. One that does not is about the kind itself.


def status_error(code: int, status: Fields, retry_after: str = "") -> StatusError:
    """Build the error from a Status document, which a proxy in between may not have sent."""
    details = status.at("details")
    message = one_line(status.text("message")) or f"The server returned HTTP status {code}."
    error = StatusError(code, status.text("reason"), message)
    error.retry_after = int(retry_after) if retry_after.isdecimal() else details.number("retryAfterSeconds")
    error.names_object = bool(details.text("name"))
    return error


def status_in(body: bytes) -> Fields:
    try:
        return Fields(msgspec.json.decode(body))
    except msgspec.DecodeError:
        return Fields({})


def unless_not_found(request: Callable[[], Json]) -> Json | None:
    try:
        return request()
    except ApiError as error:
        if error.status == 404:
            return None
        raise


def not_an_api(server: str) -> ApiError:
    return ApiError(0, BROKEN, f"The response from {server} is incomplete, or is not from a Kubernetes API server.")


def connection_error(error: Exception, server: str, proxy: str) -> ApiError:
    causes = list(_causes(error))
    way = f"{server} through the proxy {proxy}" if proxy else server
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            message = f"The certificate of {server} is not trusted: {cause.verify_message.rstrip('.')}."
            return ApiError(0, UNREACHABLE, message, "Check the kubeconfig's certificate-authority.")
        if isinstance(cause, ssl.SSLError) and "ALERT" in (cause.reason or ""):
            message = f"{server} refused the TLS connection ({cause.reason})."
            return ApiError(0, UNREACHABLE, message, "If you use a client certificate, log in again.")
    if isinstance(error, exceptions.ReadTimeoutError | TimeoutError):
        return ApiError(0, SILENT, f"The request to {way} timed out.", "Use --request-timeout to allow more time.")
    root = next((cause for cause in causes if getattr(cause, "strerror", None)), causes[-1])
    why = one_line(getattr(root, "strerror", None) or str(root) or type(root).__name__).rstrip(".")
    if isinstance(root, socket.gaierror):
        why = "no such host"
    if isinstance(error, exceptions.ConnectTimeoutError | exceptions.ProxyError):
        hint = "Check that the cluster is running, and check your VPN or proxy."
        return ApiError(0, UNREACHABLE, f"Cannot connect to {way}: {why.lower()}.", hint)
    return ApiError(0, BROKEN, f"The connection to {way} was lost: {why}.")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        wrapped = (argument for argument in error.args if isinstance(argument, BaseException))
        error = next(wrapped, None) or error.__cause__ or error.__context__
