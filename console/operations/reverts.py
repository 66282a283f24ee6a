"""Warning that whoever applies an object may put it back."""

from console.engine.recreators import recreators
from console.model.record import Record
from console.model.text import listing
from console.session.fresh import FreshView

AT_THE_SOURCE = "Make the same change wherever the object is applied from."


def revert_warnings(view: FreshView, *records: Record) -> tuple[str, ...]:
    managed = ((record, recreators(view.document_of(record))) for record in records)
    return tuple(
        f"{record.name} comes from {listing(who)}, which may put it back as it was." for record, who in managed if who
    )
