import click

from console.cli.options import Options, catalog_option, output_option, pass_options, source_options


@click.command()
@click.argument("word", default="")
@output_option("text", "json")
@catalog_option("Search this catalog instead of the cluster's.")
@source_options
@pass_options
def search(options: Options, word: str, output: str) -> None:
    """Search the catalogs for packages.

    WORD is part of a package's name, or of the kind or group of an API that the package provides. Without WORD, every
    package is listed.
    """
    from console.cli.given_catalogs import read_given_catalogs
    from console.cli.terminal import show, warn
    from console.cli.wiring import loaded_session, open_images
    from console.model.errors import CannotProceed
    from console.reports.json_report import dumps
    from console.reports.offers import offer_lines, offers_document
    from console.upgrades.offers import offers_given, offers_on_cluster

    if options.catalogs:
        found = offers_given(
            read_given_catalogs(options, lambda image: open_images(options, None).catalog(image)), word
        )
    else:
        with loaded_session(options, follow=False) as session:
            found = offers_on_cluster(session, options.scope, word)
    for notice in (*found.notices, *found.unsearched):
        warn(notice)
    show(dumps(offers_document(found)) + "\n" if output == "json" else offer_lines(found, word))
    if found.unsearched and not found.offers:
        raise CannotProceed("Nothing was found, but not every catalog could be searched.")
