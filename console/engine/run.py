"""Carries out a confirmed proposal: backup, Lease, the steps, verification."""

import hashlib
import socket
from contextlib import ExitStack, suppress
from typing import Protocol

from console.engine import preflight
from console.engine.archive import Archive, JournalWriter
from console.engine.backup import backup_text
from console.engine.executor import Executor
from console.engine.heartbeat import MarkerHeartbeat
from console.engine.identity import identify
from console.engine.journal import VERSION, Ended, Journal, Planned, RunOpened, Verified
from console.engine.lease import Lease
from console.engine.outcome import Outcome, trees_around
from console.engine.pacing import Controls, Pacer
from console.engine.plan import Plan
from console.engine.progress import RunProgress
from console.engine.proposal import Proposal
from console.engine.refusal import NothingToDo, Refused
from console.engine.steps import Create
from console.engine.steps.context import Changed
from console.engine.updates import Ending, OnUpdate, Stop, TimedOut, Unmet
from console.engine.verification import Verification
from console.model import kinds
from console.model.cluster import Cluster
from console.model.commands import Command
from console.model.errors import ApiError, CannotProceed
from console.model.events import SourceInfo
from console.model.kinds import Key
from console.session.session import Session


def holder_of(journal: Journal) -> str:
    """The same after a kill, so that a resumed run takes its own Lease back at once."""
    place = hashlib.sha256(f"{socket.gethostname()} {journal.folder.resolve()!a}".encode()).hexdigest()[:6]
    return f"{journal.opened.user or 'someone'} (run {journal.id}, {place})"


class Supervisor(Protocol):
    """What a run asks of whoever planned it."""

    def following(self, journal: Journal, pacer: Pacer) -> Proposal:
        """The next plan towards the run's goal. Raises NothingToDo once the goal is reached."""

    def can_undo(self, journal: Journal) -> bool: ...

    def next_fixes(self, plan: Plan) -> tuple[Command, ...]: ...

    def git_changes(self, journal: Journal) -> tuple[str, ...]: ...


class Run(Controls):
    def __init__(
        self,
        proposal: Proposal,
        plan: Plan,
        session: Session,
        cluster: Cluster,
        archive: Archive,
        hold: float,
        supervisor: Supervisor,
    ) -> None:
        super().__init__()
        self._proposal = proposal
        self._plan = plan
        self._session = session
        self._cluster = cluster
        self._archive = archive
        self._hold = hold
        self._supervisor = supervisor
        self._clock = session.source.clock
        self._writer: JournalWriter | None = None
        self._following: Proposal | None = None

    def execute(self, on_update: OnUpdate = lambda update: None) -> Outcome:
        before = trees_around(self._session.snapshot(), self._plan.subject)
        error: BaseException | None = None
        with ExitStack() as holding:
            try:
                ending, message = self._carry_out(Pacer(self, self._clock, on_update), holding)
            except (Stop, Refused, CannotProceed, OSError, KeyboardInterrupt) as stop:
                error, message = stop, _reason(stop, self._proposal.source)
                ending = self._ending_after(stop)
            if self._writer:
                with suppress(OSError):  # Without its ending, a journal simply reads as unfinished.
                    self._writer.record(
                        Ended(self._clock.now(), Ending.STOPPED if self._following else ending, message)
                    )
        journal = self._writer.journal if self._writer else None
        changed = (attempt.plan for attempt in journal.forward if attempt.written()) if journal else ()
        notices = () if ending is Ending.UNDONE else tuple(plan.notice for plan in changed if plan.notice)
        return Outcome(
            ending=ending,
            message=message,
            source=self._proposal.source,
            error=error,
            journal=journal,
            before=before,
            after=trees_around(self._session.snapshot(), self._plan.subject),
            undoable=bool(journal and not self._following and self._supervisor.can_undo(journal)),
            fixes=() if ending.ok else self._supervisor.next_fixes(self._plan),
            rollbacks=tuple(filter(self._session.stored, self._plan.upgraded)) if ending is Ending.FAILED else (),
            notices=(*notices, *(self._supervisor.git_changes(journal) if journal else ())),
            following=self._following,
        )

    def _ending_after(self, stop: BaseException) -> Ending:
        attempt = self._writer.journal.attempt if self._writer else None
        if attempt is None or not (attempt.written() or attempt.verified or self._proposal.journal):
            return Ending.REFUSED
        if not isinstance(stop, Unmet) or attempt.writes_left:
            return Ending.STOPPED
        # With no write left, a resumed run could only wait again, and meanwhile it would block the next repair.
        # A timeout alone does not show that an upgrade has failed: OLM may be slow.
        return Ending.NOT_VERIFIED if isinstance(stop, TimedOut) and not self._plan.fixes else Ending.FAILED

    def _carry_out(self, pacer: Pacer, holding: ExitStack) -> tuple[Ending, str]:
        pacer.say("running", "Saving the backup and taking the Lease")
        writer = self._open_journal(holding)
        self._hold_lease(writer.journal, pacer, holding)
        pacer.say("done", f"Saved the backup to {writer.journal.backup}")
        ending, message = self._apply_and_verify(writer, pacer)
        while ending is Ending.VERIFIED and self._plan.goal:
            writer.record(Verified(self._clock.now()))
            pacer.shown_step = len(self._plan.steps) + 1
            try:
                following = self._supervisor.following(writer.journal, pacer)
            except NothingToDo as reached:
                return ending, f"{message} {reached}".strip()
            if following.plan is None or following.refused:
                return Ending.STOPPED, f"{message} The run cannot continue: {following.refusal}"
            if following.plan.stage != "resync":
                self._following = following
                break
            self._begin_plan(writer, following.plan)
            ending, reason = self._apply_and_verify(writer, pacer)
            message = message if ending is Ending.VERIFIED else reason
        return ending, message

    def _hold_lease(self, journal: Journal, pacer: Pacer, holding: ExitStack) -> None:
        """Hold the Lease, and keep the heartbeat going."""
        namespace = self._plan.namespace
        heartbeat = MarkerHeartbeat(self._cluster, self._clock, RunProgress(journal.attempt, journal).marker)
        if preflight.may_lease(self._cluster, namespace) and not self._creates(Key(kinds.NAMESPACE, "", namespace)):
            lease = Lease(self._cluster, self._clock, namespace, holder_of(journal))
            holding.callback(lease.release)
            lease.take()
            pacer.keep_alive.append(lease.keep)
        pacer.keep_alive.append(heartbeat.keep)
        holding.callback(heartbeat.stop)

    def _creates(self, key: Key) -> bool:
        return any(isinstance(step, Create) and step.target.key == key for step in self._plan.steps)

    def _apply_and_verify(self, writer: JournalWriter, pacer: Pacer) -> tuple[Ending, str]:
        attempt, run = writer.journal.attempt, writer.journal.id
        plan = attempt.plan
        Executor(self._session, self._cluster, writer, pacer).apply_remaining()
        pacer.step, pacer.done, pacer.total = len(plan.steps) + 1, 0, 0
        if plan.stage in ("resync", "pin"):  # What the driver says next shows whether it has worked.
            return Ending.VERIFIED, plan.success
        pacer.say("running", "Verifying")
        ending, reason = Verification(plan, self._session, pacer).result(self._hold)
        if damage := " ".join(done.damage for done in attempt.finished.values() if done.damage):
            return Ending.FAILED, f"{damage} {reason or 'The operator is healthy.'}"
        if ending is not Ending.VERIFIED:
            return ending, reason
        pacer.say("done", "Verified")
        if plan.not_reverted:
            return (
                Ending.NOT_UNDONE,
                f"Undo could not revert these changes from run {run}: {' '.join(plan.not_reverted)}",
            )
        if plan.undoing:
            return Ending.UNDONE, f"Run {run} was undone."
        done = f"Finished: {plan.title}" + (". The finding has not returned." if plan.fixes else ".")
        return Ending.VERIFIED, plan.success or done

    def _open_journal(self, holding: ExitStack) -> JournalWriter:
        plan, earlier, snapshot = self._plan, self._proposal.journal, self._session.snapshot()
        if stale := preflight.staleness(snapshot):
            raise Stop(stale)
        if earlier:
            folder = earlier.folder
        else:
            if fault := plan.drift(self._cluster):
                raise Changed(fault)
            identity = identify(self._cluster, snapshot.source, plan.namespace)
            opened = RunOpened(self._clock.now(), VERSION, self._cluster.name, identity, snapshot.source.user)
            folder = self._archive.begin(opened, plan, backup_text(plan, self._cluster))
        writer = JournalWriter(folder)
        holding.callback(writer.close)
        if earlier and writer.journal.entries != earlier.entries:
            raise Stop(f"Run {earlier.id} has changed since this plan was made. Run the command again.")
        if earlier and not self._proposal.resuming:
            self._begin_plan(writer, plan)
        self._writer = writer
        return writer

    def _begin_plan(self, writer: JournalWriter, plan: Plan) -> None:
        saved = {key for attempt in writer.journal.attempts if attempt.written() for key in attempt.plan.at_risk}
        writer.extend_backup(backup_text(plan, self._cluster, saved))
        writer.record(Planned(self._clock.now(), plan))


def _reason(stop: BaseException, source: SourceInfo) -> str:
    if isinstance(stop, KeyboardInterrupt):
        return "The run was interrupted."
    if isinstance(stop, Refused):
        return f"{stop.cause} {stop.advice(source)}".strip()
    if isinstance(stop, OSError):
        return f"Stopped, because the backup or the journal could not be written: {stop}."
    if isinstance(stop, ApiError) and stop.status == 401:
        return f"Your login has expired: {stop} Log in again."
    return str(stop)
