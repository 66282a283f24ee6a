"""The documents of one file of a file-based catalog, without their bulk."""

from collections.abc import Callable, Iterator
from typing import IO, Any

import msgspec
from msgspec import Raw, Struct

from console.olm.bundle import PROPERTY_TYPES
from console.sources.files import limits
from console.sources.files.documents import values
from console.sources.files.limits import TooDeep, UnreadableFile
from console.sources.files.text import InputText

INLINE_MANIFEST = "olm.bundle.object"


class BlobProperty(Struct, gc=False):
    type: Any = None
    value: Raw = Raw(b"null")  # Manifests and icons are in here, and are never decoded.


class Blob(Struct, rename="camel", gc=False):
    """A catalog may hold schemas of its own, so no field's type is certain."""

    schema: Any = None
    package: Any = None
    name: Any = None
    default_channel: Any = None
    entries: Any = None
    image: Any = None
    properties: list[BlobProperty] | None = None


_DECODER = msgspec.json.Decoder(Blob)


def read_blobs(open_file: Callable[[], IO[bytes]]) -> list[Blob]:
    """What `opm` writes as JSON is read several times faster than the rest, which is also read for its error."""
    try:
        try:
            with open_file() as stream:
                return list(map(_without_bulk, _as_opm_writes(stream)))
        except msgspec.DecodeError:
            with open_file() as stream:
                return list(map(_without_bulk, _in_any_form(stream)))
    except RecursionError:
        raise TooDeep from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UnreadableFile(f"a document in it is not a catalog's ({error})") from None


def _as_opm_writes(stream: IO[bytes]) -> Iterator[Blob]:
    """Indented or not, each document begins a line."""
    text = bytearray()
    while chunk := stream.read(limits.MIB):
        text += chunk
        if not text.startswith(b"{") or len(text) > limits.OBJECT_BYTES:
            raise msgspec.DecodeError
        if end := text.rfind(b"\n{", max(0, len(text) - len(chunk) - 1)) + 1:
            yield from _DECODER.decode_lines(text[:end])
            del text[:end]
    yield from _DECODER.decode_lines(text)


def _in_any_form(stream: IO[bytes]) -> Iterator[Blob]:
    for listed, value in values(InputText(stream), parse_float=str):  # The version 4.10 is not 4.1.
        is_wrapper = not listed and value == {"kind": "List", "items": []}
        if value is not None and not is_wrapper:
            yield _DECODER.decode(msgspec.json.encode(value)) if isinstance(value, dict) else Blob()


def _without_bulk(blob: Blob) -> Blob:
    # A Raw keeps alive all the text that it was read from.
    wanted = PROPERTY_TYPES if blob.image else PROPERTY_TYPES | {INLINE_MANIFEST}
    typed = (found for found in blob.properties or () if isinstance(found.type, str))
    blob.properties = [
        BlobProperty(found.type, found.value.copy()) if found.type in wanted else BlobProperty(found.type)
        for found in typed
    ]
    return blob
