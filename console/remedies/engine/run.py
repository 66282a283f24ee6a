"""Carries out a confirmed proposal: backup, Lease, each step between two journal entries, verification."""

import hashlib
import socket
from contextlib import ExitStack, suppress

from console.model.cluster import Cluster
from console.model.errors import ApiError, CannotProceed
from console.model.kinds import Key
from console.remedies.engine import acts, preflight
from console.remedies.engine.archive import Archive, Scribe
from console.remedies.engine.backup import backup_text
from console.remedies.engine.drift import plan_drift
from console.remedies.engine.hands import Changed, Done, Hands
from console.remedies.engine.identity import identify
from console.remedies.engine.journal import VERSION, Declined, Ended, Finished, Journal, Opened, Planned, Started
from console.remedies.engine.judging import first_unmet
from console.remedies.engine.lease import Lease
from console.remedies.engine.outcome import Outcome, trees_around
from console.remedies.engine.pacing import Controls, Pacer
from console.remedies.engine.proposal import Proposal
from console.remedies.engine.updates import Ending, Stop, Tell
from console.remedies.engine.verification import verify
from console.remedies.plan import Plan
from console.remedies.steps import Bulk, Single, singles, subject
from console.remedies.wording.steps import headline
from console.session.session import Session


def holder_of(journal: Journal) -> str:
    """The same after a kill, so that a resumed run takes its own Lease back at once."""
    place = hashlib.sha256(f"{socket.gethostname()} {journal.folder.resolve()!a}".encode()).hexdigest()[:6]
    return f"{journal.opened.user or 'someone'} (run {journal.id}, {place})"


class Run(Controls):
    def __init__(
        self, proposal: Proposal, plan: Plan, session: Session, cluster: Cluster, archive: Archive, hold: float
    ) -> None:
        super().__init__()
        self._proposal = proposal
        self._plan = plan
        self._session = session
        self._cluster = cluster
        self._archive = archive
        self._hold = hold
        self._clock = session.source.clock
        self._scribe: Scribe | None = None

    def execute(self, tell: Tell = lambda update: None) -> Outcome:
        before = trees_around(self._session.snapshot(), self._plan.subject)
        error: BaseException | None = None
        with ExitStack() as holding:
            try:
                ending, message = self._carry_out(Pacer(self, self._clock, tell), holding)
            except (Stop, CannotProceed, OSError, KeyboardInterrupt) as stop:
                error, message = stop, _reason(stop)
                ending = Ending.STOPPED if self._scribe else Ending.REFUSED
                if self._scribe and not self._proposal.journal and not self._scribe.journal.leg.started:
                    ending = Ending.REFUSED
            if self._scribe:
                with suppress(OSError):  # Without its ending, a journal simply reads as unfinished.
                    self._scribe.record(Ended(self._clock.now(), ending, message))
        return Outcome(
            ending=ending,
            message=message,
            error=error,
            journal=self._scribe.journal if self._scribe else None,
            before=before,
            after=trees_around(self._session.snapshot(), self._plan.subject),
        )

    def _carry_out(self, pacer: Pacer, holding: ExitStack) -> tuple[Ending, str]:
        plan, namespace = self._plan, self._plan.subject.namespace
        pacer.say("running", "Saving the backup and taking the Lease")
        scribe = self._open_journal(holding)
        if preflight.may_lease(self._cluster, namespace):
            lease = Lease(self._cluster, self._clock, namespace, holder_of(scribe.journal))
            holding.callback(lease.release)
            lease.take()
            pacer.keep_alive = lease.keep
        pacer.say("done", f"The backup is {scribe.journal.backup}")
        self._take_steps(scribe, pacer)
        pacer.step, pacer.done, pacer.total = len(plan.steps) + 1, 0, 0
        pacer.say("running", "Verifying")
        if failure := verify(plan, self._session, pacer, self._hold):
            return Ending.NOT_CURED, failure.strip()
        pacer.say("done", "Verified")
        if plan.undoing:
            return Ending.UNDONE, f"Run {scribe.journal.id} is undone."
        return Ending.CURED, f"{plan.title} is done" + (", and the finding has stayed gone." if plan.fixes else ".")

    def _open_journal(self, holding: ExitStack) -> Scribe:
        plan, earlier, snapshot = self._plan, self._proposal.journal, self._session.snapshot()
        if stale := preflight.staleness(snapshot):
            raise Stop(stale)
        if earlier:
            folder = earlier.folder
        else:
            self._insist_on_no_drift()
            identity = identify(self._cluster, snapshot.source, plan.subject.namespace)
            opened = Opened(self._clock.now(), VERSION, self._cluster.name, identity, snapshot.source.user)
            folder = self._archive.begin(opened, plan, backup_text(plan, self._cluster))
        scribe = Scribe(folder)
        holding.callback(scribe.close)
        if earlier and scribe.journal.legs != earlier.legs:
            raise Stop(f"Run {earlier.id} has moved on since this was planned. Look at it again.")
        if earlier and not self._proposal.resuming:
            scribe.record(Planned(self._clock.now(), plan))
        self._scribe = scribe
        return scribe

    def _insist_on_no_drift(self) -> None:
        if fault := plan_drift(self._plan, self._cluster):
            raise Changed(fault)

    def _take_steps(self, scribe: Scribe, pacer: Pacer) -> None:
        leg = scribe.journal.leg
        made = {
            target.key: earlier.uid
            for number, step in singles(leg.plan.steps)
            if (earlier := leg.finished.get(number)) and earlier.uid and (target := subject(step))
        }
        for pacer.step, step in enumerate(leg.plan.steps, 1):
            bulk = step if isinstance(step, Bulk) else None
            parts = [(f"{pacer.step}{number[1:]}", each) for number, each in singles([step])]
            left = [(number, each) for number, each in parts if number not in leg.finished]
            pacer.done, pacer.total = (len(parts) - len(left), len(parts)) if bulk else (0, 0)
            if left:
                pacer.gate(headline(step))
                if not leg.started:
                    self._insist_on_no_drift()  # Now under the Lease, and after however long a pause.
            skipped = bool(left and step.unless) and not first_unmet(self._cluster, step.unless)
            wrote = False
            for number, each in left:
                pacer.check()
                pacer.say("running", headline(each))
                done = self._take(number, each, scribe, pacer, made, skip=skipped, in_bulk=bool(bulk))
                wrote |= done.wrote
                pacer.done += bool(bulk)
                if bulk and done.wrote and pacer.done < pacer.total:
                    pacer.sleep(1 / bulk.per_second)
                    if len(parts) > bulk.per_second:  # A long one can be paused midway.
                        pacer.gate(headline(step))
            needless = skipped or (left and not wrote and subject(left[0][1]) is not None)
            pacer.say("skipped" if needless else "done", headline(step))

    def _take(
        self,
        number: str,
        step: Single,
        scribe: Scribe,
        pacer: Pacer,
        made: dict[Key, str],
        *,
        skip: bool,
        in_bulk: bool,
    ) -> Done:
        again = number in scribe.journal.leg.started
        skip = skip or (in_bulk and bool(step.unless) and not first_unmet(self._cluster, step.unless))
        scribe.record(Started(self._clock.now(), number))
        try:
            done = Done(again) if skip else acts.take(step, Hands(self._cluster, pacer.wait, made, again))
        except Changed:
            if not again:  # Nothing was sent, so the object in its place must never pass for ours.
                scribe.record(Declined(self._clock.now(), number))
            raise
        scribe.record(Finished(self._clock.now(), number, done.wrote, done.uid))
        if done.uid and (target := subject(step)):
            made[target.key] = done.uid
        return done


def _reason(stop: BaseException) -> str:
    if isinstance(stop, KeyboardInterrupt):
        return "The run was interrupted."
    if isinstance(stop, OSError):
        return f"The backup or journal cannot be written, and no step is taken without them: {stop}."
    if isinstance(stop, ApiError) and stop.status == 401:
        return f"The login has expired: {stop} Log in again."
    return str(stop)
