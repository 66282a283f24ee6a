"""How long a state may last before it is a fault."""

from console.model.events import Timing
from console.state.view import View

RACE = 5.0  # Watches of different kinds arrive in no order, and a controller needs a moment to react.
REACTION = 30.0  # A busy OLM answers a change within this.
STEP = 60.0  # One step of an install, or the time for which a plan retries.
START = 120.0  # A pod pulls its image and starts to serve.
INSTALL_TIMEOUT = 300.0
UNPACK_TIMEOUT = 660.0  # OLM's ten minutes, and a step to report it.


def when_watching(view: View, seconds: float) -> float:
    """For a state that is a fault in itself, but that people pass through while they work."""
    return RACE if view.timing is Timing.SNAPSHOT else seconds


def when_dated(view: View, since: float | None, seconds: float) -> float:
    """For a state that is seldom healthy. If it is the newest thing in a snapshot, its age is unknown."""
    undated = view.timing is Timing.SNAPSHOT and (since is None or since >= view.now)
    return RACE if undated else seconds


def known_or_now(view: View, since: float | None) -> float:
    """For a state that only its age makes a fault: with no timestamp, it has only just begun."""
    return view.now if since is None else since
