"""The source behind `--from`."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cached_property
from operator import itemgetter
from pathlib import Path

from console.model.clock import Clock, SystemClock
from console.model.commands import shell_flags
from console.model.errors import CannotProceed
from console.model.events import Emit, Event, Notice, Opened, Progress, SourceInfo, Synced, Timing
from console.model.kinds import Key
from console.model.logs import LogStream
from console.model.text import listing
from console.sources.files import limits
from console.sources.files.coverage import merged_coverage
from console.sources.files.documents import too_large
from console.sources.files.dynamic import FileDynamicClient
from console.sources.files.folders import FolderReader
from console.sources.files.inputs import Input, Shape
from console.sources.files.limits import UnreadableFile
from console.sources.files.loaded import LoadedObjects
from console.sources.files.logs import GatheredLog
from console.sources.files.recordings import RecordingReader, is_recording

_HINT = (
    "Pass a must-gather, a recording, or the output of `kubectl get -o yaml`. "
    "To save what is needed from a cluster, run `olmconsole collect FILE`."
)


class FileSource:
    """Any mix of must-gathers, dumps and recordings, as one stream of events in order of time."""

    clock: Clock = SystemClock()
    cluster = None
    catalogs = None

    def __init__(self, paths: Sequence[str]) -> None:
        self._inputs = [Input(path) for path in dict.fromkeys(paths)]
        self._flags = shell_flags(*(("--from", path) for path in paths))
        self._loaded: LoadedObjects | None = None
        self._closed = False
        self.dynamic = FileDynamicClient(self._inputs, lambda: self._loaded.other_kinds if self._loaded else ())

    @property
    def is_recording(self) -> bool:
        """This looks into the files, and may raise CannotProceed."""
        return bool(self._recordings)

    def start(self, emit: Emit) -> None:
        for event in self.events():
            if self._closed:
                return
            emit(event)

    def events(self) -> Iterator[Event]:
        """From the start, each time that it is called."""
        yield (opened := Opened(self._info()))
        if self._loaded is None:
            loaded = LoadedObjects()
            yield from self._load(loaded)
            self._loaded = loaded
            if self._info() != opened.info:
                yield Opened(self._info())
        loaded = self._loaded
        yield from map(Notice, loaded.notices)
        streams = [recording.events() for recording in self._recordings.values()]
        if loaded.changes:
            time, changes = loaded.dated()
            view: list[Event] = [*changes, Synced(time)]
            streams.insert(0, ((time, event) for event in view))
        unsynced = len(streams)
        for time, event in heapq.merge(*streams, key=itemgetter(0)):
            if isinstance(event, Synced):
                if unsynced := unsynced - 1:
                    continue
                yield from merged_coverage(time, loaded.gathered, loaded.dumped)
            yield event

    def logs(self, pod: Key, container: str, *, previous: bool = False) -> LogStream:
        return GatheredLog(self._inputs, pod, container, previous=previous)

    def close(self) -> None:
        self._closed = True
        for input in self._inputs:
            input.close()

    @cached_property
    def _recordings(self) -> dict[Input, RecordingReader]:
        recordings = {}
        for input in self._inputs:
            with input.named_errors():
                if is_recording(input):
                    recordings[input] = RecordingReader(input)
        return recordings

    def _info(self) -> SourceInfo:
        name = listing((Path(input.name).name or input.name for input in self._inputs), 3)
        if recordings := list(self._recordings.values()):
            source = recordings[0].header.at("source") if recordings[0].header and len(recordings) == 1 else None
            if source is None:
                still = all(recording.is_static for recording in recordings)
                return SourceInfo("recording", name, Timing.SNAPSHOT if still else Timing.RECORDED, flags=self._flags)
            timing = Timing.SNAPSHOT if source.text("timing") == Timing.SNAPSHOT else Timing.RECORDED
            return SourceInfo("recording", source.text("name") or name, timing, flags=self._flags)
        # Until a folder or an archive has been read, it is taken for a must-gather.
        packed = any(input.shape is not Shape.TEXT for input in self._inputs)
        gathered = self._loaded.is_must_gather if self._loaded else packed
        return SourceInfo("must-gather" if gathered else "dump", name, Timing.SNAPSHOT, flags=self._flags)

    def _load(self, loaded: LoadedObjects) -> Iterator[Progress]:
        # Dumps go first: they may name namespaces whose workloads a must-gather has.
        for input in sorted(self._inputs, key=lambda input: input.shape is not Shape.TEXT):
            yield Progress(f"Reading {input.name}")
            with input.named_errors():
                if input in self._recordings:
                    self._recordings[input].infer_coverage(loaded.dumped)
                elif input.shape is Shape.TEXT:
                    _load_dump(input, loaded)
                else:
                    yield from FolderReader(input, loaded).read()
        recorded = any(recording.header or not loaded.dumped.empty for recording in self._recordings.values())
        if not loaded.changes and not recorded:
            others = f", only {listing(sorted(loaded.other_kinds))}" if loaded.other_kinds else ""
            names = listing(input.name for input in self._inputs)
            problem = f"There are no Kubernetes objects in {names} that olmconsole reads{others}."
            raise CannotProceed(" ".join((problem, *loaded.notices[:1])), _HINT)


def _load_dump(input: Input, loaded: LoadedObjects) -> None:
    if input.size > limits.DUMP_BYTES:
        raise too_large()
    with input.open() as stream:
        found = loaded.add_dump(input.name, stream, alone=True)
        if stream.raw.cut_off:
            raise UnreadableFile("it is cut off")
    if not found:
        problem = f"There are no Kubernetes objects in {input.name}."
        raise CannotProceed(" ".join((problem, *loaded.notices[-1:])), _HINT)
