"""Which findings `fix` is about, and repairing them one after another."""

import re
import sys
from difflib import get_close_matches
from typing import NamedTuple, Self

import click

from console.checks.registry import all_checks
from console.cli.completeness import why_incomplete
from console.cli.options import Options
from console.cli.repairing import carry_out, prints_script
from console.cli.run_progress import run_progress
from console.cli.terminal import StatusLine
from console.cli.wiring import settled_snapshot, watch
from console.engine.proposal import Proposal
from console.engine.steps import Step
from console.graph.snapshot import Snapshot
from console.model.clock import format_age
from console.model.errors import CannotProceed
from console.model.findings import Finding, finding_id
from console.model.kinds import Key
from console.model.text import listing, one_line
from console.remedies.registry import all_remedies
from console.remedies.remedy import ChoiceNeeded
from console.remedies.repairs import Repairs
from console.session.session import Session

_OVER_TIME = ("stale-owner-uid", "missing-owner", "recreate-loop", "condition-name-flapping")
_WATCH = 10.0


class Wanted(NamedTuple):
    name: str  # A code or an id.
    remedy: str

    @classmethod
    def parse(cls, name: str, remedy: str) -> Self:
        if name not in all_checks() and not re.fullmatch("[0-9a-f]{8}", name):
            close = get_close_matches(name, all_checks(), 1)
            hint = f"Did you mean {close[0]}?" if close else "See `olmconsole explain` for the codes."
            raise CannotProceed(f"{name!r} is not a finding code or a finding id.", hint)
        if remedy and remedy not in all_remedies():
            raise CannotProceed(f"There is no remedy {remedy!r}.", f"The remedies are: {', '.join(all_remedies())}.")
        return cls(name, remedy)

    def names(self, code: str, key: Key) -> bool:
        return self.name in (code, finding_id(code, key))

    def among(self, snapshot: Snapshot) -> list[Finding]:
        """Return the active findings that match. A silenced finding matches only by its id."""
        named = (
            finding for finding in snapshot.findings if finding.active and self.names(finding.code, finding.object.key)
        )
        return [finding for finding in named if not finding.silenced or finding.id == self.name]


class Fixing:
    def __init__(self, session: Session, wanted: Wanted, choice: str, options: Options) -> None:
        self._session = session
        self._repairs = Repairs(session)
        self._wanted = wanted
        self._choice = choice
        self._options = options

    def run(self, watch_for: float | None) -> int:
        """Repair each matching finding, and return the exit status."""
        snapshot = self._wait_for_findings(watch_for)
        if not (findings := self._wanted.among(snapshot)):
            return self._nothing_found(snapshot)
        status = 0
        seen: list[tuple[Step, ...]] = []
        for id in dict.fromkeys(self._to_act_on(found).id for found in findings):
            # One repair often fixes several findings.
            finding = self._session.snapshot().finding(id)
            if finding is None or not finding.active:
                continue
            proposal = self._propose(finding)
            if proposal.plan and proposal.plan.steps in seen:
                continue
            seen += [proposal.plan.steps] if proposal.plan else []
            status = max(status, carry_out(proposal, self._repairs, self._options))
            if status > 1 or (not self._options.dry_run and status and self._repairs.unfinished()):
                break
        return status

    def _wait_for_findings(self, watch_for: float | None) -> Snapshot:
        session, wanted = self._session, self._wanted
        watch(session, watch_for or 0)
        if watch_for is None and session.live and (wanted.name in _OVER_TIME or wanted.name not in all_checks()):
            deadline = session.source.clock.now() + _WATCH
            with StatusLine(f"Watching for up to {format_age(_WATCH)} for the finding {wanted.name} to appear"):
                while session.source.clock.now() < deadline and not wanted.among(session.snapshot()):
                    session.watch_for(0.5)
        return settled_snapshot(session)

    def _to_act_on(self, finding: Finding) -> Finding:
        root, remedy = self._repairs.root_of(finding), self._wanted.remedy
        if root.id == finding.id or (remedy in finding.remedies and remedy not in root.remedies):
            return finding
        cause = f"{finding.code} on {finding.object.key} is caused by {root.code} on {root.object.key}."
        click.echo(one_line(cause), err=True)
        return root

    def _propose(self, finding: Finding) -> Proposal:
        choice = self._choice
        while True:
            try:
                with run_progress():
                    return self._repairs.propose(finding, self._wanted.remedy, choice)
            except ChoiceNeeded as needed:
                options = "\n".join(one_line(f"--choose {answer}: {about}") for answer, about in needed.options.items())
                if choice or self._options.yes or not sys.stdin.isatty():
                    wrong = f"{choice!r} is not one of the answers. " if choice else ""
                    raise CannotProceed(f"{wrong}{needed.question}", options) from None
                click.echo(options, err=True)
                choice = click.prompt(one_line(needed.question), type=click.Choice(list(needed.options)), err=True)

    def _nothing_found(self, snapshot: Snapshot) -> int:
        name = self._wanted.name
        if error := why_incomplete(self._session, snapshot, watched=False):
            raise CannotProceed(error)
        if early := next(
            (pending for pending in snapshot.pending if self._wanted.names(pending.code, pending.key)), None
        ):
            wait = format_age(early.due - snapshot.time + 1)
            click.echo(
                one_line(f"{early.key} may have {early.code}, but OLM may still resolve it. Try again in {wait}.")
            )
            return 1
        if unread := next((limited.unread for limited in snapshot.limited if limited.code == name), None):
            click.echo(f"warning: {name} may have been missed, because {listing(unread)} could not be read.", err=True)
        click.echo(f"{'# ' if prints_script(self._options) else ''}Nothing to do: there is no active finding {name}.")
        return 0
