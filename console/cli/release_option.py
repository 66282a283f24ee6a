"""The option --openshift."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from console.analysis.openshift import Minor


def _release(_: click.Context, __: click.Parameter, value: str | None) -> "Minor | None":
    if value is None:
        return None
    from console.analysis.openshift import minor_of

    if not re.fullmatch(r"v?\d{1,3}\.\d{1,3}(\.\w[\w.-]*)?", value.strip()):
        raise click.BadParameter(f"{value!r} is not an OpenShift release such as 4.18.")
    return minor_of(value)


def openshift_option(help: str) -> Callable[[Any], Any]:
    return click.option("--openshift", "release", metavar="RELEASE", callback=_release, help=help)
