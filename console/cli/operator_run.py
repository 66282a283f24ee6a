"""What the commands that act on one operator share."""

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
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.model.text import listing
from console.operations.goals import Goal
from console.operations.operations import Operations


def run_on_operator(options: Options, name: str, goal: Callable[[Key], Goal], *, reinstalls: bool = True) -> NoReturn:
    """Plan and run a goal, then exit. A command that `reinstalls` or deletes waits for the findings first."""
    status = 0
    with repair_session(options) as session:
        if reinstalls:
            settled_snapshot(session)
        operations = Operations(session)
        key = find_operator(operations, name, options.scope)
        if reinstalls and key.namespace and not options.scope:
            raise click.UsageError("Give the Subscription's namespace with -n.")
        with run_progress(verbose=options.verbose) as on_update:
            proposal = operations.propose_goal(goal(key), on_update)
        status = carry_out(proposal, operations, options)
    raise SystemExit(status)


def find_operator(operations: Operations, name: str, namespace: str | None) -> Key:
    """Return the Subscription with this name, or else the ClusterExtension, or else the one for this package.

    As in kubectl, `clusterextension/NAME` names the kind. Without a namespace, a name must be unique in the cluster.
    """
    kind, _, bare = name.rpartition("/")
    only_extensions = kind.lower().partition(".")[0].removesuffix("s") == kinds.CLUSTER_EXTENSION.lower()
    name = bare if only_extensions else name
    with operations.session.reading() as view:
        subscriptions = [] if only_extensions else view.all(Subscription, namespace)
        extensions = [found for found in view.all(ClusterExtension) if namespace in (None, found.install_namespace)]
        all_read = (
            view.is_complete(kinds.CLUSTER_EXTENSION)
            if only_extensions
            else view.is_complete(kinds.SUBSCRIPTION, namespace)
        )
    named = [subscription.key for subscription in subscriptions if subscription.name == name]
    if len(named) > 1:
        namespaces = listing(key.namespace for key in named)
        raise CannotProceed(f"A Subscription {name} exists in {namespaces}.", "Choose the namespace with -n.")
    operators: list[Subscription | ClusterExtension] = [*subscriptions, *extensions]
    of_package = [found.key for found in operators if found.package == name]
    if len(matching := named or [found.key for found in extensions if found.name == name] or of_package) == 1:
        return matching[0]
    if matching:
        raise CannotProceed(f"Package {name} is installed by {listing(map(str, matching))}.", "Name one of them.")
    wanted = kinds.CLUSTER_EXTENSION if only_extensions else kinds.SUBSCRIPTION
    what = f"{wanted}{' or ClusterExtension' if extensions and not only_extensions else ''} {name}"
    where = f" in {namespace}" if namespace else ""
    problem = f"There is no {what}{where}." if all_read else f"No {what} was read{where}."
    for journal in operations.unfinished():
        if journal.plan.subject.name == name and namespace in (None, journal.plan.namespace):
            resume = olmconsole("runs", "resume", journal.id).render(operations.source)
            raise CannotProceed(problem, f"Run {journal.id} on that operator is unfinished. To finish it: {resume}")
    found_kinds = "Operators" if extensions else "Subscriptions"
    others = listing((found.key.path for found in operators), most=10)
    raise CannotProceed(problem, others and f"{found_kinds} that were found: {others}.")
