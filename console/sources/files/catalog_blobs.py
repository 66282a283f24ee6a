"""The documents of one file of a file-based catalog, without their bulk."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

import msgspec
from msgspec import Raw, Struct

from console.model import kinds
from console.model.fields import Fields
from console.olm.bundle import PROPERTY_TYPES
from console.sources.files import limits
from console.sources.files.documents import values
from console.sources.files.limits import TooDeep, UnreadableFile
from console.sources.files.text import InputText

INLINE_MANIFEST = "olm.bundle.object"
_CSV_METADATA = "olm.csv.metadata"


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
    related_images: Any = None  # Once it is read, only their names.
    versions: Any = None  # Of a package's lifecycle.
    min_kube_version: Any = None  # Taken from the properties.


class _EncodedObject(Struct, gc=False):
    data: bytes = b""


_DECODER = msgspec.json.Decoder(Blob)
# Searching is several times faster than parsing again, most of all from a rare first letter.
_MIN_KUBE_VERSION = re.compile(rb'KubeVersion(?<="minKubeVersion)"\s*:\s*"([\w.+-]*)"')
_KIND = re.compile(rb'"kind":\s*"(\w+)"')
_BASE64_START = re.compile(rb'\{\s*"data":\s*"((?:[A-Za-z0-9+/]{4}){1,32})')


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
        raise UnreadableFile(f"a document in it is not valid in a catalog ({error})") from None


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
    blob.min_kube_version = next(filter(None, map(_min_kube_version, blob.properties or ())), "")
    blob.related_images = tuple(related.text("image") for related in Fields({"": blob.related_images}).each(""))
    blob.properties = [
        BlobProperty(found.type, found.value.copy()) if found.type in wanted else BlobProperty(found.type)
        for found in typed
    ]
    return blob


def _min_kube_version(found: BlobProperty) -> str:
    """Return it from the CSV's metadata or, in a catalog of the older form, from the whole CSV."""
    text: Raw | bytes = found.value if found.type == _CSV_METADATA else b""
    if found.type == INLINE_MANIFEST and _may_be_csv(found.value):
        with suppress(msgspec.DecodeError):
            text = msgspec.json.decode(found.value, type=_EncodedObject).data
    match = _MIN_KUBE_VERSION.search(text)
    return match[1].decode() if match else ""


def _may_be_csv(encoded: Raw) -> bool:
    """Tell from the first bytes, because the other objects are most of a catalog and decoding them is slow."""
    start = _BASE64_START.match(encoded)
    kind = start and _KIND.search(base64.b64decode(start[1]))
    return not kind or kind[1].decode() == kinds.CSV
