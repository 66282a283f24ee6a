"""Puts text from a cluster into Markdown as text."""

import html
import re
from collections.abc import Iterable

from console.model.text import one_line, printable
from console.reports.lines import Line

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# An underscore inside a word means nothing, and OLM's variables are full of them.
_MARKUP = re.compile(r"[<>&\\`*\[\]|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|^\d+[.)](?= |$)|:(?=//)")


def escaped(text: str) -> str:
    return _MARKUP.sub(lambda match: _ENTITIES.get(match[0], f"{match[0][:-1]}\\{match[0][-1]}"), one_line(text))


def fenced(lines: Iterable[str], language: str = "text") -> str:
    """Return a code block whose fence is longer than any run of backticks inside it."""
    body = printable("\n".join(lines))
    fence = "`" * max((3, *(len(run) + 1 for run in re.findall("`+", body))))
    return f"{fence}{language}\n{body}\n{fence}"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {escaped(item)}" for item in items)


def table(headings: Iterable[str], *rows: Iterable[str]) -> str:
    head, *body = (f"| {' | '.join(map(escaped, row))} |" for row in (list(headings), *rows))
    return "\n".join((head, "|---" * (head.count(" | ") + 1) + "|", *body))


def folded(summary: str, markdown: str) -> str:
    """Return a section that GitHub and GitLab show closed. The summary is HTML, so it is escaped as that."""
    return f"<details>\n<summary>{html.escape(one_line(summary))}</summary>\n\n{markdown}\n\n</details>"


def nested_list(lines: Iterable[Line]) -> str:
    marked = ((line.indent, line.text if line.mark in ("", "·") else f"{line.mark} {line.text}") for line in lines)
    return "\n".join(f"{'  ' * indent}- {escaped(text)}" for indent, text in marked)
