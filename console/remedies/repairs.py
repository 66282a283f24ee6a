"""From a finding to the proposal of its least disruptive remedy."""

from contextlib import suppress

from msgspec import structs

from console.engine.plan import Plan
from console.engine.proposal import Proposal, Result, Verdict
from console.engine.refusal import Refused
from console.graph.snapshot import Snapshot
from console.model.commands import olmconsole
from console.model.findings import Finding
from console.operations.decision import NextPlan
from console.operations.goals import ApproveGoal
from console.operations.operations import Operations, PlanAndView
from console.remedies.registry import all_remedies
from console.remedies.remedy import Case, ChoiceNeeded
from console.session.fresh import FreshView


class Repairs(Operations):
    def root_of(self, finding: Finding) -> Finding:
        return self.session.snapshot().finding(finding.caused_by) or finding

    def propose(self, finding: Finding, remedy: str = "", choice: str = "") -> Proposal:
        """Propose the named remedy or, with none named, the least disruptive one that is not refused."""
        known = all_remedies()
        offered = [name for name in finding.remedies if name in known]
        if not offered or remedy not in ("", *offered):
            cause = f"The remedy {remedy} does not fix" if offered else "There is no safe automatic fix for"
            instead = f"Remedies for this finding: {', '.join(offered)}." if offered else finding.advice
            text = f"{cause} {finding.code} on {finding.object.key}. {finding.message}"
            return self.refusal(
                f"{remedy or 'fix'} {finding.object.key}",
                Refused(text, instead, *(() if offered else finding.commands)),
            )
        refused: dict[str, Proposal] = {}
        for name in [remedy] if remedy else offered:
            if refused and known[name].last_resort:
                gentlest = next(iter(refused.values()))
                return structs.replace(gentlest, results=(*gentlest.results, self._heavier_remedy(name, finding)))
            proposal = self._propose_remedy(name, finding, choice)
            if proposal.plan:
                causes = (
                    f"The remedy {gentler} cannot be used: {refusal.results[0].text}"
                    for gentler, refusal in refused.items()
                )
                passed_over = (Result(Verdict.WARNING, cause) for cause in causes)
                return structs.replace(proposal, results=(*passed_over, *proposal.results))
            refused[name] = proposal
        return next(iter(refused.values()))

    def _heavier_remedy(self, name: str, finding: Finding) -> Result:
        """Describe a last resort.

        It is never used unless the user asks, and is suggested only if it would pass pre-flight.
        """
        with suppress(ChoiceNeeded):
            for result in self._propose_remedy(name, finding, "").results:
                if result.verdict is Verdict.FAILED:
                    return Result(
                        Verdict.WARNING, f"The remedy {name} cannot be used either: {result.text}", result.instead
                    )
        command = olmconsole("fix", finding.id, "--remedy", name).render(self.source)
        return Result(
            Verdict.WARNING,
            f"The remedy {name} is more disruptive, so it is not used automatically. To use it, run: {command}",
        )

    def _propose_remedy(self, name: str, finding: Finding, choice: str) -> Proposal:
        def make() -> PlanAndView:
            snapshot, view = self.session.snapshot(), FreshView(self.session)
            try:
                wanted = all_remedies()[name].plan(Case(finding, snapshot, view, choice))
                (plan, preview), view = (NextPlan(wanted), view) if isinstance(wanted, Plan) else self.drive(wanted)
            except Refused as refusal:
                raise _with_next_step(refusal, finding, snapshot) from None
            if isinstance(wanted, ApproveGoal):
                # The next version's plan may wait under the same finding at once, so the health gate alone decides.
                return NextPlan(structs.replace(plan, subject=wanted.subject), preview), view
            return NextPlan(structs.replace(plan, fixes=tuple(dict.fromkeys((finding.id, *plan.fixes)))), preview), view

        return self.proposal(name, finding.object.key, make)


def _with_next_step(refusal: Refused, finding: Finding, snapshot: Snapshot) -> Refused:
    """Give the refusal a next step, which must not be the `fix` command that was just refused."""
    leading_here = (finding, *snapshot.consequences(finding))
    same = {olmconsole("fix", name) for other in leading_here for name in (other.id, other.code)}
    commands = tuple(command for command in refusal.commands if command not in same)
    if not commands and (refusal.commands or not refusal.instead):
        refusal.instead = finding.advice or "For details, run:"
        commands = finding.commands or (olmconsole("explain", finding.code),)
    refusal.commands = commands
    return refusal
