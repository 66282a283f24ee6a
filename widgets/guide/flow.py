"""Decides which screen of the guide comes next. The guide keeps one screen on the stack, and swaps it."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import Any

from textual.app import App
from textual.content import Content

from console.engine.journal import Journal
from console.engine.outcome import Outcome
from console.engine.proposal import Proposal
from console.model.clock import format_time
from console.model.errors import CannotProceed
from console.model.findings import Finding
from console.model.kinds import Key
from console.operations.goals import ApplyGoal, Goal, RollbackGoal
from console.remedies.remedy import ChoiceNeeded
from console.remedies.repairs import Repairs
from console.session.session import Session
from widgets.formatting import BLANK, GOOD, MUTED, WARNING, block, hanging, heading, text
from widgets.guide.frame import GuideScreen, TargetCluster
from widgets.guide.options import Option, OptionsScreen, prose
from widgets.guide.progress import ProgressScreen
from widgets.guide.remedies import RemediesScreen, finding_summary
from widgets.guide.result import ResultScreen
from widgets.guide.review import PreparedPlan, Propose, ReviewScreen

Navigate = Callable[[], object]

_PART_OF_A_PLAN = (
    "This run was one part of an install or a combined upgrade. Resuming finishes only this part, and may leave the "
    "approval at Manual. To finish everything, choose Decide later and start the same install or upgrade again."
)


class GuideFlow:
    def __init__(self, app: App[Any], session: Session) -> None:
        self._app = app
        self._session = session
        self.target = TargetCluster.of(session)

    @cached_property
    def repairs(self) -> Repairs:
        return Repairs(self._session)

    def fix(self, finding: Finding) -> None:
        if len(finding.remedies) == 1:
            self._review_remedy(finding, finding.remedies[0], self._close)
            return
        self._show(
            RemediesScreen(
                self.target,
                finding,
                propose=partial(self._propose, finding),
                chosen=lambda name: self._review_remedy(finding, name, partial(self.fix, finding)),
                back=self._close,
            )
        )

    def start_goal(self, goal: Goal) -> None:
        self._review(f"{goal.NAME} {goal.subject}", partial(self.repairs.propose_goal, goal), self._close)

    def unfinished(self, journal: Journal) -> None:
        again = partial(self.unfinished, journal)
        follow_ups = {"resume": partial(self._resume, again, journal), "undo": partial(self._undo, again, journal)}
        options = (
            Option(
                "resume",
                "Resume the run",
                prose("Continues from the step where the run stopped, and verifies the result."),
            ),
            Option("undo", "Undo the run", prose("Reverts the completed steps, starting with the last one.")),
            Option(
                "later",
                "Decide later",
                prose("The console asks again at its next start. `olmconsole runs list` also shows the run."),
            ),
        )
        self._show(
            OptionsScreen(
                self.target,
                journal.plan.title,
                situation=partial(_progress_so_far, journal),
                question="A run on this cluster did not finish",
                options=options,
                chosen=lambda answer: follow_ups.get(answer, self._close)(),
                back=self._close,
            )
        )

    def _review_remedy(
        self, finding: Finding, name: str, back: Navigate, choice: str = "", leave: Navigate | None = None
    ) -> None:
        def ask(needed: ChoiceNeeded) -> None:
            self._show(
                OptionsScreen(
                    self.target,
                    f"{name} {finding.object.key}",
                    situation=partial(finding_summary, finding),
                    question=needed.question,
                    options=[Option(answer, answer, prose(about)) for answer, about in needed.options.items()],
                    chosen=lambda answer: self._review_remedy(finding, name, back, answer, partial(ask, needed)),
                    back=back,
                )
            )

        subject = f"{name} {finding.object.key}"
        self._review(subject, lambda _: self._propose(finding, name, choice), leave or back, ask)

    def _propose(self, finding: Finding, remedy: str, choice: str = "") -> Proposal:
        """Plan a repair for the finding as it is now, because the cluster may have changed since the guide opened."""
        present = self._session.snapshot().finding(finding.id)
        if present is None or not present.active:
            raise CannotProceed(f"{finding.code} on {finding.object.key} has cleared, so there is nothing to repair.")
        return self.repairs.propose(present, remedy, choice)

    def _resume(self, back: Navigate, journal: Journal) -> None:
        self._review(f"resume {journal.plan.title}", partial(self.repairs.propose_resume, journal), back)

    def _undo(self, back: Navigate, journal: Journal) -> None:
        self._review(f"undo {journal.plan.title}", lambda _: self.repairs.propose_undo(journal), back)

    def _review(
        self,
        subject: str,
        propose: Propose,
        back: Navigate,
        ask: Callable[[ChoiceNeeded], object] | None = None,
    ) -> None:
        self._show(ReviewScreen(self.target, subject, propose=propose, ask=ask, run=self._run, back=back))

    def _run(self, prepared: PreparedPlan, step_by_step: bool) -> None:
        run = self.repairs.run(prepared.proposal)
        if step_by_step:
            run.pause()
        self._show(ProgressScreen(self.target, prepared, run, partial(self._result, prepared.proposal.title)))

    def _result(self, subject: str, outcome: Outcome, back: Navigate | None = None) -> None:
        again = partial(self._result, subject, outcome, back)
        follow_ups: dict[str, Navigate] = {}
        if outcome.journal and outcome.following:
            follow_ups["next"] = partial(
                self._review, subject, partial(self.repairs.propose_resume, outcome.journal), again
            )
        if outcome.journal and outcome.resumable:
            follow_ups["resume"] = partial(self._resume, again, outcome.journal)
        if outcome.journal and outcome.undoable:
            follow_ups["undo"] = partial(self._undo, again, outcome.journal)
        if outcome.rollbacks:
            follow_ups["rollback"] = partial(self._roll_back, again, outcome.rollbacks[0])
        self._show(ResultScreen(self.target, subject, outcome, follow_ups, back or self._close))

    def _roll_back(self, back: Navigate, key: Key) -> None:
        self._review(f"rollback {key}", partial(self.repairs.propose_goal, RollbackGoal(key)), back)

    def _show(self, screen: GuideScreen) -> None:
        if isinstance(self._app.screen, GuideScreen):
            self._app.switch_screen(screen)
        else:
            self._app.push_screen(screen)

    def _close(self) -> None:
        self._app.pop_screen()


def _progress_so_far(journal: Journal, width: int) -> Iterator[Content]:
    yield from hanging("", text(f"Run {journal.id} started at {format_time(journal.started)}.", WARNING), width)
    yield from hanging("", block(journal.plan.summary, MUTED), width)
    if journal.plan.remedy == ApplyGoal.NAME:
        yield from hanging(text("▲ ", WARNING), text(_PART_OF_A_PLAN, WARNING), width)
    yield from (BLANK, heading("Completed steps"))
    for done in journal.done_steps:
        yield from hanging(text("✔ ", GOOD), text(done.step.headline()), width)
    if not journal.done_steps:
        yield text("No step was completed.", MUTED)
