"""The ways into the guide. Each returns at once."""

from collections.abc import Callable
from typing import Any

from textual.app import App

from console.model.errors import CannotProceed
from console.model.findings import Finding
from console.model.kinds import Key
from console.remedies.engine.proposal import Proposal
from console.remedies.engine.repairs import Repairs
from console.session.session import Session
from console.upgrades.approval import HealthGate, propose_approval
from widgets.background import off_thread
from widgets.guide.route import Route


def fix(app: App[Any], session: Session, finding: Finding) -> None:
    Route(app, session).fix(finding)


def dance(app: App[Any], session: Session, subscription: Key) -> None:
    Route(app, session).dance(subscription)


def upgrade(app: App[Any], session: Session, subscription: Key, to: str = "", channel: str = "") -> None:
    Route(app, session).upgrade(subscription, to, channel)


def approve(app: App[Any], session: Session, plan: Key) -> None:
    review(app, session, f"approve {plan}", lambda repairs: propose_approval(session, repairs, plan, HealthGate()))


def review(app: App[Any], session: Session, title: str, propose: Callable[[Repairs], Proposal]) -> None:
    Route(app, session).review(title, propose)


def offer_unfinished(app: App[Any], session: Session) -> None:
    """The newest unfinished run, unless the user has gone elsewhere by the time that it is found."""
    route, screen = Route(app, session), app.screen

    async def offer() -> None:
        try:
            journals = await off_thread(lambda: route.repairs.unfinished())
        except CannotProceed as error:
            app.notify(f"Unfinished repairs could not be looked for. {error}", severity="warning")
            return
        if journals and app.screen is screen:
            route.unfinished(journals[0])
        elif journals:
            app.notify("A repair on this cluster was left unfinished: see `olmconsole runs`.", severity="warning")

    screen.run_worker(offer())
