"""Brings a session's snapshots to the screen, never faster than it can draw them."""

import asyncio
from dataclasses import dataclass

from textual.message import Message
from textual.widget import Widget

from console.graph.snapshot import Snapshot
from console.model.errors import CannotProceed
from console.session.session import Session
from widgets.background import off_thread

_LOADING_REFRESH_SECONDS = 0.2


@dataclass
class SnapshotTaken(Message, bubble=False):
    snapshot: Snapshot

    def can_replace(self, message: Message) -> bool:
        return isinstance(message, SnapshotTaken)


class Loaded(Message, bubble=False):
    pass


@dataclass
class LoadFailed(Message):
    error: CannotProceed


async def post_snapshots(session: Session, screen: Widget) -> None:
    loading = off_thread(session.load)
    while not loading.done():
        # A recording is checked while it is read, and those findings are not final.
        if not (snapshot := await off_thread(session.snapshot)).synced:
            screen.post_message(SnapshotTaken(snapshot))
        await asyncio.wait([loading], timeout=_LOADING_REFRESH_SECONDS)
    try:
        loading.result()
    except CannotProceed as error:
        screen.post_message(LoadFailed(error))
        return
    screen.post_message(Loaded())
    snapshots = session.snapshots()
    while latest := await off_thread(lambda: next(snapshots, None)):
        screen.post_message(SnapshotTaken(latest))
