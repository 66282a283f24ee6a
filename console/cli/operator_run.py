"""What the commands that act on one Subscription share."""

from collections.abc import Callable
from typing import NoReturn

import click

from console.cli.options import Options
from console.cli.repairing import carry_out, repair_session
from console.cli.run_progress import run_progress
from console.cli.wiring import settled_snapshot
from console.model import kinds
from console.model.commands import olmconsole
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.model.subscription import Subscription
from console.model.text import listing
from console.operations.goals import Goal
from console.operations.operations import Operations


def run_on_subscription(
    options: Options, name: str, goal: Callable[[Key], Goal], *, reinstalls: bool = True
) -> NoReturn:
    """Plan and run a goal, then exit. A command that `reinstalls` or deletes needs -n, and waits for the findings."""
    if reinstalls and not options.scope:
        raise click.UsageError("Give the Subscription's namespace with -n.")
    status = 0
    with repair_session(options) as session:
        if reinstalls:
            settled_snapshot(session)
        operations = Operations(session)
        key = find_subscription(operations, name, options.scope)
        with run_progress(verbose=options.verbose) as on_update:
            proposal = operations.propose_goal(goal(key), on_update)
        status = carry_out(proposal, operations, options)
    raise SystemExit(status)


def find_subscription(operations: Operations, name: str, namespace: str | None) -> Key:
    """Return the Subscription with this name. Without a namespace, the name must be unique in the cluster."""
    with operations.session.reading() as view:
        subscriptions = view.all(Subscription, namespace)
        all_read = view.whole(Subscription.KIND, namespace)
    named = [subscription.key for subscription in subscriptions if subscription.name == name]
    if len(named) > 1:
        namespaces = listing(key.namespace for key in named)
        raise CannotProceed(f"A Subscription {name} exists in {namespaces}.", "Choose the namespace with -n.")
    if named:
        return named[0]
    where = f" in {namespace}" if namespace else ""
    problem = f"There is no Subscription {name}{where}." if all_read else f"No Subscription {name} was read{where}."
    for journal in operations.unfinished():
        if journal.plan.subject == Key(kinds.SUBSCRIPTION, namespace or "", name):
            resume = olmconsole("runs", "resume", journal.id).render(operations.source)
            raise CannotProceed(problem, f"Run {journal.id} on that Subscription is unfinished. To finish it: {resume}")
    of_package = [subscription for subscription in subscriptions if subscription.package == name]
    others = listing((subscription.key.path for subscription in of_package or subscriptions), most=10)
    raise CannotProceed(problem, others and f"Subscriptions that were found: {others}.")
