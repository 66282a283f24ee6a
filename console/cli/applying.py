"""What apply, install and upgrade --all share: show the plan, ask once, carry it out and report."""

import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress

import click

from console.cli.fleet import fleet_contexts
from console.cli.options import Options
from console.cli.planning import on_context, plan_each, plan_one, plan_status, print_plans
from console.cli.repairing import carry_out, exit_status, interrupt_on_signals, repair_session, show_if_possible
from console.cli.terminal import StatusLine
from console.cli.wiring import loaded_session
from console.desired.apply import ApplyOptions, ApplyRun, OperatorProgress, State
from console.desired.plan import Action, ClusterPlan
from console.desired.state import DesiredState
from console.engine.refusal import Refused
from console.model.clock import format_age
from console.model.errors import CannotProceed
from console.model.text import listing, one_line
from console.operations.goals import HealthGate, RollbackGoal
from console.operations.operations import Operations
from console.reports.desired_documents import PlanResult, plans_text
from console.reports.desired_plan import progress_line, result_lines
from console.reports.lines import Line, Tone

_FLEET_READS, _PLANNING_TIMEOUT = 8, 1800.0
_REMINDER = 60.0


class Applier:
    def __init__(
        self,
        options: Options,
        gate: HealthGate,
        *,
        parallel: int = 1,
        rollback_on_failure: bool = False,
        allow_rollback: bool = False,
        output: str = "text",
    ) -> None:
        self._options, self._gate, self._allow_rollback, self._output = options, gate, allow_rollback, output
        answers = options.yes or gate.ignore_blockers
        self._run_options = ApplyOptions(parallel, rollback_on_failure, answers, options.accept_data_loss)

    def on_cluster(self, desired_for: Callable[[Operations], DesiredState]) -> int:
        """Returns the exit status."""
        with repair_session(self._options) as session:
            operations = Operations(session)
            try:
                desired = desired_for(operations)
            except Refused as refusal:
                show_if_possible([Line(f"{refusal.cause} {refusal.advice(operations.source)}", Tone.ERROR)])
                return 1
            if status := self._finish_rollbacks(operations, desired):
                return status
            plan = plan_one(operations, desired, self._options, self._gate)
            return self._review([PlanResult(plan.source.name, plan)], lambda _, plan: self._execute(plan, operations))
        return 0  # There was nothing to do, and the session has said so.

    def on_fleet(self, desired: DesiredState) -> int:
        """Every cluster is planned first, and then they are changed one after another."""
        if self._options.all_contexts:
            raise click.UsageError("apply changes clusters in the order that you give. Name each with --context.")
        for name in fleet_contexts(self._options) if not self._options.dry_run else ():
            with suppress(CannotProceed), loaded_session(on_context(self._options, name)) as session:
                if status := self._finish_rollbacks(Operations(session), desired):
                    return status

        def execute(name: str, plan: ClusterPlan) -> int:
            show_if_possible([Line(), Line(f"Cluster {name}", Tone.HEADING)])
            with loaded_session(on_context(self._options, name)) as session:
                return self._execute(plan, Operations(session))

        return self._review(plan_each(self._options, desired, self._gate, _FLEET_READS, _PLANNING_TIMEOUT), execute)

    def _finish_rollbacks(self, operations: Operations, desired: DesiredState) -> int:
        """An interrupted rollback may have deleted a Subscription, so no plan can be made before it has ended."""
        namespaces = {wanted.key.namespace for wanted in desired.within(self._options.scope).operators}
        for journal in () if self._options.dry_run else operations.unfinished():
            is_ours = journal.plan.remedy == RollbackGoal.NAME and journal.plan.subject.namespace in namespaces
            if is_ours and journal.attempt.written():
                show_if_possible([Line(f"The rollback in run {journal.id} was interrupted, and is finished first.")])
                if status := carry_out(operations.propose_resume(journal), operations, self._options):
                    return status
        return 0

    def _review(self, results: Sequence[PlanResult], execute: Callable[[str, ClusterPlan], int]) -> int:
        if self._options.dry_run:
            print_plans(results, self._output, verbose=self._options.verbose)
            return plan_status(results) or int(any(map(self._refusal, results)))
        show_if_possible(plans_text(results, verbose=self._options.verbose))
        refused = next((result for result in results if self._refusal(result)), None)
        ready = results[: results.index(refused)] if refused else results
        work = [(name, plan) for name, plan, _ in ready if plan and plan.has_changes]
        if work and (reason := self._reason_not_to_run([name for name, _ in work])):
            show_if_possible([Line(f"{reason} Nothing was changed.")])
            return 1
        for name, plan in work:
            if status := execute(name, plan):
                self._say_untouched(results, after=name)
                return status
        if refused:
            where = f" on {refused.name}" if len(results) > 1 else ""
            show_if_possible([Line(f"Refused. {self._refusal(refused)} Nothing was changed{where}.", Tone.ERROR)])
            self._say_untouched(results, after=refused.name)
            return plan_status([refused]) or 1
        return 0

    def _refusal(self, result: PlanResult) -> str:
        if result.plan is None:
            return "The cluster could not be read."
        if blocked := [change.key.path for change in result.plan.operators if not change.can_apply]:
            return f"The plan cannot be carried out for {listing(blocked)}."
        if (back := result.plan.with_action(Action.ROLLBACK)) and not self._allow_rollback:
            return f"To roll back {listing(change.key.path for change in back)}, add --allow-rollback."
        return ""

    def _reason_not_to_run(self, clusters: Sequence[str]) -> str:
        if self._options.readonly:
            return "Refused: --readonly does not allow changes."
        if self._options.yes:
            return ""
        if not sys.stdin.isatty():
            raise CannotProceed(
                "Nothing was changed: without a terminal to ask in, a change needs --yes.",
                "Add --yes to run this plan, or --dry-run to only print it.",
            )
        question = one_line(f"Make these changes on cluster {', and then on '.join(clusters)}?")
        return "" if click.confirm(question, err=True) else "Not confirmed."

    def _say_untouched(self, results: Sequence[PlanResult], after: str) -> None:
        names = [result.name for result in results]
        if later := names[names.index(after) + 1 :]:
            show_if_possible([Line(f"Stopped at {after}. Nothing was changed on {listing(later, len(later))}.")])

    def _execute(self, plan: ClusterPlan, operations: Operations) -> int:
        run = ApplyRun(plan, operations, self._run_options)
        try:
            with interrupt_on_signals(), StatusLine("Starting") as status:
                run.execute(_ProgressLog(run, status, verbose=self._options.verbose))
        finally:
            show_if_possible([Line(), *result_lines(run.progress.values())])
        outcomes = (progress.outcome for progress in run.progress.values() if progress.outcome)
        return max((int(not run.ok), *map(exit_status, outcomes)))


class _ProgressLog:
    """Logs each plan that ends. What the operators are waiting for is a live status, or an occasional line in a log."""

    def __init__(self, run: ApplyRun, status: StatusLine, *, verbose: bool) -> None:
        self._run, self._status, self._verbose = run, status, verbose
        self._lock = threading.Lock()
        self._logged: dict[object, str] = {}
        self._reminded: dict[object, float] = {}

    def __call__(self, progress: OperatorProgress) -> None:
        with self._lock:
            running = (found for found in self._run.progress.values() if found.state is State.RUNNING)
            self._status.update(" | ".join(f"{found.key.name}: {found.text}" for found in running))
            if (line := self._line(progress)) and line != self._logged.get(progress.key):
                self._logged[progress.key] = line
                self._status.log(line)

    def _line(self, progress: OperatorProgress) -> str:
        update, name = progress.update, progress.key.path
        if progress.state in (State.FAILED, State.ROLLED_BACK):
            return progress_line(progress).plain
        if update is None:
            return f"{name}: {progress.text}" if progress.state is State.RUNNING and progress.outcome else ""
        if update.state != "waiting":
            return f"{name}: {update.text}" if self._verbose and update.state == "done" else ""
        minutes, before = update.waited // _REMINDER, self._reminded.get(progress.key, 0)
        self._reminded[progress.key] = minutes
        is_due = minutes > before and not self._status.visible
        return f"{name}: {update.text} [{format_age(update.waited)}]" if is_due else ""
