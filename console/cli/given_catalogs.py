"""The catalogs that --catalog names."""

from collections.abc import Callable
from pathlib import Path

import click

from console.cli.options import Options
from console.cli.terminal import warn
from console.olm.catalog import CatalogContent
from console.session.catalogs import IMAGE_PREFIX, CatalogArgument, GivenCatalog
from console.sources.files.catalogs import read_catalog


def read_given_catalogs(options: Options, pull: Callable[[str], Path]) -> list[GivenCatalog]:
    if options.is_fleet or ("-" in options.catalogs and "-" in options.paths):
        raise click.UsageError(
            "--catalog works with one cluster at a time, and cannot read standard input if --from does."
        )
    if any("{release}" in argument for argument in options.catalogs):
        raise click.UsageError("{release} in --catalog works only with --openshift. Write the release, such as 4.16.")
    given = [
        GivenCatalog(source, read_catalog_at(place, pull)) for source, place in map(catalog_argument, options.catalogs)
    ]
    for notice in (notice for _, content in given for notice in content.notices):
        warn(notice)
    return given


def catalog_argument(argument: str) -> CatalogArgument:
    source, equals, place = argument.partition("=")
    return CatalogArgument(source, place) if equals and not Path(argument).exists() else CatalogArgument("", argument)


def read_catalog_at(place: str, pull: Callable[[str], Path]) -> CatalogContent:
    if place.startswith(IMAGE_PREFIX):
        return read_catalog(str(pull(place.removeprefix(IMAGE_PREFIX))), name=place)
    return read_catalog(place)
