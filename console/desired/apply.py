"""Carries out a confirmed plan: each goal through the driver, and independent lanes side by side."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from console.desired.plan import Action, ClusterPlan
from console.engine.journal import Journal
from console.engine.outcome import Outcome
from console.engine.pacing import Controls
from console.engine.proposal import Proposal
from console.engine.refusal import NothingToDo
from console.engine.updates import Ending, Stop, Update
from console.model.errors import CannotProceed
from console.model.kinds import Key
from console.operations.goals import ApplyGoal, Goal, RollbackGoal, load_goal
from console.operations.operations import Operations


class ApplyOptions(NamedTuple):
    parallel: int = 4
    rollback_on_failure: bool = False
    yes: bool = False  # Also answers the questions that the plan could not show, except those about losing data.
    accept_data_loss: bool = False


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    ROLLED_BACK = "rolled back"
    STOPPED = "stopped"  # Between two hops, because another operator failed or the run was aborted.
    SKIPPED = "not started"


class OperatorProgress(NamedTuple):
    key: Key
    state: State = State.QUEUED
    text: str = ""
    hops_done: int = 0
    hops: int = 0
    update: Update | None = None  # While it is running.
    outcome: Outcome | None = None  # Of its last run, with the commands that may follow.


class _Failed(Exception):
    """The operator has not reached its goal. The message says why."""


class _Held(Exception):
    """Another operator has failed, so this one starts no further hop."""


class ApplyRun:
    """`abort` may be called from any thread. `on_progress` is called from the thread of each lane."""

    def __init__(self, plan: ClusterPlan, operations: Operations, options: ApplyOptions) -> None:
        if not plan.can_apply:
            raise CannotProceed("The plan has an operator that is blocked, so it cannot be applied.")
        self._plan, self._operations, self._options = plan, operations, options
        self._shown = {question for change in plan.operators for question in change.questions}
        self._failed = threading.Event()
        self._waits = Controls()
        self._runs: list[Controls] = [self._waits]
        self._on_progress: Callable[[OperatorProgress], None] = lambda progress: None
        changing = (change for change in plan.operators if change.action is not Action.NONE)
        self.progress = {change.key: OperatorProgress(change.key, hops=len(change.hops)) for change in changing}

    @property
    def ok(self) -> bool:
        return all(progress.state is State.DONE for progress in self.progress.values())

    def abort(self) -> None:
        """Stops each lane after its current step. Running the same plan again resumes them."""
        for run in tuple(self._runs):
            run.abort()

    def execute(self, on_progress: Callable[[OperatorProgress], None] | None = None) -> list[OperatorProgress]:
        """Returns when every lane has ended, also after Ctrl-C, which is raised again then."""
        self._on_progress = on_progress or self._on_progress
        with ThreadPoolExecutor(self._options.parallel) as pool:
            try:
                lanes = [pool.submit(self._run_lane, lane) for lane in self._plan.lanes]
                wait(lanes)
            except BaseException:
                self.abort()
                raise
        for lane in lanes:
            lane.result()
        return list(self.progress.values())

    def _run_lane(self, goals: Sequence[Goal]) -> None:
        try:
            for place, goal in enumerate(goals):
                if self._run_goal(goal):
                    is_last = all(later.subject != goal.subject for later in goals[place + 1 :])
                    self._report(goal.subject, state=State.DONE if is_last else State.QUEUED, update=None)
        except BaseException:
            self._failed.set()
            raise

    def _run_goal(self, goal: Goal) -> bool:
        key, before = goal.subject, self.progress[goal.subject]
        if self._failed.is_set() or self._waits.aborted:
            if before.state is State.QUEUED:
                self._report(key, state=State.STOPPED if before.outcome else State.SKIPPED)
            return False
        self._report(key, state=State.RUNNING, text="Reading its current state and running the safety checks")
        try:
            self._pursue(goal, before.text, stoppable=True)
        except _Held:
            self._report(key, state=State.STOPPED, text="Stopped before the next upgrade.", update=None)
        except (_Failed, Stop, CannotProceed) as error:
            self._failed.set()
            state = State.STOPPED if self._waits.aborted else State.FAILED
            self._report(key, state=state, text=str(error), update=None)
            if state is State.FAILED and self._options.rollback_on_failure:
                self._roll_back(key)
        else:
            return True
        return False

    def _roll_back(self, key: Key) -> None:
        failed = self.progress[key]
        for upgraded in failed.outcome.rollbacks if failed.outcome else ():
            self._report(key, state=State.RUNNING, text="Rolling back")
            try:
                self._pursue(RollbackGoal(upgraded), "", stoppable=False, row=key)
            except (_Failed, Stop, CannotProceed) as error:
                text = f"{failed.text} The rollback did not succeed either: {error}"
                return self._report(key, state=State.FAILED, text=text, update=None)
            self._report(key, state=State.ROLLED_BACK, text=f"{failed.text} {self.progress[key].text}", update=None)
        return None

    def _pursue(self, goal: Goal, said_before: str, *, stoppable: bool, row: Key | None = None) -> None:
        """Runs each plan towards the goal. Raises _Failed unless it is reached."""
        row, stage = row or goal.subject, ""
        on_update = partial(self._on_update, row)
        try:
            proposal: Proposal | None = self._first_proposal(goal, on_update)
        except NothingToDo as reached:
            return self._report(row, text=said_before or str(reached))
        while proposal:
            if proposal.refused or proposal.plan is None:
                raise _Failed(proposal.refusal)
            # A pin and its hop belong together, so that no temporary Subscription is left behind.
            if stoppable and self._failed.is_set() and proposal.plan.stage and stage != "pin":
                raise _Held
            self._require_consent(proposal, is_rescue=not stoppable)
            run, stage = self._operations.run(proposal), proposal.plan.stage
            self._runs.append(run)
            if self._waits.aborted:
                run.abort()
            outcome = run.execute(on_update)
            hops = self.progress[row].hops_done + (outcome.ending is Ending.VERIFIED and stage == "hop")
            text = outcome.message if stage == "hop" or not said_before else said_before
            self._report(row, outcome=outcome, hops_done=min(hops, self.progress[row].hops), text=text, update=None)
            if not outcome.ok:
                raise _Failed(outcome.message)
            proposal = outcome.following
        return None

    def _first_proposal(self, goal: Goal, on_update: Callable[[Update], None]) -> Proposal:
        operations = self._operations
        same = (found for found in operations.unfinished() if found.plan.remedy == goal.NAME)
        earlier = [found for found in same if found.plan.subject == goal.subject]
        interrupted = next((found for found in earlier if _pursues(found, goal)), None)
        operations.await_lease(goal.subject, interrupted, on_update, self._waits)
        if interrupted:
            resumed = operations.propose_resume(interrupted, on_update, self._waits)
            if not resumed.refused or interrupted.attempt.writes_left:
                return resumed
        try:
            return operations.propose_goal(goal, on_update, self._waits)
        except NothingToDo as reached:
            if not (earlier and isinstance(goal, ApplyGoal) and goal.csv):
                raise
            # That run was for other manifests. Left open, it would show in every later plan.
            return operations.propose_closing(earlier[0], str(reached))

    def _require_consent(self, proposal: Proposal, *, is_rescue: bool) -> None:
        options = self._options
        for question in proposal.questions:
            if question in proposal.risks:
                answered = options.accept_data_loss or (question in self._shown and not options.yes)
                how = "add --yes --accept-data-loss"
            else:
                answered, how = options.yes or is_rescue or question in self._shown, "add --yes"
            if not answered:
                raise _Failed(f"This needs your answer: {question} To answer yes, {how}.")

    def _on_update(self, key: Key, update: Update) -> None:
        self._report(key, text=update.text, update=update)

    def _report(self, key: Key, **changed: object) -> None:
        self.progress[key] = progress = self.progress[key]._replace(**changed)  # type: ignore[arg-type]
        self._on_progress(progress)


def _pursues(journal: Journal, goal: Goal) -> bool:
    """Returns whether the run was for the same version and manifest. It may have had more hops ahead of it."""
    stored = load_goal(journal.plan.goal) if journal.plan.goal else None
    if isinstance(stored, ApplyGoal) and isinstance(goal, ApplyGoal):
        return (stored.csv, stored.manifest) == (goal.csv, goal.manifest)
    return stored == goal
