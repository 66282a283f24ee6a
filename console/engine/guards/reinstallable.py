"""Lets a reinstall delete a working CSV only while OLM can install the next one and the temporary copies exist."""

from collections.abc import Iterator

from console.analysis.catalogs import followed_channel, manifest_of
from console.engine.conditions import Unchanged
from console.engine.documents import absence
from console.engine.guards.guard import GuardedStep, guard
from console.engine.refusal import Refused
from console.engine.steps import Approve, Create, Delete, Subscribe
from console.model.catalogs import CatalogSource
from console.model.commands import olmconsole
from console.model.parsing import parse_record
from console.model.subscription import Subscription


@guard(Delete)
def csv_can_be_installed_again(step: Delete, at: GuardedStep) -> None:
    if not (step.deletes_original_csv and at.progress.attempt.started and at.later(Approve)):
        return  # A plan that has not begun was made from these same reads.
    if not absence(step.target, at.view.document(step.target.key)) and (fault := next(_faults(at), "")):
        raise Refused(
            f"{fault}, so {step.target.key} was not deleted.",
            "Undo the run, then start it again:",
            olmconsole("runs", "undo", at.progress.run),
        )


def _faults(at: GuardedStep) -> Iterator[str]:
    view, to_come = at.view.partial, at.pending_earlier(Create)
    for creation in at.earlier(Create):
        if creation not in to_come and view.absent(creation.target.key):
            yield f"{creation.target.key}, which the run created to keep the operator working, no longer exists"
    for subscribe in at.later(Subscribe):
        if not isinstance(planned := parse_record(subscribe.document), Subscription):
            continue
        catalog, channel = view.get(CatalogSource, planned.catalog), followed_channel(view, planned)
        if view.absent(planned.catalog) or (catalog and catalog.has_status and catalog.state != "READY"):
            yield f"{planned.catalog} is no longer ready"
        elif channel is None and manifest_of(view, planned):
            yield f"{planned.catalog} no longer has the channel {planned.channel}"
        elif channel and channel.entries and planned.starting_csv not in (channel.head, *channel.entries):
            yield f"Channel {channel.name} no longer has {planned.starting_csv}"
    for promise in at.progress.plan.promises:
        cluster = view.session.source.cluster
        if cluster and isinstance(promise.condition, Unchanged) and promise.condition.unmet(cluster):
            yield f"{promise.condition.target.key} has changed since the plan was made"
