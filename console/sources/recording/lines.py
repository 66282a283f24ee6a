"""The lines of a recording that are not watch events: its header, coverage, notices and marks."""

from typing import Literal

from console.model.clock import format_time
from console.model.events import Covered, Heartbeat, Notice, Read, SourceInfo, Synced
from console.model.fields import Fields, Json
from console.sources.recording.anonymous import anonymous_coverage, anonymous_name, without_home

FORMAT = "olmconsole-recording"
VERSION = 1

Mark = Literal["synced", "heartbeat", "end"]


def header_line(info: SourceInfo, *, masked: bool) -> Json:
    source = {"type": info.type, "name": anonymous_name(info), "timing": info.timing.value}
    return {"format": FORMAT, "version": VERSION, "source": source, "envMasked": masked}


def is_header(line: Fields) -> bool:
    return line.text("format") == FORMAT


def mark_line(time: float, mark: Mark) -> Json:
    return {"time": format_time(time, precise=True), "mark": mark}


def is_end(line: Fields) -> bool:
    return line.text("mark") == "end"


def line_of(event: Covered | Synced | Heartbeat | Notice) -> Json:
    match event:
        case Covered():
            event = anonymous_coverage(event)
            covered = {"kind": event.kind, "namespace": event.namespace, "status": event.status.value}
            detail = {"detail": event.detail} if event.detail else {}
            return {"time": format_time(event.time, precise=True), "coverage": covered | detail}
        case Notice():
            return {"notice": without_home(event.text)}
        case _:
            return mark_line(event.time, "synced" if isinstance(event, Synced) else "heartbeat")


def event_of(line: Fields, time: float) -> Covered | Synced | Heartbeat | Notice | None:
    """None for a line that this version does not know."""
    if covered := line.at("coverage"):
        status = next((read for read in Read if read == covered.text("status")), Read.PARTIAL)
        return Covered(time, covered.text("kind"), covered.text("namespace") or None, status, covered.text("detail"))
    if line.text("notice"):
        return Notice(line.text("notice"))
    if line.text("mark"):
        return Synced(time) if line.text("mark") == "synced" else Heartbeat(time)
    return None
