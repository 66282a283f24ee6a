"""What the commands that act on one Subscription share."""

from collections.abc import Callable
from typing import NoReturn

import click

from console.analysis.timeouts import RACE
from console.cli.options import Options
from console.cli.previewing import find_subscription
from console.cli.repairing import carry_out, repair_session
from console.model import kinds
from console.model.commands import olmconsole
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.remedies.engine.proposal import Proposal
from console.remedies.engine.repairs import Repairs


def run_on_subscription(
    options: Options, name: str, propose: Callable[[Repairs, Key], Proposal], *, dry_run: bool, yes: bool
) -> NoReturn:
    if not options.scope:
        raise click.UsageError("Give the Subscription's namespace with -n.")
    with repair_session(options, dry_run=dry_run) as session:
        session.settled_snapshot(RACE + 1)
        repairs = Repairs(session)
        try:
            key = find_subscription(session, name, options.scope)
        except CannotProceed as error:
            for journal in repairs.unfinished():
                if journal.plan.subject == Key(kinds.SUBSCRIPTION, options.scope, name):
                    resume = olmconsole("runs", "resume", journal.id).render(repairs.source)
                    raise CannotProceed(error.message, f"Run {journal.id} on it is unfinished: {resume}") from None
            raise
        raise SystemExit(carry_out(propose(repairs, key), repairs, dry_run=dry_run, yes=yes))
