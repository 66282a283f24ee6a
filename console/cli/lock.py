from dataclasses import replace
from typing import TYPE_CHECKING

import click

from console.cli.options import Options, catalog_option, pass_options, source_options
from console.cli.release_option import openshift_option

if TYPE_CHECKING:
    from console.analysis.openshift import Minor


@click.command()
@click.option("--latest", is_flag=True, help="Pin each operator to the head of its channel.")
@openshift_option("Pin each operator where an upgrade of the cluster to this release of OpenShift needs it next.")
@catalog_option("With --latest or --openshift, use this catalog instead of the cluster's.")
@source_options
@pass_options
def lock(options: Options, latest: bool, release: "Minor | None") -> None:
    """Print manifests that pin the installed versions.

    Keep them in Git, change a version there, and use plan and apply to bring any cluster to that state. Operators that
    OLM or a parent operator manages are left out.

    \b
    Examples:
      olmconsole lock > operators.yaml
      olmconsole lock --latest | olmconsole plan -f -
      olmconsole lock --openshift 4.18 > stage.yaml
    """
    from console.cli.terminal import warn
    from console.cli.wiring import loaded_session
    from console.desired.lock import channel_heads, lock_manifests
    from console.engine.documents import to_yaml
    from console.model import kinds
    from console.model.errors import CannotProceed
    from console.model.text import one_line
    from console.session.fresh import FreshView

    if latest and release:
        raise click.UsageError("--latest and --openshift cannot be used together.")
    status = 0
    # With --openshift, a --catalog stands for one catalog on each release, which the planner reads.
    with loaded_session(replace(options, catalogs=()) if release else options, follow=False) as session:
        view, snapshot = FreshView(session).partial, session.snapshot()
        scope = options.scope or snapshot.source.namespace or None
        pins, stage_notices = channel_heads(view, scope) if latest else {}, list[str]()
        if release:
            from console.cli.openshift import current_stage

            pins, stage_notices, status = current_stage(session, options, release)
        documents, notices = lock_manifests(view, scope, pins)
        notices += stage_notices
        if not documents and not view.is_complete(kinds.SUBSCRIPTION, scope):
            raise CannotProceed("No Subscription was read, so there is nothing to lock.", "Check -n, or your input.")
    for notice in (*notices, *snapshot.notices):
        warn(notice)
    header = "".join(f"# {one_line(notice)}\n" for notice in notices)
    click.echo(header + "".join(f"---\n{to_yaml(document)}" for document in documents), nl=False)
    raise SystemExit(status)
