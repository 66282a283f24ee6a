"""A reinstall that another machine has ended must not go on: its bridge has gone with its marker."""

from console.engine.documents import absence
from console.engine.progress import RunProgress
from console.engine.refusal import Refused
from console.model.commands import olmconsole
from console.session.fresh import FreshView


def require_marker(progress: RunProgress, view: FreshView) -> None:
    """Unlike the other guards, this one is asked before every write of a step, since a step can wait for long."""
    if (marker := progress.marker()) and absence(marker, view.document(marker.key)):
        raise Refused(
            f"{marker.key} is gone, so this run was ended from another machine.",
            "Close the run, which changes nothing more:",
            olmconsole("runs", "undo", progress.run),
        )
