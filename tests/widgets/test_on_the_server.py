"""The running console, on the real API server with its real garbage collector."""

import asyncio
from contextlib import closing, suppress

import pytest

from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model import kinds
from console.model.events import Change
from console.sources.live.source import LiveSource
from tests.apiserver.waiting import eventually
from tests.remedies.dancing import HOME, assert_working, dance, install
from tests.remedies.fixture import on_server
from tests.remedies.observers import Killed, Writes
from tests.widgets.guiding import confirm, repair, to_result, to_review
from tests.widgets.harness import console, drive, main_screen, press, shown, until, wait_for


@pytest.fixture
def app(olm, clean_apiserver):
    return console(LiveSource(connect(ConnectOptions(kubeconfig=str(clean_apiserver.kubeconfig)))))


def drawn(app, code):
    return [each for each in main_screen(app).snapshot.findings if each.active and each.code == code]


@pytest.mark.usefixtures("hurried")
@pytest.mark.parametrize(
    "code", ["stale-owner-uid", "condition-name-flapping", "replaces-cycle", "copied-csv-adopted", "copied-csv-missing"]
)
def test_a_founding_fault_appears_is_repaired_and_clears_without_a_restart(olm, app, code):
    session = app.workspace.session

    def let_its_grace_pass():
        """A grace that counts from a change seen under watch is not skipped."""
        eventually(
            lambda: session.watch_for(4) or any(found.code == code for found in session.snapshot().findings), code, 60
        )

    async def script(pilot):
        assert not drawn(app, code)
        await asyncio.to_thread(olm.run_scenario, code)
        await asyncio.to_thread(let_its_grace_pass)
        await wait_for(pilot, lambda: drawn(app, code), code)
        await pilot.press("/", *code, "enter", "n")
        await until(pilot, f"✖ {code}  ")
        await repair(pilot)
        assert "✔ VERIFIED" in shown(app)
        await press(pilot, "enter")
        await asyncio.to_thread(olm.pause, 20)
        assert not drawn(app, code)

    drive(app, script)


def test_a_loop_is_a_finding_as_soon_as_its_third_uid_has_come(olm, app):
    """In events and not in seconds, so that a slow machine cannot fail it."""
    session, judged = app.workspace.session, []

    def note(event, store):
        if isinstance(event, Change) and event.type == "ADDED" and event.record.key[::2] == child:
            judged.append("recreate-loop" in {each.code for each in session.snapshot().findings})

    child = (kinds.SUBSCRIPTION, "ocs-operator")
    parent = olm.install_family(HOME)

    async def script(pilot):
        session.observe(note)
        await asyncio.to_thread(olm.runbook_dance, parent)
        await wait_for(pilot, lambda: len(judged) > 3, "a fourth UID")
        assert judged[3]  # An observer sees an event before the store does.
        await until(pilot, "↻")

    drive(app, script)


@pytest.mark.usefixtures("short_waits")
def test_a_run_that_was_killed_is_offered_at_the_next_start(olm, clean_apiserver, app):
    subscription, csv = install(olm, "namespaced")
    spec = olm.fields(subscription).at("spec").raw
    with closing(on_server(clean_apiserver.kubeconfig)) as killed, suppress(Killed):
        Writes(killed.cluster).kill_at(9)
        dance(killed, subscription)

    async def script(pilot):
        await until(pilot, "A run on this cluster did not finish")
        await to_review(pilot, "enter")
        await confirm(pilot)
        await to_result(pilot)
        assert "✔ VERIFIED" in shown(app)

    drive(app, script)
    assert_working(olm, subscription, csv, spec)
