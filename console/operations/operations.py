"""The entry point for the console and the command line: propose a plan, and run it. Every call may block."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from msgspec import structs

from console.engine import lease, preflight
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
from console.model.operators import ClusterExtension
from console.operations.decision import NextPlan, SoFar
from console.operations.driver import decide, own_undo
from console.operations.follow_ups import next_fixes, refuse_futile_resume
from console.operations.git_changes import git_changes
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

    def propose_goal(
        self, goal: Goal, on_update: OnUpdate = lambda update: None, controls: Controls | None = None
    ) -> Proposal:
        """Propose the goal's first plan. Raises NothingToDo if the cluster already matches the goal."""
        return self.proposal(goal.NAME, goal.subject, partial(self._drive, goal, (), self._pacer(on_update, controls)))

    def following(self, journal: Journal, pacer: Pacer) -> Proposal:
        """The next plan of a run, for the cluster as it is now."""
        first = journal.plan

        def plan() -> PlanAndView:
            (plan, preview), view = self._drive(load_goal(first.goal or {}), tuple(journal.verified_plans), pacer)
            return NextPlan(plan if journal.verified_plans else structs.replace(plan, fixes=first.fixes), preview), view

        return self.proposal(first.remedy, first.subject, plan, journal)

    def propose_resume(
        self, journal: Journal, on_update: OnUpdate = lambda update: None, controls: Controls | None = None
    ) -> Proposal:
        """Propose how to continue a run.

        A plan that has started writing is finished, under its guards. Otherwise the driver plans again.
        """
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
            return self.following(journal, self._pacer(on_update, controls))
        except Refused as refusal:
            return self.refusal(f"resume {journal.plan.title}", refusal)
        except NothingToDo as reached:
            return self.propose_closing(journal, str(reached))

    def propose_closing(self, journal: Journal, reached: str) -> Proposal:
        """Propose to end an unfinished run that has nothing left to do."""
        summary = "The run has already reached its goal. Resuming only marks it as finished."
        closing = NextPlan(Plan(summary=summary, steps=(), success=reached))
        return self.proposal(
            journal.plan.remedy, journal.plan.subject, lambda: (closing, FreshView(self.session)), journal
        )

    def propose_undo(self, journal: Journal) -> Proposal:
        plan, last = journal.plan, journal.forward[-1]

        def undo() -> PlanAndView:
            cluster, view = self._same_cluster(journal), FreshView(self.session)
            if journal.attempt.ended and journal.attempt.ended.ending is Ending.UNDONE:
                made = Plan(summary="This run has already been undone.", steps=())
            elif (own := own_undo(plan)) and (begun := [it for it in journal.forward if it.written()]):
                made = own(RunProgress(begun[-1], journal), view)
            else:
                made = inverse_plan(journal, cluster, view)
                made = structs.replace(made, not_reverted=(*made.not_reverted, *versions_left(plan, view)))
            # An unfinished run is closed by its undo, even by one that can reverse nothing.
            if not made.steps and (made.not_reverted or made.irreversible) and not journal.unfinished:
                losses = " ".join((*made.not_reverted, *made.irreversible))
                cause = f"Run {journal.id} cannot be undone. {losses}"
                raise Refused(cause, "Next step:", *self.next_fixes(last.plan))
            return NextPlan(structs.replace(made, undoing=True, lease_namespace=plan.lease_namespace)), view

        return self.proposal(plan.remedy, plan.subject, undo, journal)

    def run(self, proposal: Proposal) -> Run:
        if self._cluster is None:
            raise CannotProceed(
                "Cannot change anything, because the input is a file and not a cluster.",
                "Use --dry-run to print commands that you can send to the cluster's administrator.",
            )
        if proposal.plan is None or proposal.refused:
            raise CannotProceed(f"{proposal.title} was refused, so it cannot run.")
        return Run(proposal, proposal.plan, self.session, self._cluster, self.archive, self._hold, self)

    def can_undo(self, journal: Journal) -> bool:
        """Return whether undo is worth offering: it would close an unfinished run, or revert something."""
        if journal.unfinished or journal.status in (Ending.UNDONE, Ending.NOT_UNDONE, Ending.REFUSED):
            return journal.unfinished
        with suppress(CannotProceed, Refused):
            if own_undo(journal.plan):
                return bool((plan := self.propose_undo(journal).plan) and plan.steps)
            return has_inverse(journal, self._same_cluster(journal), FreshView(self.session))
        return True

    def next_fixes(self, plan: Plan) -> tuple[Command, ...]:
        return next_fixes(plan, self.session.snapshot())

    def git_changes(self, journal: Journal) -> tuple[str, ...]:
        return tuple(git_changes(journal, self.session))

    def await_lease(self, subject: Key, journal: Journal | None, on_update: OnUpdate, controls: Controls) -> None:
        """Wait for as long as it takes the Lease of a killed run to expire. `journal` is the run that is to resume."""
        with self.session.reading() as view:
            extension = view.get(ClusterExtension, subject)
        namespace = extension.install_namespace if extension else subject.namespace
        if (cluster := self._cluster) and preflight.may_lease(cluster, namespace):
            pacer, holder = self._pacer(on_update, controls), holder_of(journal) if journal else ""

            def held() -> str:
                return lease.held_by_another(cluster.get(lease.lease_key(namespace)), holder, pacer.clock.now())

            pacer.wait("another run to end", held, lease.SECONDS + _SETTLE, optional=True)

    def journals(self) -> list[Journal]:
        """Return the journals of this cluster's runs, newest first."""
        if (cluster := self._cluster) is None:
            return []
        ours = cache(lambda namespace: mark(cluster, self.source, namespace))
        stored = ((journal, journal.opened.identity) for journal in self.archive.journals())
        return [journal for journal, identity in stored if identity.uid == ours(identity.namespace)]

    def unfinished(self) -> list[Journal]:
        """Return the journals of the runs that can be resumed."""
        journals = self.journals()
        return [journal for journal in journals if journal.unfinished and not _superseding_run(journal, journals)]

    def drive(self, goal: Goal, on_update: OnUpdate = lambda update: None) -> PlanAndView:
        return self._drive(goal, (), self._pacer(on_update))

    def _drive(self, goal: Goal, verified: tuple[Plan, ...], pacer: Pacer) -> PlanAndView:
        """Call the driver until it returns a plan, waiting whenever it says that OLM must act first."""
        so_far, deadlines = SoFar(verified), dict[str, float]()
        while isinstance(decision := decide(goal, view := FreshView(self.session), so_far), Wait):
            left = deadlines.setdefault(decision.why, pacer.clock.now() + decision.timeout) - pacer.clock.now()
            wait = structs.replace(decision, timeout=left, optional=True, hold=_SETTLE)
            if not (left > 0 and self._cluster and wait.wait(self._cluster, pacer)):
                so_far = so_far._replace(given_up=so_far.given_up | {decision.why})
        return decision._replace(plan=structs.replace(decision.plan, goal=store_goal(goal))), view

    def _pacer(self, on_update: OnUpdate, controls: Controls | None = None) -> Pacer:
        return Pacer(controls or Controls(), self.session.source.clock, on_update)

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
                raise Refused(stale, "Try again when the connection to the cluster is restored.")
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
            cause = f"You do not have permission to read an object that this change depends on: {error.message}"
            return self.refusal(title, Refused(cause, "Ask a cluster administrator for that permission."))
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
                Verdict.WARNING,
                "This plan was made from a file. Your permissions were not checked, and the cluster may have "
                "changed since the file was collected.",
            )
            return
        for other in [] if journal else self.unfinished():
            if other.plan.subject == plan.subject and other.attempt.written() and other.attempt.writes_left:
                commands = (olmconsole("runs", verb, other.id) for verb in ("resume", "undo"))
                raise Refused(
                    f"An earlier run on {other.plan.subject} is unfinished: run {other.id}.",
                    "Resume or undo that run first:",
                    *commands,
                )
        now, holder = self.session.source.clock.now(), holder_of(journal) if journal else ""
        steps, begun = progress.attempt.remaining(), bool(progress.done)
        yield from preflight.cluster_results(plan, steps, self._cluster, now, holder, begun=begun)

    def _require_resumable(self, journal: Journal) -> None:
        if not journal.unfinished and journal.status != Ending.NOT_VERIFIED:
            cause = f"Run {journal.id} has already ended ({journal.label}), so there is nothing to resume."
            raise Refused(cause, "Next step:", *self.next_fixes(journal.plan))
        if later := _superseding_run(journal, self.journals()):
            cause = (
                f"Run {journal.id} cannot be resumed, because a later run has changed the same operator: run "
                f"{later.id} ({later.plan.title})."
            )
            raise Refused(cause, "If you still want that change, run the original command again.")

    def _same_cluster(self, journal: Journal) -> Cluster:
        """Return the cluster. Refuses if the run belongs to another cluster, or another process is running it."""
        identity = journal.opened.identity
        if self._cluster is None or mark(self._cluster, self.source, identity.namespace) != identity.uid:
            by = (
                f"the UID of namespace {identity.namespace} is different"
                if identity.namespace
                else "the server address is different"
            )
            raise Refused(
                f"Run {journal.id} belongs to another cluster, {journal.cluster}: {by}.",
                "Runs on the demo cluster cannot be continued after the demo exits."
                if self.source.type == "demo"
                else "Select that cluster with --context.",
            )
        if journal.running:
            raise Refused(
                f"Run {journal.id} is still running in another process.", "Wait for that process to finish, or stop it."
            )
        return self._cluster


def _superseding_run(journal: Journal, journals: list[Journal]) -> Journal | None:
    """Return the later run that replaces this one, if any.

    Only a run that stopped between two plans can be replaced, as it left nothing half done.
    """
    later = takewhile(lambda other: other.id != journal.id, journals) if journal.attempt.verified else ()
    same = (other for other in later if journal.plan.subject in (other.plan.subject, *other.plan.operators))
    return next((other for other in same if other.status not in (Ending.REFUSED, Ending.UNDONE)), None)
