"""One line of a timeline."""

from typing import Literal

from msgspec import Struct

from console.model.kinds import Key

Topic = Literal["created", "deleted", "phase", "uid", "owner", "condition-name", "rollout", "event", "repair"]


class TimelineEntry(Struct, frozen=True, gc=False):
    time: float
    key: Key
    topic: Topic
    text: str
    manager: str = ""  # The field manager that wrote it, or the component that reported it.
    diff: tuple[str, ...] = ()
    warning: bool = False
    inferred: bool = False  # Taken from a timestamp in the object, and not seen in the watch.
