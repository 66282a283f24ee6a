import click

from console.cli.options import Options, pass_options, source_options


@click.command()
@click.option("-o", "--output", type=click.Choice(["text", "json"]), default="text", show_default=True)
@source_options
@pass_options
def tree(options: Options, output: str) -> None:
    """Print the ownership trees."""
    from console.cli.terminal import show
    from console.cli.wiring import look
    from console.reports.json_report import dumps, tree_document
    from console.reports.text_tree import tree_lines

    with look(options) as snapshot:
        show(dumps(tree_document(snapshot)) + "\n" if output == "json" else tree_lines(snapshot))
