"""What the commands that preview a plan share."""

import click

from console.analysis.pending import pending_plan
from console.cli.terminal import show, warn
from console.model.errors import CannotProceed
from console.model.events import SourceInfo
from console.model.kinds import Key
from console.model.masking import masked_text
from console.model.subscription import Subscription
from console.model.text import listing, one_line
from console.preview.preview import preview_plan
from console.preview.result import Preview
from console.reports.json_report import dumps
from console.reports.markdown import escaped
from console.session.session import Session
from console.upgrades.inventory import inventory
from console.upgrades.preview_documents import preview_json, preview_markdown
from console.upgrades.preview_text import preview_lines
from console.upgrades.status import UpgradeStatus


def find_subscription(session: Session, name: str, namespace: str | None) -> Key:
    """Without a namespace, the one Subscription that has this name."""
    with session.reading() as view:
        subscriptions = view.all(Subscription, namespace)
        all_read = view.whole(Subscription.KIND, namespace)
    named = [subscription.key for subscription in subscriptions if subscription.name == name]
    if len(named) > 1:
        raise CannotProceed(f"{listing(key.namespace for key in named)} each have a Subscription {name}.", "Give -n.")
    if not named:
        of_package = [subscription for subscription in subscriptions if subscription.package == name]
        others = listing((subscription.key.path for subscription in of_package or subscriptions), most=10)
        where = f" in {namespace}" if namespace else ""
        problem = f"There is no Subscription {name}{where}." if all_read else f"No Subscription {name} was read{where}."
        raise CannotProceed(problem, others and f"There is {others}.")
    return named[0]


def preview_upgrade(session: Session, key: Key, output: str) -> int:
    """Prints the preview of the Subscription's pending plan, and gives the exit status."""
    snapshot = session.snapshot()
    for notice in snapshot.notices:
        warn(notice)
    with session.reading() as view:
        subscription = view.get(Subscription, key)
        plan = pending_plan(view, subscription) if subscription else None
        rows = inventory(view, key.namespace, snapshot.findings).operators
    if plan:
        return print_preview(preview_plan(session, plan.key, first=key), snapshot.source, output)
    facts = next((row.facts for row in rows if row.key == key), None)
    if facts is None or facts.status is not UpgradeStatus.UP_TO_DATE:
        reason = masked_text(facts.reason) if facts else "It is being deleted."
        raise CannotProceed(f"No InstallPlan that waits for {key} was found, so there is nothing to preview.", reason)
    newer = f" Channel {facts.newer_channel} is at {facts.newer_channel_version}." * bool(facts.newer_channel)
    words = f"{key} is up to date, at {facts.version or facts.csv}.{newer}"
    formats = {"json": dumps(preview_json(None, snapshot.source)), "markdown": escaped(words), "text": one_line(words)}
    click.echo(formats[output])
    return 0


def print_preview(preview: Preview, source: SourceInfo, output: str) -> int:
    if output == "json":
        click.echo(dumps(preview_json(preview, source)))
    elif output == "markdown":
        click.echo(preview_markdown(preview, source), nl=False)
    else:
        show(preview_lines(preview, source))
    return 1 if preview.fails else 0 if preview.bundles_read else 2
