"""Carries out a confirmed proposal: backup, Lease, the steps, verification."""

import hashlib
import socket
from collections.abc import Callable
from contextlib import ExitStack, suppress

from console.model.cluster import Cluster
from console.model.errors import ApiError, CannotProceed
from console.remedies.engine import preflight
from console.remedies.engine.archive import Archive, JournalWriter
from console.remedies.engine.backup import backup_text
from console.remedies.engine.executor import Executor
from console.remedies.engine.follow_ups import next_fixes
from console.remedies.engine.heartbeat import MarkerHeartbeat
from console.remedies.engine.identity import identify
from console.remedies.engine.journal import VERSION, Ended, Journal, Planned, RunOpened
from console.remedies.engine.lease import Lease
from console.remedies.engine.outcome import Outcome, trees_around
from console.remedies.engine.pacing import Controls, Pacer
from console.remedies.engine.proposal import Proposal
from console.remedies.engine.updates import Ending, OnUpdate, Stop, TimedOut, Unmet
from console.remedies.engine.verification import Verification
from console.remedies.plan import Plan
from console.remedies.steps.context import Changed
from console.session.session import Session


def holder_of(journal: Journal) -> str:
    """The same after a kill, so that a resumed run takes its own Lease back at once."""
    place = hashlib.sha256(f"{socket.gethostname()} {journal.folder.resolve()!a}".encode()).hexdigest()[:6]
    return f"{journal.opened.user or 'someone'} (run {journal.id}, {place})"


class Run(Controls):
    def __init__(
        self,
        proposal: Proposal,
        plan: Plan,
        session: Session,
        cluster: Cluster,
        archive: Archive,
        hold: float,
        can_undo: Callable[[Journal], bool],
    ) -> None:
        super().__init__()
        self._proposal = proposal
        self._plan = plan
        self._session = session
        self._cluster = cluster
        self._archive = archive
        self._hold = hold
        self._can_undo = can_undo
        self._clock = session.source.clock
        self._writer: JournalWriter | None = None

    def execute(self, on_update: OnUpdate = lambda update: None) -> Outcome:
        before = trees_around(self._session.snapshot(), self._plan.subject)
        error: BaseException | None = None
        with ExitStack() as holding:
            try:
                ending, message = self._carry_out(Pacer(self, self._clock, on_update), holding)
            except (Stop, CannotProceed, OSError, KeyboardInterrupt) as stop:
                error, message = stop, _reason(stop)
                ending = self._ending_after(stop)
            if self._writer:
                with suppress(OSError):  # Without its ending, a journal simply reads as unfinished.
                    self._writer.record(Ended(self._clock.now(), ending, message))
        journal, snapshot = self._writer.journal if self._writer else None, self._session.snapshot()
        return Outcome(
            ending=ending,
            message=message,
            source=self._proposal.source,
            error=error,
            journal=journal,
            before=before,
            after=trees_around(snapshot, self._plan.subject),
            undoable=bool(journal and self._can_undo(journal)),
            fixes=() if ending.ok else next_fixes(self._plan, snapshot),
            rollbacks=self._plan.upgraded if ending is Ending.FAILED else (),
        )

    def _ending_after(self, stop: BaseException) -> Ending:
        attempt = self._writer.journal.attempt if self._writer else None
        if attempt is None or not (attempt.started or self._proposal.journal):
            return Ending.REFUSED
        if not isinstance(stop, Unmet) or attempt.writes_left:
            return Ending.STOPPED
        # With no write left, a resumed run could only wait again, and meanwhile it would block the next repair.
        # A timeout alone does not show that an upgrade has failed: OLM may be slow.
        return Ending.NOT_VERIFIED if isinstance(stop, TimedOut) and not self._plan.fixes else Ending.FAILED

    def _carry_out(self, pacer: Pacer, holding: ExitStack) -> tuple[Ending, str]:
        plan, namespace = self._plan, self._plan.subject.namespace
        pacer.say("running", "Saving the backup and taking the Lease")
        writer = self._open_journal(holding)
        heartbeat = MarkerHeartbeat(self._cluster, self._clock, plan.marker)
        if preflight.may_lease(self._cluster, namespace):
            lease = Lease(self._cluster, self._clock, namespace, holder_of(writer.journal))
            holding.callback(lease.release)
            lease.take()
            pacer.keep_alive.append(lease.keep)
        pacer.keep_alive.append(heartbeat.keep)
        holding.callback(heartbeat.stop)
        pacer.say("done", f"The backup is {writer.journal.backup}")
        Executor(self._cluster, writer, pacer).apply_remaining()
        pacer.step, pacer.done, pacer.total = len(plan.steps) + 1, 0, 0
        pacer.say("running", "Verifying")
        ending, reason = Verification(plan, self._session, pacer).result(self._hold)
        if ending is not Ending.VERIFIED:
            return ending, reason
        pacer.say("done", "Verified")
        if plan.stays:
            return Ending.NOT_UNDONE, f"This stays of run {writer.journal.id}: {' '.join(plan.stays)}"
        if plan.undoing:
            return Ending.UNDONE, f"Run {writer.journal.id} is undone."
        done = f"{plan.title} is done" + (", and the finding has stayed gone." if plan.fixes else ".")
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
            identity = identify(self._cluster, snapshot.source, plan.subject.namespace)
            opened = RunOpened(self._clock.now(), VERSION, self._cluster.name, identity, snapshot.source.user)
            folder = self._archive.begin(opened, plan, backup_text(plan, self._cluster))
        writer = JournalWriter(folder)
        holding.callback(writer.close)
        if earlier and writer.journal.attempts != earlier.attempts:
            raise Stop(f"Run {earlier.id} has moved on since this was planned. Look at it again.")
        if earlier and not self._proposal.resuming:
            writer.record(Planned(self._clock.now(), plan))
        self._writer = writer
        return writer


def _reason(stop: BaseException) -> str:
    if isinstance(stop, KeyboardInterrupt):
        return "The run was interrupted."
    if isinstance(stop, OSError):
        return f"The backup or journal cannot be written, and no step is taken without them: {stop}."
    if isinstance(stop, ApiError) and stop.status == 401:
        return f"The login has expired: {stop} Log in again."
    return str(stop)
