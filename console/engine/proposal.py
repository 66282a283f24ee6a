"""A plan with its pre-flight results: all that the user sees before saying yes."""

from enum import StrEnum

from msgspec import Struct

from console.engine.journal import Journal
from console.engine.plan import Plan
from console.engine.steps import singles
from console.model.events import SourceInfo
from console.preview.result import Preview


class Verdict(StrEnum):
    PASSED = "passed"
    WARNING = "warning"
    QUESTION = "question"
    FAILED = "failed"

    @property
    def symbol(self) -> str:
        return "✔▲?✖"[list(Verdict).index(self)]


class Result(Struct, frozen=True):
    verdict: Verdict
    text: str
    instead: str = ""
    risk: bool = False  # A question that --yes does not answer, because data may be lost.
    lacks_permission: bool = False  # It fails for this user, who may not make one of the writes.


class Proposal(Struct, frozen=True, kw_only=True):
    title: str
    source: SourceInfo
    plan: Plan | None  # None if the remedy itself refused.
    results: tuple[Result, ...]
    writable: bool = False
    journal: Journal | None = None  # The run that this resumes, undoes, or takes on to its next plan.
    resuming: bool = False
    preview: Preview | None = None  # Of the InstallPlan that it approves.
    no_install_plan: bool = False  # It is refused because OLM has made no plan to approve.

    @property
    def cluster(self) -> str:
        return self.source.name

    @property
    def refused(self) -> bool:
        return self.plan is None or any(result.verdict is Verdict.FAILED for result in self.results)

    @property
    def refused_for_anyone(self) -> bool:
        failed = (result for result in self.results if result.verdict is Verdict.FAILED)
        return not all(result.lacks_permission for result in failed)

    @property
    def runnable(self) -> bool:
        return self.writable and not self.refused

    def is_done(self, number: int) -> bool:
        """Whether the run that this resumes has finished that step."""
        if not (self.resuming and self.journal and self.plan):
            return False
        parts = singles([self.plan.steps[number - 1]], number)
        return all(part in self.journal.attempt.finished for part, _ in parts)

    @property
    def questions(self) -> list[str]:
        return [result.text for result in self.results if result.verdict is Verdict.QUESTION]

    @property
    def risks(self) -> list[str]:
        return [result.text for result in self.results if result.risk]

    @property
    def refusal(self) -> str:
        """Why it is refused, and what to do instead."""
        failed = (result for result in self.results if result.verdict is Verdict.FAILED)
        return " ".join(f"{result.text} {result.instead}".strip() for result in failed)

    @property
    def name_to_type(self) -> str:
        return self.plan.name_to_type if self.plan else ""

    @property
    def irreversible(self) -> list[str]:
        return self.plan.losses if self.plan else []
