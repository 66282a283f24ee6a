"""The texts of a known error, filled with the values in a message.

`{name}` is a value, and `{name|words}` has words to use when the message lacks that value. A part in square brackets
is left out when the message lacks a value in it. Values are inserted as they are, and never read as a template.
"""

import re
from collections.abc import Mapping

from console.model.commands import Command, kubectl

_VALUE = re.compile(r"\{(\w+)(?:\|([^{}]*))?\}")
_PART = re.compile(rf"{_VALUE.pattern}|\[([^\[\]]*\{{\w+\}}[^\[\]]*)\]")


def fill(template: str, values: Mapping[str, str]) -> str:
    def filled(part: re.Match[str]) -> str:
        name, fallback, optional = part.groups("")
        if name:
            return values.get(name) or fallback
        known = all(values.get(name) or fallback for name, fallback in _VALUE.findall(optional))
        return fill(optional, values) if known else ""

    return _PART.sub(filled, template)


def fill_command(template: str, values: Mapping[str, str]) -> Command:
    """Return a kubectl command. A value that is not known stands in it as a word in capitals, such as NAMESPACE."""

    def filled(part: re.Match[str]) -> str:
        value = values.get(part[1], "")
        return value if value and not value.startswith("-") else part[2] or part[1].upper()

    return kubectl(*(_VALUE.sub(filled, argument) for argument in template.split()))
