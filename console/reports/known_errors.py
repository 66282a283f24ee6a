"""The table of known errors as a reference, with a word in capitals for each value that a message supplies."""

import re
from collections.abc import Iterator

from console.olm.messages.known_error import ORIGIN_CODES, Retry
from console.olm.messages.table import SUBJECTS, errors_of
from console.olm.messages.templates import fill
from console.reports.markdown import escaped

_VALUE_NAME = re.compile(r"\{(\w+)[|}]")
_RETRY = {Retry.AFTER_FIX: "after the fix", Retry.NOW: "yes", Retry.NEVER: "no", Retry.UNKNOWN: "cause not told"}


def as_json() -> list[dict[str, object]]:
    return [
        {
            "id": error.id,
            "subject": subject,
            "code": error.code or ORIGIN_CODES[error.origin],
            "cause": _generic(error.explanation),
            "nextStep": _generic(error.next_step),
            "retry": error.can_retry.value,
        }
        for subject in SUBJECTS
        for error in errors_of(subject)
    ]


def text_lines() -> Iterator[str]:
    errors = [error for subject in SUBJECTS for error in errors_of(subject)]
    width = max(len(error.id) for error in errors)
    return (f"{error.id:{width}}  {_generic(error.explanation)}" for error in errors)


def markdown_lines() -> Iterator[str]:
    for subject in SUBJECTS:
        yield from ("", f"### `{subject}`", "", "| Id | Cause | Can a retry work? |", "|---|---|---|")
        for error in errors_of(subject):
            yield f"| `{error.id}` | {escaped(_generic(error.explanation))} | {_RETRY[error.can_retry]} |"


def _generic(template: str) -> str:
    return fill(template, {name: name.upper() for name in _VALUE_NAME.findall(template)})
