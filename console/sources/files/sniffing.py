"""What a file in a folder holds, whatever its name says."""

import io
import re
from contextlib import suppress
from enum import Enum, auto

from console.sources.files.inputs import DAMAGE, decompressor, is_archive
from console.sources.files.limits import KIB, MIB, UnreadableFile
from console.sources.files.text import InputText

HEAD_BYTES = MIB  # A block of bzip2 gives nothing until it is whole.

_RECORDING = re.compile(r'\{\s*"(format": ?"olmconsole-recording|(time": ?"[^"]*", ?")?type": ?"(ADDED|MODIFIED))')
_DUMP = re.compile(r'^[ -]{0,8}"?apiVersion"?: |\A[\[\s]*\{\s*"(apiVersion|kind|items|metadata)"', re.MULTILINE)
_DESCRIBED = re.compile(rb"^API Version: +operators\.coreos\.com|^NAME.* +PACKAGE +SOURCE", re.MULTILINE)


class Content(Enum):
    DUMP = auto()
    OLM_DUMP = auto()
    DESCRIBED = auto()  # OLM's objects, in a form that is refused.
    OWN_INPUT = auto()  # An archive or a recording, which is read only when --from names it.
    OTHER = auto()


def sniff(head: bytes) -> Content:
    if opener := decompressor(head):
        with opener(io.BytesIO(head)) as stream:
            head = stream.read(64 * KIB)
    if is_archive(head):
        return Content.OWN_INPUT
    if _DESCRIBED.search(head):
        return Content.DESCRIBED
    text = head.decode(errors="replace")
    with suppress(UnreadableFile, *DAMAGE):
        text = InputText(io.BytesIO(head)).head
    if _RECORDING.match(text):
        return Content.OWN_INPUT
    if _DUMP.search(text):
        return Content.OLM_DUMP if "operators.coreos.com/v1" in text else Content.DUMP
    return Content.OTHER
