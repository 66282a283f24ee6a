"""Making OLM look at an object again."""

from console.model.clock import format_time
from console.model.record import Record
from console.remedies.reads import Reads
from console.remedies.steps import Patch

RESYNCED_AT = "olmconsole/resynced-at"


def resync(read: Reads, record: Record, why: str) -> Patch:
    """Any write puts the object on OLM's queue, and an annotation of ours means nothing else to it."""
    return Patch.of(read.document_of(record), {"metadata": {"annotations": {RESYNCED_AT: format_time(read.now)}}}, why)
