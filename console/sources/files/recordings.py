"""Reads a recording, ours or a bare stream of watch events, a line at a time."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple, cast, get_args

import msgspec

from console.model.events import ChangeType, Covered, Event, Heartbeat, Notice, Read, Synced
from console.model.fields import Fields
from console.sources.files.coverage import FileCoverage
from console.sources.files.documents import checked_change, kinds_named, values
from console.sources.files.inputs import Input, Shape
from console.sources.files.limits import Malformed, TooDeep, UnreadableFile
from console.sources.files.text import InputText
from console.sources.recording import lines

# In a bare stream, the first view is the leading run of ADDED events. A longer pause ends it.
FIRST_VIEW_GAP = 5.0

_CHANGE_TYPES = get_args(ChangeType)


class DamagedLine(NamedTuple):
    notice: str
    kinds: frozenset[str] = frozenset()  # Of which an event may be lost.


def is_recording(input: Input) -> bool:
    if input.shape is not Shape.TEXT:
        return False
    with input.open() as stream, suppress(Malformed):
        for _, value in islice(values(InputText(stream)), 3):
            line = Fields(value)
            if lines.is_header(line) or (line.text("type") and line.at("object")):
                return True
            if "kind" in line.raw:
                break
    return False


class RecordingReader:
    def __init__(self, input: Input) -> None:
        self._input = input
        self.is_static = False  # Untimed, and nothing changes in it: it is a dump in all but form.
        with closing(self._lines()) as content:
            first = next(content)
        self.header = first if isinstance(first, Fields) and lines.is_header(first) else None
        if self.header and self.header.text("version").removesuffix(".0") != str(lines.VERSION):
            raise UnreadableFile(
                f"it is a recording of version {self.header.text('version') or 'unknown'}, and this "
                f"olmconsole reads version {lines.VERSION}, so upgrade olmconsole"
            )

    def infer_coverage(self, coverage: FileCoverage) -> None:
        """A bare stream does not say what was watched, so it is read through once to see."""
        self.is_static = not self.header
        for line in () if self.header else self._lines():
            if isinstance(line, DamagedLine):
                for kind in line.kinds:
                    coverage.damaged(kind, None, line.notice)
            else:
                coverage.note(line.at("object").raw)
                self.is_static &= "time" not in line.raw and line.text("type") not in ("MODIFIED", "DELETED")

    def events(self) -> Iterator[tuple[float, Event]]:
        """Each with its time, which never goes back. Exactly one is Synced."""
        now, synced, ended, damaged = 0.0, False, False, False
        with self._input.named_errors():
            for number, line in enumerate(self._lines()):
                if isinstance(line, DamagedLine):
                    damaged = not line.kinds
                    yield now, Notice(line.notice)
                    yield from ((now, Covered(now, kind, None, Read.PARTIAL, line.notice)) for kind in line.kinds)
                    continue
                if number and lines.is_header(line):
                    raise UnreadableFile("it is several recordings joined into one, so open each one separately")
                stated, type = line.time("time"), line.text("type")
                ended |= lines.is_end(line)
                before, now = now, max(now, stated or 0.0)
                event: Event | None
                if type in _CHANGE_TYPES:
                    event = checked_change(now, cast(ChangeType, type), line.at("object").raw)
                    if event and stated is None and (newest := event.record.newest or 0.0) > now:
                        now, event = newest, msgspec.structs.replace(event, time=newest)
                else:
                    event = lines.event_of(line, now)
                paused = bool(before and stated and stated - before > FIRST_VIEW_GAP)
                if not (synced or self.header) and (paused or type in ("MODIFIED", "DELETED")):
                    synced = True
                    yield before or now, Synced(before or now)
                if event and not (synced and isinstance(event, Synced)):
                    synced |= isinstance(event, Synced)
                    yield now, event
        if self.header and not (ended or damaged):
            yield now, Notice(self._cut_off)
        yield now, Heartbeat(now) if synced else Synced(now)

    @property
    def _cut_off(self) -> str:
        return f"The recording {self._input.name} is cut off. It is read up to the cut."

    def _lines(self) -> Generator[Fields | DamagedLine, None, None]:
        with self._input.open() as stream:
            text = InputText(stream)
            one_a_line = text.head.startswith("{") and text.head.partition("\n")[0].rstrip() != "{"
            last = None
            for last in self._json_lines(text) if one_a_line else self._documents(text):
                yield last
            if stream.raw.cut_off and not isinstance(last, DamagedLine):
                yield DamagedLine(self._cut_off)

    def _documents(self, text: InputText) -> Iterator[Fields | DamagedLine]:
        """Events that were indented, or asked for as YAML. Reading cannot resume after damage."""
        try:
            yield from (Fields(value) for _, value in values(text))
        except Malformed as error:
            yield DamagedLine(f"{self._cut_off[:-1]}: {error}.")

    def _json_lines(self, text: InputText) -> Iterator[Fields | DamagedLine]:
        decode = msgspec.json.Decoder().decode
        damage: DamagedLine | None = None  # Held back: on the last line, it is a cut.
        for number, line in enumerate(text.lines(), 1):
            if not line or line.isspace():
                continue
            if damage:
                yield damage
                damage = None
            try:
                yield Fields(decode(line))
            except RecursionError:
                raise TooDeep from None
            except msgspec.DecodeError:
                notice = f"Line {number} of {self._input.name} is not valid JSON, and was left out."
                damage = DamagedLine(notice, frozenset(kinds_named(line)))
        if damage:
            yield DamagedLine(self._cut_off)
