"""What the commands that act on one Subscription share."""

from collections.abc import Callable
from typing import NoReturn

import click

from console.analysis.timeouts import RACE
from console.cli.options import Options
from console.cli.repairing import ProgressLines, carry_out, repair_session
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
    """A command that `reinstalls` or deletes needs the namespace to be named, and the findings to have settled."""
    if reinstalls and not options.scope:
        raise click.UsageError("Give the Subscription's namespace with -n.")
    status = 0
    with repair_session(options) as session:
        if reinstalls:
            session.settled_snapshot(RACE + 1)
        operations = Operations(session)
        proposal = operations.propose_goal(goal(find_subscription(operations, name, options.scope)), ProgressLines(0))
        status = carry_out(proposal, operations, options)
    raise SystemExit(status)


def find_subscription(operations: Operations, name: str, namespace: str | None) -> Key:
    """Without a namespace, the one Subscription that has this name."""
    with operations.session.reading() as view:
        subscriptions = view.all(Subscription, namespace)
        all_read = view.whole(Subscription.KIND, namespace)
    named = [subscription.key for subscription in subscriptions if subscription.name == name]
    if len(named) > 1:
        raise CannotProceed(f"{listing(key.namespace for key in named)} each have a Subscription {name}.", "Give -n.")
    if named:
        return named[0]
    where = f" in {namespace}" if namespace else ""
    problem = f"There is no Subscription {name}{where}." if all_read else f"No Subscription {name} was read{where}."
    for journal in operations.unfinished():
        if journal.plan.subject == Key(kinds.SUBSCRIPTION, namespace or "", name):
            resume = olmconsole("runs", "resume", journal.id).render(operations.source)
            raise CannotProceed(problem, f"Run {journal.id} on it is unfinished: {resume}")
    of_package = [subscription for subscription in subscriptions if subscription.package == name]
    others = listing((subscription.key.path for subscription in of_package or subscriptions), most=10)
    raise CannotProceed(problem, others and f"There is {others}.")
