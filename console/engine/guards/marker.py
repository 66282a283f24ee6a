"""Stops a reinstall that another machine has finished, since its temporary copies were removed with its marker."""

from console.engine.documents import absence
from console.engine.progress import RunProgress
from console.engine.refusal import Refused
from console.model.commands import olmconsole
from console.session.fresh import FreshView


def require_marker(progress: RunProgress, view: FreshView) -> None:
    """Unlike the other guards, this one is asked before every write of a step, since a step can wait for long."""
    if (marker := progress.marker()) and absence(marker, view.document(marker.key)):
        raise Refused(
            f"This run was finished from another machine: its record, {marker.key}, no longer exists.",
            "To close the run here without changing the cluster, run:",
            olmconsole("runs", "undo", progress.run),
        )
