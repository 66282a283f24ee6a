"""Making OLM look at an object again."""

from console.engine.steps import Patch
from console.model.clock import format_time
from console.model.record import Record
from console.session.fresh import FreshView

RESYNCED_AT = "olmconsole/resynced-at"


def resync(view: FreshView, record: Record, why: str) -> Patch:
    """Return a step that sets a harmless annotation, since any write puts the object on OLM's queue."""
    changes = {"metadata": {"annotations": {RESYNCED_AT: format_time(view.now)}}}
    return Patch.of(view.document_of(record), changes, why, title=f"Make OLM reconcile {record.key} again")
