import click

from console.cli.options import Options, pass_options, source_options


@click.command()
@click.option("-o", "--output", type=click.Choice(["text", "json"]), default="text", show_default=True)
@source_options
@pass_options
def tree(options: Options, output: str) -> None:
    """Print the ownership trees."""
    from console.cli.terminal import show, warn
    from console.cli.wiring import examine, loaded_session
    from console.model.errors import CannotProceed
    from console.reports.json_report import dumps, tree_document
    from console.reports.text_tree import tree_lines

    with loaded_session(options) as session:
        _, snapshot, error = examine(session, 0)
    assert snapshot
    for notice in snapshot.notices:
        warn(notice)
    show(dumps(tree_document(snapshot)) + "\n" if output == "json" else tree_lines(snapshot))
    if error:
        raise CannotProceed(error)
