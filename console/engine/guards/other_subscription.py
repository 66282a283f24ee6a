"""Stops a plan that deletes or creates a Subscription when someone else has subscribed to the package since."""

from collections.abc import Iterator

from console.engine.guards.guard import GuardedStep, guard
from console.engine.progress import RunProgress
from console.engine.refusal import Refused
from console.engine.steps import Delete, Step, Subscribe
from console.model.commands import olmconsole
from console.model.subscription import Subscription
from console.session.fresh import FreshView


def subscriptions_made_since(planned: Subscription, progress: RunProgress, view: FreshView) -> Iterator[Subscription]:
    """Yield the Subscriptions to the same package that the run did not know about and did not create."""
    for present in view.all(Subscription, planned.namespace):
        if present.package == planned.package and not present.deleting and not progress.knows(present):
            yield present


def is_recreated(present: Subscription, progress: RunProgress) -> bool:
    """Whether it is the Subscription that the plan has, as Argo CD or a parent operator would create it again."""
    source = (present.key, present.catalog, present.channel)
    return any(source == (planned.key, planned.catalog, planned.channel) for planned in progress.subscriptions)


@guard(Step)  # type: ignore[type-abstract]
def no_other_subscription(step: Step, at: GuardedStep) -> None:
    for planned in at.progress.subscriptions:
        for present in subscriptions_made_since(planned, at.progress, at.view):
            if not _is_expected(present, step, at):
                runs = f", and has {present.installed_csv} installed" if present.installed_csv else ""
                raise Refused(
                    f"{present.key} was created after this run was planned{runs}. Continuing would interfere "
                    "with that Subscription.",
                    "To keep that Subscription and close the run, run:",
                    olmconsole("runs", "undo", *filter(None, [at.progress.run])),
                )


def _is_expected(present: Subscription, step: Step, at: GuardedStep) -> bool:
    steps = at.progress.steps.values()
    subscribing = [other for other in steps if isinstance(other, Subscribe) and other.target.key == present.key]
    pins = [other.pin["spec"]["startingCSV"] for other in subscribing]
    # A manager creates it as its own source has it, which need not be as it was on the cluster.
    awaited = not at.progress.resumed and any(other.wait_for_manager or other.theirs_only for other in subscribing)
    if not pins or not (awaited or is_recreated(present, at.progress)):
        return False
    # While a run is live, a status that names a CSV is one that a late sync copied from the deleted Subscription.
    linked = present.installed_csv if at.progress.resumed else ""
    if isinstance(step, Delete) and step.deletes_original_csv:
        return not linked and any(earlier.target.key == present.key for earlier in at.earlier(Subscribe))
    return linked in ("", *pins) or not isinstance(step, Subscribe)


@guard(Delete)
def subscription_is_still_pinned(step: Delete, at: GuardedStep) -> None:
    """Without its pin, OLM answers the loss of the CSV by installing the channel's head."""
    if not (at.progress.resumed and step.deletes_original_csv and at.view.document(step.target.key)):
        return
    pending = at.pending_earlier(Subscribe)
    for subscribe in (earlier for earlier in at.earlier(Subscribe) if earlier not in pending):
        present = at.view.get(Subscription, subscribe.target.key)
        if present and (present.starting_csv != subscribe.pin["spec"]["startingCSV"] or not present.manual):
            raise Refused(
                f"Someone removed the version pin from {present.key} after the run stopped.",
                "Undo the run, then start it again:",
                olmconsole("runs", "undo", at.progress.run),
            )
