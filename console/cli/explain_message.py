"""`explain -`: one of OLM's messages, from standard input."""

import io
import json
import shlex
import sys
from collections.abc import Iterator

from console.checks.registry import all_checks
from console.model.commands import Command
from console.model.errors import CannotProceed
from console.model.masking import masked_text
from console.model.text import one_line
from console.olm.messages import Origin, Reading, parse_resolution_error
from console.olm.messages.known_error import ORIGIN_CODES
from console.olm.messages.pastes import read_paste, reports_no_failure
from console.olm.messages.text import flattened
from console.reports.json_report import dumps
from console.reports.markdown import escaped

_MOST_BYTES = 2**18
# Any pod or client can have the errors of Kubernetes that the table files under these origins.
_GUESSED_SOURCES = {Origin.POD: "an operator's own pod", Origin.PLAN: "an InstallPlan"}
_CAVEAT = (
    "This is based on the message alone, and OLM's messages can be out of date. To compare it with the cluster, run "
    "`olmconsole check`."
)


def explain_message(output: str) -> str:
    text = masked_text(_pasted())
    readings = read_paste(text)
    if not readings:
        raise CannotProceed(
            "This message does not report a failure."
            if reports_no_failure(text)
            else "olmconsole does not recognize this message.",
            "Paste the whole message of the condition, Event or container that fails, or run `olmconsole check`. To "
            "check pasted YAML or JSON objects, use `olmconsole check --from -`.",
        )
    clauses = list(parse_resolution_error(flattened(text)).plain())
    if output == "json":
        return dumps({"schemaVersion": 1, "causes": list(map(_as_json, readings)), "clauses": clauses}) + "\n"
    conflict = ["OLM cannot satisfy all of these at once:", *(f"· {clause}" for clause in clauses)] if clauses else []
    paragraphs = (*map(_paragraph, readings), conflict, [_CAVEAT])
    shown, line_end = (escaped, "  \n") if output == "markdown" else (one_line, "\n")
    return "\n\n".join(filter(None, (line_end.join(map(shown, lines)) for lines in paragraphs))) + "\n"


def _pasted() -> str:
    if sys.stdin and sys.stdin.isatty():
        print("Paste the message, then press Enter and Ctrl-D.", file=sys.stderr)
    data = (sys.stdin.buffer if sys.stdin else io.BytesIO()).read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise CannotProceed(
            "The message is larger than the limit of 256 KiB.", "To check a dump, use `olmconsole check --from -`."
        )
    return data.decode(json.detect_encoding(data), errors="replace")


def _heading(reading: Reading) -> str:
    """Return the finding's code and title. The title is left out where it would be a guess."""
    source = _GUESSED_SOURCES.get(reading.origin, "") if reading.origin_is_assumed else ""
    if source and reading.code == ORIGIN_CODES[reading.origin]:
        return f"{reading.code}, if this error is from {source}. The message does not say where it is from."
    return f"{reading.code}: {all_checks()[reading.code].title}"


def _paragraph(reading: Reading) -> Iterator[str]:
    yield _heading(reading)
    if reading.culprit:
        yield f"Object: {reading.culprit}"
    yield f"{'Cause' if reading.conclusive else 'Symptom'}: {reading.explanation}"
    yield f"Next step: {reading.advice}"
    yield from (f"To see more, run: {_rendered(command)}" for command in reading.commands)


def _as_json(reading: Reading) -> dict[str, object]:
    return {
        "code": reading.code,
        "culprit": reading.culprit or None,
        "cause": reading.explanation,
        "id": reading.id,
        "conclusive": reading.conclusive,
        "nextStep": reading.advice,
        "retry": reading.retry.value,
        "commands": list(map(_rendered, reading.commands)),
    }


def _rendered(command: Command) -> str:
    return shlex.join((command.program, *command.arguments))
