"""Opens the guide. None of these functions blocks."""

from typing import Any

from textual.app import App

from console.engine.journal import Journal
from console.model.errors import CannotProceed
from console.model.findings import Finding
from console.operations.goals import ApplyGoal, Goal
from console.session.session import Session
from widgets.background import off_thread
from widgets.guide.flow import GuideFlow


def fix(app: App[Any], session: Session, finding: Finding) -> None:
    GuideFlow(app, session).fix(finding)


def start_goal(app: App[Any], session: Session, goal: Goal) -> None:
    GuideFlow(app, session).start_goal(goal)


def offer_unfinished(app: App[Any], session: Session) -> None:
    """Offer to resume the newest unfinished run. If the user has opened another screen meanwhile, only notify."""
    flow, screen = GuideFlow(app, session), app.screen

    async def offer() -> None:
        try:
            unfinished = await off_thread(lambda: flow.repairs.unfinished())
        except CannotProceed as error:
            app.notify(f"Could not check for unfinished runs. {error}", severity="warning")
            return
        journals = list(filter(_is_half_done, unfinished))
        if journals and app.screen is screen:
            flow.unfinished(journals[0])
        elif journals:
            app.notify("A run on this cluster did not finish. To see it, run: olmconsole runs list", severity="warning")

    screen.run_worker(offer())


def _is_half_done(journal: Journal) -> bool:
    """An upgrade that stopped between two hops has left nothing half done. An apply may have settings to restore."""
    return journal.plan.remedy == ApplyGoal.NAME or not (journal.attempt.verified and journal.attempt.ended)
