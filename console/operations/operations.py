"""The way in for the console and the command line alike: propose a plan, and run it. Every call may block."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from msgspec import structs

from console.engine import preflight
from console.engine.archive import Archive, runs_folder
from console.engine.identity import mark
from console.engine.journal import Attempt, Journal
from console.engine.operators import installed_csvs, touched_operators, versions_left
from console.engine.pacing import Controls, Pacer
from console.engine.plan import NOWHERE, Plan
from console.engine.progress import RunProgress
from console.engine.proposal import Proposal, Result, Verdict
from console.engine.refusal import NoInstallPlan, NothingToDo, Refused
from console.engine.run import Run, holder_of
from console.engine.steps import Wait
from console.engine.undo import has_inverse, inverse_plan
from console.engine.updates import Ending, OnUpdate
from console.engine.verification import HOLD, checks_behind
from console.model.cluster import Cluster
from console.model.commands import Command, olmconsole
from console.model.errors import ApiError, CannotProceed, Unreadable
from console.model.events import SourceInfo
from console.model.kinds import Key
from console.operations.decision import NextPlan, SoFar
from console.operations.driver import OWN_UNDO, decide
from console.operations.follow_ups import next_fixes, refuse_futile_resume
from console.operations.goals import Goal, load_goal, store_goal
from console.session.fresh import FreshView
from console.session.session import Session

_SETTLE = 0.5  # Also keeps the driver from being asked in a tight loop.
PlanAndView = tuple[NextPlan, FreshView]  # With the reads that it was made from, for pre-flight to share.


class Operations:
    def __init__(self, session: Session, folder: Path | None = None, hold: float = HOLD) -> None:
        self.session = session
        self._cluster = session.source.cluster
        self._folder = folder
        self._hold = hold

    @property
    def source(self) -> SourceInfo:
        return self.session.snapshot().source

    @property
    def archive(self) -> Archive:
        """Asked each time: until its source has opened, a session does not know that it is a demo."""
        return Archive(self._folder or runs_folder(demo=self.source.type == "demo"))

    def propose_goal(self, goal: Goal, on_update: OnUpdate = lambda update: None) -> Proposal:
        """Its first plan. Raises NothingToDo if the cluster is as the goal asks."""
        return self.proposal(goal.NAME, goal.subject, partial(self.drive, goal, on_update))

    def following(self, journal: Journal, pacer: Pacer) -> Proposal:
        """The next plan of a run, for the cluster as it is now."""
        first = journal.plan

        def plan() -> PlanAndView:
            (plan, preview), view = self._drive(load_goal(first.goal or {}), tuple(journal.verified_plans), pacer)
            return NextPlan(plan if journal.verified_plans else structs.replace(plan, fixes=first.fixes), preview), view

        return self.proposal(first.remedy, first.subject, plan, journal)

    def propose_resume(self, journal: Journal, on_update: OnUpdate = lambda update: None) -> Proposal:
        """A plan that has begun to write is finished, under its guards. In any other case the driver plans afresh."""
        attempt, (remedy, subject) = journal.attempt, (journal.plan.remedy, journal.plan.subject)

        def rest() -> PlanAndView:
            cluster = self._same_cluster(journal)
            self._require_resumable(journal)
            refuse_futile_resume(journal, cluster, self.session.snapshot())
            return NextPlan(attempt.plan), FreshView(self.session)

        if not (attempt.plan.goal and journal.unfinished and (attempt.verified or not attempt.written())):
            return self.proposal(remedy, subject, rest, journal, resuming=True)
        try:
            self._same_cluster(journal)
            self._require_resumable(journal)
            return self.following(journal, self._pacer(on_update))
        except Refused as refusal:
            return self.refusal(f"resume {journal.plan.title}", refusal)
        except NothingToDo as reached:
            closing = Plan(summary="The run's goal is reached, so it is only closed.", steps=(), success=str(reached))
            return self.proposal(remedy, subject, lambda: (NextPlan(closing), FreshView(self.session)), journal)

    def propose_undo(self, journal: Journal) -> Proposal:
        plan, last = journal.plan, journal.forward[-1]

        def undo() -> PlanAndView:
            cluster, view = self._same_cluster(journal), FreshView(self.session)
            if journal.attempt.ended and journal.attempt.ended.ending is Ending.UNDONE:
                made = Plan(summary="It is undone already.", steps=())
            elif (own := OWN_UNDO.get(plan.remedy)) and (begun := [it for it in journal.forward if it.written()]):
                made = own(RunProgress(begun[-1], journal), view)
            else:
                made = inverse_plan(journal, cluster, view)
                made = structs.replace(made, stays=(*made.stays, *versions_left(plan, view)))
            # An unfinished run is closed by its undo, even by one that can reverse nothing.
            if not made.steps and (made.stays or made.irreversible) and not journal.unfinished:
                losses = " ".join((*made.stays, *made.irreversible))
                cause = f"Run {journal.id} cannot be undone. Irreversible: {losses}"
                raise Refused(cause, "Go on from here:", *self.next_fixes(last.plan))
            return NextPlan(structs.replace(made, undoing=True)), view

        return self.proposal(plan.remedy, plan.subject, undo, journal)

    def run(self, proposal: Proposal) -> Run:
        if self._cluster is None:
            raise CannotProceed("A file cannot be repaired.", "--dry-run prints the commands for the cluster's owner.")
        if proposal.plan is None or proposal.refused:
            raise CannotProceed(f"{proposal.title} was refused, so it cannot run.")
        return Run(proposal, proposal.plan, self.session, self._cluster, self.archive, self._hold, self)

    def can_undo(self, journal: Journal) -> bool:
        """Whether to offer it: it would close an unfinished run, or reverse something."""
        if journal.unfinished or journal.status in (Ending.UNDONE, Ending.NOT_UNDONE, Ending.REFUSED):
            return journal.unfinished
        with suppress(CannotProceed, Refused):
            if journal.plan.remedy in OWN_UNDO:
                return bool((plan := self.propose_undo(journal).plan) and plan.steps)
            return has_inverse(journal, self._same_cluster(journal), FreshView(self.session))
        return True

    def next_fixes(self, plan: Plan) -> tuple[Command, ...]:
        return next_fixes(plan, self.session.snapshot())

    def journals(self) -> list[Journal]:
        """This cluster's, newest first."""
        if (cluster := self._cluster) is None:
            return []
        ours = cache(lambda namespace: mark(cluster, self.source, namespace))
        stored = ((journal, journal.opened.identity) for journal in self.archive.journals())
        return [journal for journal, identity in stored if identity.uid == ours(identity.namespace)]

    def unfinished(self) -> list[Journal]:
        """Those that can be resumed."""
        journals = self.journals()
        return [journal for journal in journals if journal.unfinished and not _overtaken_by(journal, journals)]

    def drive(self, goal: Goal, on_update: OnUpdate = lambda update: None) -> PlanAndView:
        return self._drive(goal, (), self._pacer(on_update))

    def _drive(self, goal: Goal, verified: tuple[Plan, ...], pacer: Pacer) -> PlanAndView:
        """Ask the driver, and wait for as long as it says that OLM has the next move."""
        so_far, deadlines = SoFar(verified), dict[str, float]()
        while isinstance(decision := decide(goal, view := FreshView(self.session), so_far), Wait):
            left = deadlines.setdefault(decision.why, pacer.clock.now() + decision.timeout) - pacer.clock.now()
            wait = structs.replace(decision, timeout=left, optional=True, hold=_SETTLE)
            if not (left > 0 and self._cluster and wait.wait(self._cluster, pacer)):
                so_far = so_far._replace(given_up=so_far.given_up | {decision.why})
        return decision._replace(plan=structs.replace(decision.plan, goal=store_goal(goal))), view

    def _pacer(self, on_update: OnUpdate) -> Pacer:
        return Pacer(Controls(), self.session.source.clock, on_update)

    def proposal(
        self,
        remedy: str,
        subject: Key,
        make: Callable[[], PlanAndView],
        journal: Journal | None = None,
        *,
        resuming: bool = False,
    ) -> Proposal:
        """Make a plan, and put it through pre-flight."""
        title, preview = f"{remedy} {subject}", None
        try:
            if stale := preflight.staleness(self.session.snapshot()):
                raise Refused(stale, "Try again once the connection is back.")
            (plan, preview), view = make()
            plan = structs.replace(plan, remedy=remedy, subject=subject if plan.subject == NOWHERE else plan.subject)
            plan = plan if resuming or plan.undoing else self._with_what_to_verify(plan)
            progress = RunProgress(journal.attempt if journal and resuming else Attempt(plan), journal)
            results = (*preflight.own_results(plan, resuming=resuming), *self._preflight(progress, journal, view))
        except Refused as refusal:
            refusal.preview = refusal.preview or preview
            return self.refusal(title, refusal)
        except Unreadable as error:
            return structs.replace(self.refusal(title, Refused(error.message, error.hint)), preview=preview)
        except ApiError as error:
            if error.status != 403:
                raise
            cause = f"You may not read what the plan depends on: {error.message}"
            return self.refusal(title, Refused(cause, "Ask for that permission."))
        return Proposal(
            title=f"resume {plan.title}" if resuming else plan.title,
            source=self.source,
            plan=plan,
            results=results,
            writable=self._cluster is not None and not self._cluster.readonly,
            journal=journal,
            resuming=resuming,
            preview=preview,
        )

    def refusal(self, title: str, refusal: Refused) -> Proposal:
        return Proposal(
            title=title,
            source=self.source,
            plan=None,
            results=(Result(Verdict.FAILED, refusal.cause, refusal.advice(self.source)),),
            preview=refusal.preview,
            no_install_plan=isinstance(refusal, NoInstallPlan),
        )

    def _with_what_to_verify(self, plan: Plan) -> Plan:
        checks = checks_behind(plan, self.session.snapshot())
        with self.session.reading() as view:
            operators = touched_operators(plan, view)
            return structs.replace(plan, checks=checks, operators=operators, installed=installed_csvs(view, operators))

    def _preflight(self, progress: RunProgress, journal: Journal | None, view: FreshView) -> Iterator[Result]:
        plan = progress.plan
        yield from preflight.guard_results(progress, view, self.source)
        if self._cluster is None:
            yield Result(
                Verdict.WARNING, "This was planned from a file. Permissions were not checked, and it may be old."
            )
            return
        for other in [] if journal else self.unfinished():
            if other.plan.subject == plan.subject and other.attempt.written() and other.attempt.writes_left:
                commands = (olmconsole("runs", verb, other.id) for verb in ("resume", "undo"))
                raise Refused(f"Run {other.id} on {plan.subject} is unfinished.", "First finish it with:", *commands)
        now, holder = self.session.source.clock.now(), holder_of(journal) if journal else ""
        steps, begun = progress.attempt.remaining(), bool(progress.done)
        yield from preflight.cluster_results(plan, steps, self._cluster, now, holder, begun=begun)

    def _require_resumable(self, journal: Journal) -> None:
        if not journal.unfinished and journal.status != Ending.NOT_VERIFIED:
            cause = f"Run {journal.id} has ended as {journal.label}, so there is nothing to resume."
            raise Refused(cause, "Go on from here:", *self.next_fixes(journal.plan))
        if later := _overtaken_by(journal, self.journals()):
            cause = f"Run {later.id} ({later.plan.title}) has changed that operator since run {journal.id} stopped."
            raise Refused(cause, "If you still want what this run was for, give its command again.")

    def _same_cluster(self, journal: Journal) -> Cluster:
        """Refuses unless this process may go on with that run here."""
        identity = journal.opened.identity
        if self._cluster is None or mark(self._cluster, self.source, identity.namespace) != identity.uid:
            by = f"the UID of its namespace {identity.namespace}" if identity.namespace else "its address"
            raise Refused(
                f"Run {journal.id} was made on another cluster, {journal.cluster}, going by {by}.",
                "A demo's runs end with it." if self.source.type == "demo" else "Choose that one with --context.",
            )
        if journal.running:
            raise Refused(f"Run {journal.id} is under way in another process.", "Wait for it to end, or stop it there.")
        return self._cluster


def _overtaken_by(journal: Journal, journals: list[Journal]) -> Journal | None:
    """A run that stopped between two plans has left nothing half done, so a later one on its object replaces it."""
    later = takewhile(lambda other: other.id != journal.id, journals) if journal.attempt.verified else ()
    same = (other for other in later if journal.plan.subject in (other.plan.subject, *other.plan.operators))
    return next((other for other in same if other.status not in (Ending.REFUSED, Ending.UNDONE)), None)
