"""A finding's remedies, least disruptive first, each with the result of its pre-flight checks."""

from collections.abc import Callable, Iterator

from textual import work
from textual.content import Content

from console.engine.proposal import Proposal, Verdict
from console.model.errors import CannotProceed
from console.model.findings import Finding
from console.remedies.registry import all_remedies
from console.remedies.remedy import ChoiceNeeded
from widgets.background import off_thread
from widgets.detail.explanation import finding_label
from widgets.formatting import BLANK, ERROR, FAINT, GOOD, INFO, MUTED, block, hanging, heading, text
from widgets.guide.frame import TargetCluster
from widgets.guide.options import Option, OptionsScreen

_CHECKING = text("running safety checks…", FAINT)


def finding_summary(finding: Finding, width: int) -> Iterator[Content]:
    yield from hanging("", finding_label(finding), width)
    yield from hanging("", block(finding.message), width)


class RemediesScreen(OptionsScreen):
    def __init__(
        self,
        target: TargetCluster,
        finding: Finding,
        *,
        propose: Callable[[str], Proposal],
        chosen: Callable[[str], object],
        back: Callable[[], object],
    ) -> None:
        self._propose = propose
        self._rows = {name: _option(name, _CHECKING) for name in finding.remedies}
        self._moved = False
        super().__init__(
            target,
            f"{finding.code} on {finding.object.key.path}",
            situation=lambda width: finding_summary(finding, width),
            question="Choose a repair (least disruptive first)",
            options=list(self._rows.values()),
            chosen=chosen,
            back=back,
        )

    def on_mount(self) -> None:
        self._check_each()

    def on_row_list_moved(self) -> None:
        self._moved = True

    @work
    async def _check_each(self) -> None:
        workable = []
        for number, name in enumerate(self._rows):
            note, refusal = await off_thread(self._verdict, name)
            self._rows[name] = _option(name, note, refusal)
            workable += [] if refusal else [number]
            if workable and not self._moved:
                self.list.place_cursor(workable[0])
            self.offer(list(self._rows.values()))

    def _verdict(self, name: str) -> tuple[Content, str]:
        try:
            proposal = self._propose(name)
        except ChoiceNeeded:
            return text("? needs your choice", INFO), ""
        except CannotProceed as error:
            return text("✖ check failed", ERROR), str(error)
        failed = (f"{result.text} {result.instead}" for result in proposal.results if result.verdict is Verdict.FAILED)
        return (text("✖ refused", ERROR), next(failed)) if proposal.refused else (text("✔ ready", GOOD), "")


def _option(name: str, note: Content, refusal: str = "") -> Option:
    remedy = all_remedies()[name]

    def about(width: int) -> Iterator[Content]:
        if refusal:
            yield from (*hanging(text("✖ ", ERROR), block(refusal, ERROR), width), BLANK)
        yield heading("What this repair changes")
        yield from hanging("", text(remedy.changes.replace("`", "")), width)
        yield from (BLANK, heading("Required permissions"))
        for permission in remedy.permissions:
            yield from hanging("• ", text(permission.describe().replace("`", ""), MUTED), width)

    return Option(name, remedy.title, about, note)
