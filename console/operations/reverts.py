"""Warnings that the tool which manages an object may revert a change to it."""

from console.model.managers import describe_managers, managers_of
from console.model.record import Record
from console.session.fresh import FreshView

CHANGE_THE_SOURCE = "Make the same change in the source that the object is deployed from."


def revert_warnings(view: FreshView, *records: Record) -> tuple[str, ...]:
    managed = ((record, managers_of(view.document_of(record))) for record in records)
    return tuple(
        f"{record.name} is managed by {describe_managers(who)}, which may revert this change."
        for record, who in managed
        if who
    )
