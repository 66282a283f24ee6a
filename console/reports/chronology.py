"""A chronology as text, as Markdown and as JSON. In the JSON: add, never rename."""

from collections.abc import Iterator
from itertools import groupby

from console.graph.snapshot import Snapshot
from console.model.clock import format_time
from console.model.fields import Json
from console.model.findings import Severity
from console.model.record import Ref
from console.model.text import count
from console.reports.json_report import envelope, object_document
from console.reports.lines import Line, Tone
from console.reports.markdown import bullets, escaped, table
from console.timeline.chronology import Chronology
from console.timeline.milestone import Milestone

_TONES = {Severity.ERROR: Tone.ERROR, Severity.WARNING: Tone.WARNING, Severity.INFO: Tone.MUTED}
_NOTHING = "Nothing happened to the operators in this period."
_WHO = (
    "An edit is attributed to its field manager, which names the tool and not the person. To find the person, or who "
    "made an unknown change, see the API server's audit log."
)


def chronology_lines(chronology: Chronology, title: str) -> Iterator[Line]:
    yield Line(title, Tone.HEADING)
    yield Line(_period(chronology))
    width = max((len(_who(milestone)) for milestone in chronology.milestones), default=0)
    for day, milestones in groupby(chronology.milestones, lambda milestone: _utc(milestone.time)[:10]):
        yield from (Line(), Line(f"{day} (UTC)", Tone.HEADING))
        for found in milestones:
            tone = _TONES[found.severity] if found.severity else Tone.GOOD if found.type == "resolved" else Tone.PLAIN
            about = f"{found.key}: " if found.key and str(found.key) not in found.text else ""
            yield Line(f"{_who(found):{width}}  {about}{_what(found)}", tone, f"{_clock(found.time)} ")
    yield Line()
    if not chronology.milestones:
        yield Line(_NOTHING)
    yield from (Line(note, Tone.MUTED) for note in _notes(chronology))


def chronology_blocks(chronology: Chronology) -> Iterator[str]:
    """Yield the Markdown blocks that go below a heading."""
    rows = [(_utc(found.time), _who(found), str(found.key or ""), _what(found)) for found in chronology.milestones]
    yield escaped(_period(chronology))
    yield table(("Time (UTC)", "Who", "Object", "What happened"), *rows) if rows else _NOTHING
    if notes := list(_notes(chronology)):
        yield bullets(notes)


def chronology_document(chronology: Chronology, snapshot: Snapshot) -> Json:
    return envelope(
        snapshot,
        start=format_time(chronology.start),
        end=format_time(chronology.end),
        entries=list(map(_entry, chronology.milestones)),
        hidden=chronology.hidden,
        notes=list(chronology.notes),
    )


def _entry(milestone: Milestone) -> Json:
    repeats = {"count": milestone.times, "first": format_time(milestone.first), "last": format_time(milestone.last)}
    return {
        "time": format_time(milestone.time),
        "type": milestone.type,
        "who": milestone.who or None,
        "object": object_document(Ref(milestone.key)) if milestone.key else None,
        "text": milestone.text,
        "severity": milestone.severity.value if milestone.severity else None,
        "code": milestone.code or None,
        "id": milestone.reference or None,
        "repeats": repeats if milestone.times > 1 else None,
    }


def _period(chronology: Chronology) -> str:
    if chronology.start < chronology.end:
        return (
            f"Watched from {_utc(chronology.start)} to {_utc(chronology.end)} UTC. Entries outside that period come "
            "from timestamps in the objects and from your runs."
        )
    return (
        "Nothing was watched. The entries come from timestamps in the objects and from your runs, so there may be gaps."
    )


def _notes(chronology: Chronology) -> Iterator[str]:
    if any(milestone.type == "edit" for milestone in chronology.milestones):
        yield _WHO
    yield from chronology.notes
    if chronology.hidden:
        entries = count(chronology.hidden, "minor entry", "minor entries")
        yield f"Not shown: {entries}, such as consequences, Events and routine steps. Add -v to include them."


def _who(milestone: Milestone) -> str:
    return milestone.who or ("unknown" if milestone.type == "edit" else "–")


def _what(milestone: Milestone) -> str:
    mark = f"{milestone.severity.symbol} " if milestone.severity else "✔ " if milestone.type == "resolved" else ""
    repeats = f" ({milestone.times:,} times from {_clock(milestone.first)} to {_clock(milestone.last)})"
    return f"{mark}{milestone.text}{repeats if milestone.times > 1 else ''}"


def _utc(time: float) -> str:
    return format_time(time).replace("T", " ").removesuffix("Z")


def _clock(time: float) -> str:
    return _utc(time)[11:]
