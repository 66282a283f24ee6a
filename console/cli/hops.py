"""Carrying out an upgrade's runs, one after another."""

import click

from console.cli.previewing import print_preview
from console.cli.repairing import ProgressLines, carry_out
from console.cli.terminal import warn
from console.model.errors import CannotProceed
from console.model.text import count, one_line, printable
from console.remedies.engine.proposal import Verdict
from console.remedies.engine.repairs import Repairs
from console.remedies.wording.script import script
from console.session.session import Session
from console.upgrades.settings import NothingToDo
from console.upgrades.upgrade import Upgrade


def run_hops(upgrade: Upgrade, session: Session, *, yes: bool) -> int:
    """Returns the exit status of the first that does not succeed. At the target, NothingToDo ends it."""
    runs, repairs = 0, Repairs(session)
    while not (status := carry_out(upgrade.propose(ProgressLines(0)), repairs, dry_run=False, yes=yes)):
        upgrade.verified()
        runs += 1
    if runs:
        warn(f"The upgrade stops here. What its {count(runs, 'earlier run')} did stays.")
    return status


def preview_first_run(upgrade: Upgrade, output: str) -> int:
    """OLM shows no more than the next hop, and not even that of a channel that the Subscription does not follow."""
    try:
        proposal = upgrade.propose()
    except NothingToDo as nothing:
        if output == "text":
            raise
        raise CannotProceed("There is no plan to preview.", str(nothing)) from None
    if proposal.preview is None and output == "text":
        click.echo(printable(script(proposal)), nl=False)
        return int(proposal.refused)
    refusals = [f"{result.text} {result.instead}" for result in proposal.results if result.verdict is Verdict.FAILED]
    if proposal.preview is None:
        why = " ".join(refusals) or "OLM makes one only after the Subscription is changed, which -o text shows."
        raise CannotProceed("There is no plan to preview.", why)
    status = print_preview(proposal.preview, proposal.source, output)
    for refusal in refusals:
        click.echo(one_line(f"It would be refused: {refusal}"), err=True)
    return max(status, int(proposal.refused))
