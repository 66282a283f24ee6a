"""Wording that the checks share."""

from difflib import get_close_matches

from console.model.managers import describe_managers, without_olm
from console.model.operators import OperatorCondition
from console.model.record import Condition, Record
from console.model.text import listing

_LONGEST_QUOTE = 1200  # Only a stack trace or a quoted object is longer, and the cause can be anywhere in less.


def excerpt(text: str, most: int = _LONGEST_QUOTE) -> str:
    """Someone else's words, on one line and with no full stop, to go inside a sentence of ours.

    Go wraps errors from the left, so the cause comes last. Text that is too long loses part of its middle.
    """
    flat = " ".join(text.split()).rstrip(".")
    if len(flat) <= most:
        return flat
    start, end = flat[: most // 4], flat[-(most * 3 // 4) :]
    return f"{start.rpartition(' ')[0] or start} … {end.partition(' ')[2] or end}"


def because(text: str) -> str:
    """The end of a sentence: a colon and the quoted reason, if there is one."""
    return f": {excerpt(text)}." if text.strip() else "."


def place(namespace: str) -> str:
    """A pasted object may have no namespace."""
    return f"namespace {namespace}" if namespace else "its namespace"


def describe_condition(condition: Condition) -> str:
    reason = f" ({condition.reason})" if condition.reason else ""
    return f"{condition.type}={condition.status}{reason}{because(condition.message)}"


def describe_rival(condition: OperatorCondition) -> str:
    return f"OperatorCondition {condition.name} also lists the Deployment, but its CSV does not own the Deployment."


def choices(noun: str, wanted: str, existing: list[str]) -> list[str]:
    """Evidence of what there is in place of a name that does not exist, the likeliest first."""
    close = get_close_matches(wanted[:100], existing, n=3)
    ordered = [*close, *sorted(set(existing).difference(close))]
    return [f"{noun}: {listing(ordered, most=8)}."] if existing else []


def lines(*evidence: object) -> tuple[str, ...]:
    """The strings among these, each once, so that a line can be written as `known and f"…"`."""
    return tuple(dict.fromkeys(line for line in evidence if line and isinstance(line, str)))


def remove_at_source(*records: Record) -> str:
    """Returns advice for those of these objects that would be created again if deleted. Empty if there are none."""
    return " ".join(
        f"{record.key.kind} {record.name} is managed by {describe_managers(managers)}, and would be created again if "
        "you deleted it from the cluster. Remove it there instead."
        for record in records
        if (managers := without_olm(record.meta.managers))
    )
