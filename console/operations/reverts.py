"""Warning that whoever applies an object may put it back."""

from console.model.managers import describe_managers, managers_of
from console.model.record import Record
from console.session.fresh import FreshView

AT_THE_SOURCE = "Make the same change wherever the object is applied from."


def revert_warnings(view: FreshView, *records: Record) -> tuple[str, ...]:
    managed = ((record, managers_of(view.document_of(record))) for record in records)
    return tuple(
        f"{record.name} comes from {describe_managers(who)}, which may put it back as it was."
        for record, who in managed
        if who
    )
