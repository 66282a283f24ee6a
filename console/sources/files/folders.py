"""Reads a folder or an archive: a must-gather, loose dumps, or both."""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, cast

from console.model import kinds, names
from console.model.catalogs import CatalogSource
from console.model.csv import Csv
from console.model.events import Progress
from console.model.kinds import KINDS
from console.model.operators import ClusterExtension
from console.model.record import Record
from console.model.subscription import Subscription
from console.model.text import listing
from console.sources.files import limits
from console.sources.files.documents import Documents, kinds_named
from console.sources.files.inputs import DAMAGE, Input, Shape, cause, decompressor
from console.sources.files.layout import Location, end_time, is_collected_by_oc, locate, namespace_folder
from console.sources.files.limits import UnreadableFile
from console.sources.files.loaded import LoadedObjects
from console.sources.files.members import FolderMember, members
from console.sources.files.sniffing import HEAD_BYTES, Content, sniff
from console.sources.files.text import InputText
from console.sources.files.trimming import trimmed

# The bulk of a must-gather. As on a live cluster, they are read only where an operator lives.
_LOCAL_KINDS = {
    *(kinds.DEPLOYMENT, kinds.REPLICA_SET, kinds.POD, kinds.JOB, kinds.EVENT),
    *(kinds.SERVICE, kinds.ENDPOINTS, kinds.ENDPOINT_SLICE),
}
_TRACES_OF_OLM = (
    b"operators.coreos.com",
    b"olm.owner",
    b"olm-operator",
    b"catalog-operator",
    b"olm.operatorframework.io",
)
_OWN_INPUTS = (".tar", ".tar.gz", ".tgz", ".tar.xz", ".zip", ".jsonl", ".jsonl.gz")
_PEEK = 4 * limits.MIB


class FolderReader:
    def __init__(self, input: Input, loaded: LoadedObjects) -> None:
        self._input = input
        self._top = f"{input.path.resolve().as_posix()}/" if input.shape is Shape.FOLDER else "./"
        self._loaded = loaded
        self._coverage = loaded.gathered
        self._roots: tuple[str, ...] = ()
        self._operator_namespaces: set[str | None] = set(names.OLM_V1_NAMESPACES)
        self._local: dict[str | None, list[tuple[FolderMember, Location]]] = defaultdict(list)
        self._loose: list[tuple[FolderMember, bool]] = []  # With whether it is known to hold OLM's objects.
        self._unopened: list[str] = []
        self._found = False

    def read(self) -> Iterator[Progress]:
        with members(self._input) as files:
            try:
                for number, member in enumerate(files, 1):
                    self._classify(member)
                    if number % 200 == 0:
                        yield Progress(f"Reading {self._input.name}", number)
            except (UnreadableFile, *DAMAGE) as error:
                if not (self._found or self._loose):
                    raise
                self._loaded.notices.append(f"Only part of {self._input.name} was read: {cause(error)}.")
                for coverage in (self._coverage, self._loaded.dumped):
                    coverage.truncated(f"only part of {self._input.name} was read")
            for member, has_olm in self._loose:
                if has_olm or not member.name.startswith(self._roots):
                    self._read_loose(member)
            self._read_local()
        if self._unopened:
            self._loaded.notices.append(
                f"Not read: {listing(self._unopened, 10)}, in {self._input.name}. "
                "An archive or a recording is read only when --from names it."
            )
        if not self._found:
            why = f" that can be read. {self._loaded.notices[0][:-1]}" if self._loaded.notices else ""
            raise UnreadableFile(f"it holds no Kubernetes objects{why}")

    def _classify(self, member: FolderMember) -> None:
        base = member.name.rpartition("/")[2]
        if base.startswith("._"):
            return  # macOS adds one beside each file that it packs.
        if base == "timestamp":
            with suppress(UnreadableFile, *DAMAGE), member.open() as stream:
                self._loaded.note_end(self._full_name(member), end_time(InputText(stream).read()))
        elif where := locate(member.name):
            self._place(member, where)
        elif not (member.name.startswith(self._roots) and is_collected_by_oc(member.name)):
            self._sniff(member)
        if (namespace := namespace_folder(member.name)) and self._coverage.folders is not None:
            self._coverage.folders.add(namespace)

    def _place(self, member: FolderMember, where: Location) -> None:
        if where.root is not None and where.root not in self._roots:
            self._roots += (where.root,)
            self._loaded.is_must_gather = True
        if where.kind in _LOCAL_KINDS and where.namespace not in self._operator_namespaces:
            self._coverage.note_some(where.kind)
            self._local[where.namespace].append((member.buffered(), where))
        else:
            self._read_placed(member, where)

    def _sniff(self, member: FolderMember) -> None:
        """In a must-gather, a file outside the layout matters only if it holds OLM's objects."""
        name = member.name.lower()
        try:
            content = sniff(head := member.head(HEAD_BYTES))
        except (UnreadableFile, *DAMAGE) as error:
            self._report(member, error)
            return
        may_be_dump = content is not Content.OTHER or name.endswith((".yaml", ".yml", ".json"))
        has_olm = content is Content.OLM_DUMP and not is_collected_by_oc(member.name)
        if content is Content.OWN_INPUT or (not may_be_dump and name.endswith(_OWN_INPUTS)):
            self._unopened.append(self._name(member))
        elif has_olm or (may_be_dump and not member.name.startswith(self._roots)):
            self._loose.append((member.buffered(head), has_olm))

    def _read_local(self) -> None:
        self._operator_namespaces |= {_operator_namespace(change.record) for change in self._loaded.changes.values()}
        for namespace, files in self._local.items():
            deployments = (_start_of(member) for member, where in files if where.kind == kinds.DEPLOYMENT)
            if namespace in self._operator_namespaces or any(
                trace in data for data in deployments for trace in _TRACES_OF_OLM
            ):
                for member, where in files:
                    self._read_placed(member, where)

    def _read_placed(self, member: FolderMember, where: Location) -> None:
        try:
            with member.open() as stream:
                documents = Documents(InputText(_without_bulk(stream, where)))
                for document in documents:
                    self._found = True
                    if (change := self._loaded.add(document)) is None:
                        continue
                    kind = change.record.key.kind
                    self._loaded.note_origin(self._full_name(member), change.record)
                    self._operator_namespaces.add(_operator_namespace(change.record))
                    # `oc` collects OLM's kinds throughout, and others only where something refers to them.
                    if KINDS[kind].group.endswith((kinds.OLM_GROUP, "operatorframework.io")):
                        self._coverage.note(document)
                    self._coverage.note_some(kind)
            if documents.incomplete or not (documents.bare or documents.lists):
                raise UnreadableFile(documents.incomplete or "it holds no Kubernetes object")
        except (UnreadableFile, *DAMAGE) as error:
            self._coverage.damaged(where.kind, where.namespace, self._report(member, error))
        else:
            if where.is_list and documents.lists and KINDS[where.kind].namespaced == bool(where.namespace):
                self._coverage.listed(where.kind, where.namespace)

    def _read_loose(self, member: FolderMember) -> None:
        try:
            with member.open() as stream:
                self._found |= self._loaded.add_dump(self._name(member), _decompressed(stream), alone=False)
        except (UnreadableFile, *DAMAGE) as error:
            why = self._report(member, error)
            for kind in kinds_named(_start_of(member).decode(errors="replace")):
                self._loaded.dumped.damaged(kind, None, why)

    def _report(self, member: FolderMember, error: BaseException) -> str:
        self._loaded.notices.append(f"Cannot read {self._name(member)}: {cause(error)}.")
        return f"{self._name(member)} cannot be read"

    def _full_name(self, member: FolderMember) -> str:
        return f"{self._input.name.rstrip('/')}/{self._name(member)}"

    def _name(self, member: FolderMember) -> str:
        return member.name.removeprefix(self._top)


def _operator_namespace(record: Record) -> str:
    """The namespace in which this object makes workloads matter, if any."""
    if isinstance(record, Subscription | CatalogSource) or (isinstance(record, Csv) and not record.is_copy):
        return record.namespace
    return record.install_namespace if isinstance(record, ClusterExtension) else ""


def _decompressed(stream: IO[bytes]) -> IO[bytes]:
    peekable = io.BufferedReader(stream)  # type: ignore[type-var]
    opener = decompressor(peekable.peek(8))
    return cast(IO[bytes], opener(peekable)) if opener else peekable


def _start_of(member: FolderMember) -> bytes:
    with suppress(UnreadableFile, *DAMAGE), member.open() as stream:
        return stream.read(_PEEK)
    return b""


def _without_bulk(stream: IO[bytes], where: Location) -> IO[bytes]:
    if where.is_list or where.kind not in (kinds.CSV, kinds.CRD):
        return stream
    data = b"".join(iter(lambda: stream.read(limits.MIB) if stream.tell() <= limits.OBJECT_BYTES else b"", b""))
    return io.BytesIO(data if len(data) > limits.OBJECT_BYTES else trimmed(where.kind, data))
