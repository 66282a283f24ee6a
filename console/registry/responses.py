"""Reads the body of a response, up to a limit."""

import hashlib
from collections.abc import Iterator

import msgspec
from urllib3 import BaseHTTPResponse
from urllib3.exceptions import HTTPError

from console.model.fields import Fields
from console.registry import limits
from console.registry.errors import PullFailed

_CHUNK_BYTES = 256 * 1024


def chunks(response: BaseHTTPResponse, limit: int, host: str) -> Iterator[bytes]:
    too_large = PullFailed(f"{host} sent a response that is larger than the limit of {limits.size(limit)}.")
    received = 0
    try:
        if (response.length_remaining or 0) > limit:
            raise too_large
        while chunk := response.read(_CHUNK_BYTES, decode_content=False):
            received += len(chunk)
            if received > limit:
                raise too_large
            yield chunk
    except (HTTPError, OSError):
        raise PullFailed(f"The connection to {host} was lost or timed out during a download.") from None
    finally:
        response.close()  # After a whole body, the connection is already back in its pool.


def small_body(response: BaseHTTPResponse, host: str) -> bytes:
    return b"".join(chunks(response, limits.MANIFEST_BYTES, host))


def json_fields(body: bytes) -> Fields:
    """Return no fields for what is not a JSON object."""
    try:
        return Fields(msgspec.json.decode(body))
    except (ValueError, RecursionError):
        return Fields(None)


def digest_of(body: bytes, like: str = "") -> str:
    algorithm = like.partition(":")[0] or "sha256"
    return f"{algorithm}:{hashlib.new(algorithm, body).hexdigest()}"
