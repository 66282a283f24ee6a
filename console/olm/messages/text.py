"""Messages as they are stored, logged and pasted: folded, quoted, and several at a time."""

import re

_ESCAPED_LINE_END = re.compile(r"\\\r?\n[ \t]*\\?")
_ESCAPED_SPACE = re.compile(r"\\{1,7}[nt]")
_QUOTE = re.compile(r'\\{1,7}"|[\u201c\u201d]')
_LOG_LINE = re.compile(r'time="|level=|[IWEF]\d{4} \d|\{"(?:level|ts|time)"|\d{4}[-/]\d\d[-/]\d\d[T ]\d|[A-Z]{4}\[\d')
_ROUTINE = re.compile(r'level=(?:info|debug)|"level": ?"(?:info|debug)"|^I\d{4} |\s(?:INFO|DEBUG)\s')
# A field of a condition in YAML, JSON or `kubectl describe`, or a row of its Events.
_FIELD = re.compile(
    r'(?:- )?"?(?:message|reason|status|type|phase|last ?(?:transition|update) ?time)"?:(?:\s|$)|(?:Warning|Normal)  ',
    re.IGNORECASE,
)
_FOLDED_FIELD = re.compile(r"(?:Reason: \w+, )?(?:and )?Message: \S|Reason: \w+,")


def flattened(text: str) -> str:
    """Return the text on one line, without the escapes that YAML, JSON and logs add."""
    text = _ESCAPED_SPACE.sub(" ", _ESCAPED_LINE_END.sub("", text))
    text = _QUOTE.sub('"', text).replace("''", "'").replace("\u2019", "'")
    for escape, character in (("\\u003e", ">"), ("\\u003c", "<"), ("\\u0026", "&")):
        text = text.replace(escape, character)
    return " ".join(text.split())


def records(text: str) -> list[str]:
    """Split a paste or a log into its log entries, Events and fields. A folded message stays in one piece."""
    found: list[list[str]] = [[]]
    for line in map(str.strip, _ESCAPED_LINE_END.sub("", text).splitlines()):
        # OLM's own messages have "Reason:" and "Message:" in them, and folding can put either at the start of a line.
        if _LOG_LINE.match(line) or (_FIELD.match(line) and not _FOLDED_FIELD.match(line)):
            found.append([])
        found[-1].append(line)
    return [record for lines in found if (record := flattened(" ".join(lines)))]


def is_routine(line: str) -> bool:
    """Return whether a line of a log has the level info or debug."""
    return _ROUTINE.search(line[:120]) is not None


def starts_log_entry(line: str) -> bool:
    return _LOG_LINE.match(line) is not None
