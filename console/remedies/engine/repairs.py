"""The engine's entry point, for the console and the command line alike. Every call may block."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

from msgspec import structs

from console.model.cluster import Cluster
from console.model.commands import olmconsole
from console.model.errors import ApiError, CannotProceed, Unreadable
from console.model.events import SourceInfo
from console.model.findings import Finding
from console.model.kinds import Key
from console.remedies.dance.dance import DANCE, plan_dance
from console.remedies.dance.rollback import REINSTALL, ROLLBACK, plan_reinstall, plan_rollback
from console.remedies.dance.undo import undo_reinstall
from console.remedies.engine import preflight
from console.remedies.engine.archive import Archive, runs_folder
from console.remedies.engine.follow_ups import next_fixes, refuse_futile_resume, with_a_way_on
from console.remedies.engine.identity import mark
from console.remedies.engine.journal import Journal
from console.remedies.engine.operators import installed_csvs, touched_operators, versions_left
from console.remedies.engine.proposal import Proposal, Result, Verdict
from console.remedies.engine.run import Run, holder_of
from console.remedies.engine.undo import has_inverse, inverse_plan
from console.remedies.engine.updates import Ending
from console.remedies.engine.verification import HOLD, checks_behind
from console.remedies.plan import NOWHERE, Plan, RunState
from console.remedies.registry import all_remedies
from console.remedies.remedy import Case, ChoiceNeeded, Refused
from console.remedies.steps import singles
from console.remedies.uninstall.undo import undo_uninstall
from console.remedies.uninstall.uninstall import UNINSTALL, plan_uninstall
from console.session.fresh import FreshView
from console.session.session import Session

_UNDO_OF_COMMAND = {REINSTALL: undo_reinstall, UNINSTALL: undo_uninstall}  # No finding offers these.


class Repairs:
    def __init__(self, session: Session, folder: Path | None = None, hold: float = HOLD) -> None:
        self._session = session
        self._cluster = session.source.cluster
        self._folder = folder
        self._hold = hold

    @property
    def source(self) -> SourceInfo:
        return self._session.snapshot().source

    @property
    def archive(self) -> Archive:
        """Asked each time: until its source has opened, a session does not know that it is a demo."""
        return Archive(self._folder or runs_folder(demo=self.source.type == "demo"))

    def root_of(self, finding: Finding) -> Finding:
        return self._session.snapshot().finding(finding.caused_by) or finding

    def propose(self, finding: Finding, remedy: str = "", choice: str = "") -> Proposal:
        """With no remedy named, the gentlest that does not refuse."""
        known = all_remedies()
        offered = [name for name in finding.remedies if name in known]
        if not offered or remedy not in ("", *offered):
            cause = f"{remedy} does not fix" if offered else "No safe repair is known for"
            instead = f"Its remedies: {', '.join(offered)}." if offered else finding.advice
            text = f"{cause} {finding.code} on {finding.object.key}. {finding.message}"
            return self._refusal(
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
                causes = (f"Not {gentler}: {refusal.results[0].text}" for gentler, refusal in refused.items())
                passed_over = (Result(Verdict.WARNING, cause) for cause in causes)
                return structs.replace(proposal, results=(*passed_over, *proposal.results))
            refused[name] = proposal
        return next(iter(refused.values()))

    def _heavier_remedy(self, name: str, finding: Finding) -> Result:
        """It is never taken unasked, and suggested only if it would pass pre-flight."""
        with suppress(ChoiceNeeded):
            for result in self._propose_remedy(name, finding, "").results:
                if result.verdict is Verdict.FAILED:
                    return Result(Verdict.WARNING, f"Nor {name}: {result.text}", result.instead)
        command = olmconsole("fix", finding.id, "--remedy", name).render(self.source)
        return Result(Verdict.WARNING, f"A heavier remedy is not taken unasked: {command}")

    def propose_dance(self, key: Key) -> Proposal:
        return self.propose_plan(DANCE, key, lambda view: plan_dance(key, self._session.snapshot(), view))

    def propose_rollback(self, key: Key, to: str = "") -> Proposal:
        return self.propose_plan(ROLLBACK, key, lambda view: plan_rollback(key, self._session.snapshot(), view, to))

    def propose_reinstall(self, key: Key, to: str, channel: str = "") -> Proposal:
        """At a later version, to which the catalog has no edge."""
        snapshot = self._session.snapshot
        return self.propose_plan(REINSTALL, key, lambda view: plan_reinstall(key, snapshot(), view, to, channel))

    def propose_uninstall(self, key: Key) -> Proposal:
        return self.propose_plan(UNINSTALL, key, lambda view: plan_uninstall(key, self._session.snapshot(), view))

    def propose_resume(self, journal: Journal) -> Proposal:
        def as_planned(view: FreshView) -> Plan:
            if not journal.unfinished and journal.status != Ending.NOT_VERIFIED:
                cause = f"Run {journal.id} has ended as {journal.label}, so there is nothing to resume."
                raise Refused(cause, "Go on from here:", *next_fixes(journal.plan, self._session.snapshot()))
            refuse_futile_resume(journal, self._same_cluster(journal), self._session.snapshot())
            plan, under_way = journal.attempt.plan, journal.attempt.finished and len(journal.attempt.remaining()) > 1
            # Its bridge went with its marker, so a CSV must not be deleted now.
            if plan.marker and under_way and view.absent(plan.marker):
                cause = f"{plan.marker} is gone, so run {journal.id} was ended from elsewhere."
                raise Refused(cause, "Close it with:", olmconsole("runs", "undo", journal.id))
            return plan

        return self.propose_plan(journal.plan.remedy, journal.plan.subject, as_planned, journal, resuming=True)

    def propose_undo(self, journal: Journal) -> Proposal:
        plan, forward = journal.plan, journal.attempts[0]
        own = _own_undo(plan)

        def undo(view: FreshView) -> Plan:
            if journal.attempt.ended and journal.attempt.ended.ending is Ending.UNDONE:
                made = Plan(summary="It is undone already.", steps=())
            elif own and forward.started:
                made = own(RunState(plan, [step for _, step in forward.written()], not forward.remaining()), view)
            else:
                made = inverse_plan(journal, self._same_cluster(journal), view)
                made = structs.replace(made, stays=(*made.stays, *versions_left(plan, view)))
            # An unfinished run is closed by its undo, even by one that can reverse nothing.
            if not made.steps and (made.stays or made.irreversible) and not journal.unfinished:
                losses = " ".join((*made.stays, *made.irreversible))
                cause = f"Run {journal.id} cannot be undone. Irreversible: {losses}"
                raise Refused(cause, "Go on from here:", *next_fixes(plan, self._session.snapshot()))
            return structs.replace(made, undoing=True)

        return self.propose_plan(plan.remedy, plan.subject, undo, journal)

    def run(self, proposal: Proposal) -> Run:
        if self._cluster is None:
            raise CannotProceed("A file cannot be repaired.", "--dry-run prints the commands for the cluster's owner.")
        if proposal.plan is None or proposal.refused:
            raise CannotProceed(f"{proposal.title} was refused, so it cannot run.")
        return Run(proposal, proposal.plan, self._session, self._cluster, self.archive, self._hold, self._can_undo)

    def _can_undo(self, journal: Journal) -> bool:
        """Whether to offer it: it would close an unfinished run, or reverse something."""
        if journal.unfinished or journal.status in (Ending.UNDONE, Ending.NOT_UNDONE, Ending.REFUSED):
            return journal.unfinished
        with suppress(CannotProceed, Refused):
            if _own_undo(journal.plan):
                return bool((plan := self.propose_undo(journal).plan) and plan.steps)
            return has_inverse(journal, self._same_cluster(journal), FreshView(self._session))
        return True

    def journals(self) -> list[Journal]:
        """This cluster's, newest first."""
        if (cluster := self._cluster) is None:
            return []
        ours = cache(lambda namespace: mark(cluster, self.source, namespace))
        stored = ((journal, journal.opened.identity) for journal in self.archive.journals())
        return [journal for journal, identity in stored if identity.uid == ours(identity.namespace)]

    def unfinished(self) -> list[Journal]:
        return [journal for journal in self.journals() if journal.unfinished]

    def _propose_remedy(self, name: str, finding: Finding, choice: str) -> Proposal:
        def make(view: FreshView) -> Plan:
            snapshot = self._session.snapshot()
            try:
                plan = all_remedies()[name].plan(Case(finding, snapshot, view, choice))
            except Refused as refusal:
                raise with_a_way_on(refusal, finding, snapshot) from None
            return structs.replace(plan, fixes=tuple(dict.fromkeys((finding.id, *plan.fixes))))

        return self.propose_plan(name, finding.object.key, make)

    def propose_plan(
        self,
        remedy: str,
        subject: Key,
        make: Callable[[FreshView], Plan],
        journal: Journal | None = None,
        *,
        resuming: bool = False,
    ) -> Proposal:
        try:
            if stale := preflight.staleness(self._session.snapshot()):
                raise Refused(stale, "Try again once the connection is back.")
            if journal:
                self._same_cluster(journal)
            plan = make(FreshView(self._session))
            plan = structs.replace(plan, remedy=remedy, subject=subject if plan.subject == NOWHERE else plan.subject)
            plan = plan if journal else self._with_what_to_verify(plan)
            results = (*preflight.own_results(plan, resuming=resuming), *self._cluster_results(plan, journal, resuming))
        except Refused as refusal:
            return self._refusal(f"{remedy} {subject}", refusal)
        except Unreadable as error:
            return self._refusal(f"{remedy} {subject}", Refused(error.message, error.hint))
        except ApiError as error:
            if error.status != 403:
                raise
            refusal_text = f"You may not read what the plan depends on: {error.message}"
            return self._refusal(f"{remedy} {subject}", Refused(refusal_text, "Ask for that permission."))
        return Proposal(
            title=f"resume {plan.title}" if resuming else plan.title,
            source=self.source,
            plan=plan,
            results=results,
            writable=self._cluster is not None and not self._cluster.readonly,
            journal=journal,
            resuming=resuming,
        )

    def _with_what_to_verify(self, plan: Plan) -> Plan:
        checks = checks_behind(plan, self._session.snapshot())
        with self._session.reading() as view:
            operators = touched_operators(plan, view)
            return structs.replace(plan, checks=checks, operators=operators, installed=installed_csvs(view, operators))

    def _cluster_results(self, plan: Plan, journal: Journal | None, resuming: bool) -> list[Result]:
        if self._cluster is None:
            caveat = "This was planned from a file. Permissions were not checked, and it may be old."
            return [Result(Verdict.WARNING, caveat)]
        for other in [] if journal else self.unfinished():
            if other.plan.subject == plan.subject and other.attempt.written() and other.attempt.writes_left:
                commands = (olmconsole("runs", verb, other.id) for verb in ("resume", "undo"))
                raise Refused(f"Run {other.id} on {plan.subject} is unfinished.", "First finish it with:", *commands)
        attempt = journal.attempt if journal and resuming else None
        steps = attempt.remaining() if attempt else [step for _, step in singles(plan.steps)]
        now, holder = self._session.source.clock.now(), holder_of(journal) if journal else ""
        begun = bool(attempt and attempt.started)
        return list(preflight.cluster_results(plan, steps, self._cluster, now, holder, begun=begun))

    def _same_cluster(self, journal: Journal) -> Cluster:
        identity = journal.opened.identity
        if self._cluster is None or mark(self._cluster, self.source, identity.namespace) != identity.uid:
            by = f"the UID of its namespace {identity.namespace}" if identity.namespace else "its address"
            raise Refused(
                f"Run {journal.id} was made on another cluster, {journal.cluster}, going by {by}.",
                "A demo's runs end with it." if self.source.type == "demo" else "Choose that one with --context.",
            )
        return self._cluster

    def _refusal(self, title: str, refusal: Refused) -> Proposal:
        commands = (command.render(self.source) for command in refusal.commands)
        result = Result(Verdict.FAILED, refusal.cause, " ".join((refusal.instead, "; or: ".join(commands))).strip())
        return Proposal(title=title, source=self.source, plan=None, results=(result,))


def _own_undo(plan: Plan) -> Callable[[RunState, FreshView], Plan] | None:
    return remedy.undo if (remedy := all_remedies().get(plan.remedy)) else _UNDO_OF_COMMAND.get(plan.remedy)
