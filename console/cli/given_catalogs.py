"""The catalogs that --catalog names."""

from collections.abc import Callable
from pathlib import Path

import click

from console.cli.options import Options
from console.cli.terminal import warn
from console.olm.catalog import CatalogContent
from console.session.catalogs import GivenCatalog
from console.sources.files.catalogs import read_catalog

_IMAGE = "docker://"


def read_given_catalogs(options: Options, pull: Callable[[str], Path]) -> list[GivenCatalog]:
    if options.is_fleet or ("-" in options.catalogs and "-" in options.paths):
        raise click.UsageError("--catalog takes one cluster, and cannot share standard input with --from.")
    given = [GivenCatalog(source, _read(place, pull)) for source, place in map(_split, options.catalogs)]
    for notice in (notice for _, content in given for notice in content.notices):
        warn(notice)
    return given


def _split(argument: str) -> tuple[str, str]:
    source, equals, place = argument.partition("=")
    return (source, place) if equals and not Path(argument).exists() else ("", argument)


def _read(place: str, pull: Callable[[str], Path]) -> CatalogContent:
    if place.startswith(_IMAGE):
        return read_catalog(str(pull(place.removeprefix(_IMAGE))), name=place)
    return read_catalog(place)
