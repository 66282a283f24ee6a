"""Drives the real app by its keys, on the demo or on fixed documents."""

import asyncio
import time

import pytest
from textual.worker import WorkerState

from console.demo.source import DemoSource
from console.model.events import Covered, Heartbeat, Opened, Read, SourceInfo, Synced, Timing, change
from console.model.parsing import RECORD_TYPES
from console.session.session import Session
from tests import builders as b
from widgets.app import ConsoleApp
from widgets.main.screen import MainScreen

SMALL, LARGE = (80, 24), (160, 48)
both_sizes = pytest.mark.parametrize("size", [SMALL, LARGE], ids=["80x24", "160x48"])


class Documents:
    """A source of fixed documents, with a clock that stands still until it is moved. It is its own clock."""

    cluster = None

    def __init__(self, *documents, name="prod-eu-1", unread=(), events=(), failure=None, synced=True):
        self._info = SourceInfo("cluster", name, Timing.LIVE, user="admin")
        self._documents, self._unread, self._events = documents, dict(unread), events
        self._failure, self._synced = failure, synced
        self.time, self.clock, self.closed = b.NOW, self, False

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.time += seconds
        self.emit(Heartbeat(self.time))

    def start(self, emit):
        self.emit = emit
        emit(Opened(self._info))
        if self._failure:
            raise self._failure
        self.send("ADDED", *self._documents)
        for kind in RECORD_TYPES:
            emit(Covered(self.time, kind, None, self._unread.get(kind, Read.COMPLETE)))
        for event in (*[Synced(self.time)] * self._synced, *self._events):
            emit(event)

    def send(self, type, *documents):
        for document in documents:
            self.emit(change(self.time, type, document))

    def close(self):
        self.closed = True


def demo(scenario=None, **options):
    """Its clock stands still, and its UIDs are the same in every run."""
    return DemoSource(scenario, realtime=False, **options)


def healthy_etcd():
    owner = b.csv(deployments=["etcd-operator"])
    return b.subscription(), owner, b.operator_group(targets=[b.HOME]), b.deployment(owner)


class _ClosingApp(ConsoleApp):
    CSS_PATH = ConsoleApp(Session(Documents())).css_path

    def on_unmount(self):
        self.workspace.session.close()


def console(source, contexts=None, *, namespace=None, silences=(), **settings):
    session = Session(source, namespace, silences)
    session.open_images = getattr(source, "open_images", None)
    return _ClosingApp(session, contexts, **settings)


def main_screen(app):
    return next((screen for screen in app.screen_stack if isinstance(screen, MainScreen)), None)


def selected(app):
    return main_screen(app).panes.selection.key


def shown(app):
    """The screen as plain text."""
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


async def wait_for(pilot, condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"Waited in vain for {what}:\n{shown(pilot.app)}"
        await pilot.pause(0.01)


async def until(pilot, words, seconds=60):
    await wait_for(pilot, lambda: words in shown(pilot.app), repr(words), seconds)


def _at_rest(app):
    screen, workspace = main_screen(app), app.workspace
    busy = (WorkerState.PENDING, WorkerState.RUNNING)
    if screen is None or any(worker.group != "follow" and worker.state in busy for worker in app.workers):
        return False
    if workspace.replay and screen.snapshot and screen.snapshot.synced:
        workspace.replay.wait()
    drawn, true = screen.snapshot, workspace.session.snapshot()
    if screen.failure or drawn is None:
        return bool(screen.failure)
    begun = true.synced or not getattr(workspace.session.source, "_synced", True)
    parts = ("source", "synced", "findings", "forest", "pending", "stale", "notices", "progress")
    same_moment = workspace.replay is None or drawn.time == true.time
    return begun and same_moment and all(getattr(drawn, part) == getattr(true, part) for part in parts)


async def settle(pilot):
    """Until the screen shows the session's present, and no worker but the endless ones is left."""
    for _ in range(2):
        await wait_for(pilot, lambda: _at_rest(pilot.app), "the screen to come to rest")
        await pilot.pause(0)


async def press(pilot, *names):
    for name in names:
        await pilot.press(name)
        await settle(pilot)


def keys(*names, then=None):
    """For `run_before`. `then` is text to wait for at the end."""

    async def script(pilot):
        await settle(pilot)
        await press(pilot, *names)
        if then:
            await until(pilot, then)

    return script


def drive(app, script, size=LARGE):
    async def run():
        async with app.run_test(size=size, notifications=True) as pilot:
            await settle(pilot)
            await script(pilot)

    asyncio.run(run())
