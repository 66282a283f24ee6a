"""Warning that whoever applies an object may put it back."""

from console.model.record import Record
from console.model.text import listing
from console.remedies.reads import Reads
from console.remedies.recreators import recreators

AT_THE_SOURCE = "Make the same change wherever the object is applied from."


def revert_warnings(read: Reads, *records: Record) -> tuple[str, ...]:
    managed = ((record, recreators(read.document_of(record))) for record in records)
    return tuple(
        f"{record.name} comes from {listing(who)}, which may put it back as it was." for record, who in managed if who
    )
