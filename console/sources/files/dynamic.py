"""The objects in files that the store leaves out or abridges, read only when a preview asks for them."""

import io
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import IO

from console.model import kinds
from console.model.dynamic import ApiResource
from console.model.errors import Unreadable
from console.model.fields import Fields, Json
from console.sources.files import limits
from console.sources.files.documents import Documents
from console.sources.files.inputs import Input, Shape
from console.sources.files.members import members
from console.sources.files.text import InputText

_MANIFEST = re.compile(r".*\.(?:ya?ml|json)")
_GATHERED = re.compile(r"(?:.*/)?(?:namespaces/[^/]+|cluster-scoped-resources)/([^/]+)/([^/.]+)(?:/.*|\.\w+)")
_WANTED_CORE = ("configmaps", "limitranges", "resourcequotas")
_DUMPS = ("", "")


class FileDynamicClient:
    """A file proves no absence, so whatever it does not hold is Unreadable."""

    def __init__(self, inputs: Sequence[Input], skipped_kinds: Callable[[], Collection[str]]) -> None:
        self._inputs = inputs
        self._skipped_kinds = skipped_kinds
        self._parsed: dict[tuple[str, str], list[Fields]] = {}

    def server_version(self) -> str:
        raise Unreadable("The server's version cannot be read from a file.")

    def resource(self, api_version: str, kind: str) -> ApiResource | None:
        raise Unreadable("A file does not say which APIs the cluster serves.")

    def get(self, resource: ApiResource, namespace: str, name: str) -> Json | None:
        for document in self._held(resource, namespace):
            if document.at("metadata").text("name") == name:
                return document.raw
        where = f"{namespace}/" if resource.namespaced else ""
        raise Unreadable(f"{resource.kind} {where}{name} is not in this input.")

    def list(self, resource: ApiResource, namespace: str = "") -> Iterator[Json]:
        if not (held := [*self._held(resource, namespace)]):
            raise Unreadable(f"This input contains no {resource.kind}.")
        return (document.raw for document in held)

    def dry_run(self, resource: ApiResource, document: Json) -> None:
        raise Unreadable("This needs a connection to the cluster.")

    def _held(self, resource: ApiResource, namespace: str) -> Iterator[Fields]:
        documents = self._documents((resource.group or "core", resource.plural))
        if resource.kind == kinds.CRD or f"{resource.kind}.{resource.group}".rstrip(".") in self._skipped_kinds():
            documents = [*documents, *self._documents(_DUMPS)]
        for document in documents:
            placed = not (namespace and resource.namespaced) or document.at("metadata").text("namespace") == namespace
            if placed and (document.text("apiVersion"), document.text("kind")) == resource[:2]:
                yield document

    def _documents(self, folder: tuple[str, str]) -> Sequence[Fields]:
        if folder not in self._parsed:
            streams = (io.BytesIO(zlib.decompress(packed)) for packed in self._packed_members.get(folder, ()))
            found = [document for stream in streams for document in _objects(stream)]
            for input in self._inputs if folder == _DUMPS else ():
                if input.shape is Shape.TEXT:
                    with input.named_errors(), input.open() as stream:
                        found += _objects(stream)
            self._parsed[folder] = found
        return self._parsed[folder]

    @cached_property
    def _packed_members(self) -> Mapping[tuple[str, str], Sequence[bytes]]:
        """By group and plural. An archive is slow to go through, so that is done once."""
        packed: dict[tuple[str, str], list[bytes]] = defaultdict(list)
        for input in (input for input in self._inputs if input.shape is not Shape.TEXT):
            with input.named_errors(), members(input) as files:
                for member in files:
                    if folder := _folder_of(member.name):
                        with member.open() as stream:
                            packed[folder].append(zlib.compress(stream.read(limits.DUMP_BYTES), 1))
        return packed


def _folder_of(name: str) -> tuple[str, str] | None:
    if not _MANIFEST.fullmatch(name):
        return None
    if not (gathered := _GATHERED.fullmatch(name)):
        return _DUMPS
    group, plural = gathered.groups()
    wanted = plural in _WANTED_CORE if "." not in group else group not in (kinds.OLM_GROUP, kinds.RBAC_GROUP)
    return (group, plural) if wanted else None


def _objects(stream: IO[bytes]) -> Iterator[Fields]:
    # Loading has already told of a damaged file.
    with suppress(limits.UnreadableFile):
        # A custom resource is held against its schema, where 0.5 is a number.
        for document in map(Fields, Documents(InputText(stream), parse_float=float)):
            if document.text("kind") != "Secret" and not document.text("apiVersion").startswith(kinds.OLM_GROUP):
                yield document
