"""The option -f, and the desired state that it names."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from console.cli.options import Options

if TYPE_CHECKING:
    from console.desired.state import DesiredState


def filename_option(*, required: bool = True) -> Callable[[Any], Any]:
    return click.option(
        "-f",
        "--filename",
        "filenames",
        multiple=True,
        required=required,
        type=click.Path(allow_dash=True, readable=False),
        help="A file or folder of manifests, or - for standard input. Can be repeated.",
    )


def load_desired_state(filenames: Sequence[str], options: Options) -> "DesiredState":
    from console.desired.state import KINDS_READ
    from console.desired.validation import desired_state
    from console.model.errors import CannotProceed
    from console.sources.files.manifests import read_manifests

    if "-" in filenames and "-" in options.paths:
        raise click.UsageError("Only one of -f and --from can read standard input.")
    desired = desired_state(read_manifests(filenames, KINDS_READ), options.scope)
    if not desired.within(options.scope).operators:
        raise CannotProceed(f"The manifests have no operator in namespace {options.scope}.", "Check -n.")
    return desired
