import click

from console.cli.options import Options, catalog_option, pass_options, source_options


@click.command()
@click.option("--latest", is_flag=True, help="Pin each operator to the head of its channel.")
@catalog_option("With --latest, use this catalog instead of the cluster's.")
@source_options
@pass_options
def lock(options: Options, latest: bool) -> None:
    """Print manifests that pin each operator to the version that is installed.

    Keep them in Git, change a version there, and use plan and apply to bring any cluster to that state. Operators that
    OLM or a parent operator manages are left out.

    \b
    Examples:
      olmconsole lock > operators.yaml
      olmconsole lock --latest | olmconsole plan -f -
    """
    from console.cli.terminal import warn
    from console.cli.wiring import loaded_session
    from console.desired.lock import channel_heads, lock_manifests
    from console.engine.documents import to_yaml
    from console.model import kinds
    from console.model.errors import CannotProceed
    from console.model.text import one_line
    from console.session.fresh import FreshView

    with loaded_session(options, follow=False) as session:
        view, snapshot = FreshView(session).partial, session.snapshot()
        scope = options.scope or snapshot.source.namespace or None
        documents, notices = lock_manifests(view, scope, channel_heads(view, scope) if latest else {})
        if not documents and not view.whole(kinds.SUBSCRIPTION, scope):
            raise CannotProceed("No Subscription was read, so there is nothing to lock.", "Check -n, or your input.")
    for notice in (*notices, *snapshot.notices):
        warn(notice)
    header = "".join(f"# {one_line(notice)}\n" for notice in notices)
    click.echo(header + "".join(f"---\n{to_yaml(document)}" for document in documents), nl=False)
