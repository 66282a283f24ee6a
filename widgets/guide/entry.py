"""The ways into the guide. Each returns at once."""

from typing import Any

from textual.app import App

from console.model.errors import CannotProceed
from console.model.findings import Finding
from console.operations.goals import Goal
from console.session.session import Session
from widgets.background import off_thread
from widgets.guide.route import Route


def fix(app: App[Any], session: Session, finding: Finding) -> None:
    Route(app, session).fix(finding)


def pursue(app: App[Any], session: Session, goal: Goal) -> None:
    Route(app, session).pursue(goal)


def offer_unfinished(app: App[Any], session: Session) -> None:
    """The newest unfinished run, unless the user has gone elsewhere by the time that it is found."""
    route, screen = Route(app, session), app.screen

    async def offer() -> None:
        try:
            unfinished = await off_thread(lambda: route.repairs.unfinished())
        except CannotProceed as error:
            app.notify(f"Unfinished repairs could not be looked for. {error}", severity="warning")
            return
        # A run that stopped between two hops has left nothing half done.
        journals = [journal for journal in unfinished if not (journal.attempt.verified and journal.attempt.ended)]
        if journals and app.screen is screen:
            route.unfinished(journals[0])
        elif journals:
            app.notify("A repair on this cluster was left unfinished: see `olmconsole runs`.", severity="warning")

    screen.run_worker(offer())
