"""Asks which of several duplicates to delete."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from console.model.clock import format_time
from console.model.kinds import Key
from console.model.record import Record
from console.remedies.remedy import Case

R = TypeVar("R", bound=Record)


def all_but_one(
    case: Case, rivals: Sequence[R], about: Callable[[R], str], in_use: Key | None = None
) -> tuple[list[R], R]:
    """Return the objects to delete and the one to keep.

    Each answer names what is deleted, and the likeliest comes first.
    """

    def described(record: R) -> str:
        made = f"; created {format_time(record.meta.created)}" if record.meta.created else ""
        return f"{record.name} {about(record)}{made}"

    keepers = sorted(rivals, key=lambda rival: (rival.key != in_use, rival.key == case.finding.object.key))
    outcomes = {",".join(rival.name for rival in rivals if rival is not kept): kept for kept in keepers}
    options = {
        answer: " ".join(
            (*(f"{described(rival)}." for rival in rivals if rival is not kept), f"This keeps {kept.name}.")
        )
        for answer, kept in outcomes.items()
    }
    kept = outcomes[case.choose(f"Which {rivals[0].key.kind} should be deleted?", options)]
    return [rival for rival in rivals if rival is not kept], kept
