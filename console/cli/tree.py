import click

from console.cli.options import Options, output_option, pass_options, source_options


@click.command()
@output_option("text", "json")
@source_options
@pass_options
def tree(options: Options, output: str) -> None:
    """Show the objects that make up each operator.

    Each tree runs from a Subscription through its InstallPlan and CSV to the pods, and shows whether each link between
    them is intact.
    """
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
