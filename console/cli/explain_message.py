"""`explain -`: one of OLM's messages, from standard input."""

import io
import json
import sys
from collections.abc import Iterator

from console.analysis.messages import Reading, read_message
from console.checks.registry import all_checks
from console.model.errors import CannotProceed
from console.model.masking import masked_text
from console.model.text import one_line
from console.reports.json_report import dumps
from console.reports.markdown import escaped

_MOST_BYTES = 2**18
_CAVEAT = (
    "OLM's messages can outlive their cause, and a failure to resolve is written on every Subscription in the "
    "namespace. `olmconsole check` holds them against the cluster."
)


def explain_message(output: str) -> str:
    readings, clauses = read_message(masked_text(_pasted()))
    if not readings:
        raise CannotProceed(
            "That is not a message of OLM's that olmconsole knows.",
            "Give the whole `message` of a condition, or run `olmconsole check`. For objects, use `check --from -`.",
        )
    if output == "json":
        causes = [reading._asdict() | {"culprit": reading.culprit or None} for reading in readings]
        return dumps({"schemaVersion": 1, "causes": causes, "clauses": clauses}) + "\n"
    paragraphs = (*map(_paragraph, readings), [f"· {clause}" for clause in clauses], [_CAVEAT])
    shown, line_end = (escaped, "  \n") if output == "markdown" else (one_line, "\n")
    return "\n\n".join(filter(None, (line_end.join(map(shown, lines)) for lines in paragraphs))) + "\n"


def _pasted() -> str:
    if sys.stdin and sys.stdin.isatty():
        print("Paste the message, then press Enter and Ctrl-D.", file=sys.stderr)
    data = (sys.stdin.buffer if sys.stdin else io.BytesIO()).read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise CannotProceed("The message is past the size limit of 256 KiB.", "For a dump, use `check --from -`.")
    return data.decode(json.detect_encoding(data), errors="replace")


def _paragraph(reading: Reading) -> Iterator[str]:
    check = all_checks()[reading.code]
    yield f"{check.code}: {check.title}"
    yield f"Culprit: {reading.culprit or 'the message names none'}"
    yield reading.cause
    yield f"Fix: {check.fix}"
