"""Asks the user whether to run a plan."""

import sys

import click

from console.cli.options import Options
from console.engine.proposal import Proposal
from console.model.errors import CannotProceed
from console.model.text import one_line
from console.reports.script import RISK_NOT_ACCEPTED


def reason_not_to_run(proposal: Proposal, options: Options) -> str:
    """Return why the plan must not run, or an empty string once it is confirmed."""
    if proposal.refused:
        return "Refused."
    if not proposal.writable:
        return "Refused: --readonly does not allow changes."
    if options.yes and proposal.risks and not options.accept_data_loss:
        return f"Refused. {RISK_NOT_ACCEPTED}"
    return "" if options.yes or _confirmed(proposal) else "Not confirmed."


def _confirmed(proposal: Proposal) -> bool:
    if not sys.stdin.isatty():
        raise CannotProceed(
            "Nothing was changed: without a terminal to ask in, a change needs --yes.",
            "Add --yes to run this plan, or --dry-run to only print it.",
        )
    cluster, name = one_line(proposal.cluster), proposal.name_to_type
    if not all(click.confirm(one_line(question), err=True) for question in proposal.questions):
        return False
    if not name:
        return click.confirm(f"Make these changes on cluster {cluster}?", err=True)
    prompt = f"This deletes objects from cluster {cluster}. Type {one_line(name)} to confirm"
    return bool(click.prompt(prompt, default="", show_default=False, err=True).strip() == name)
