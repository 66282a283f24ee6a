import threading

import pytest

from console.engine.refusal import NothingToDo
from console.engine.updates import Update
from console.model import kinds
from console.model.kinds import Key
from console.remedies.repairs import Repairs
from console.sources.files.source import FileSource
from tests import builders as b
from tests.checks.cases import CASES
from tests.command import as_dump
from tests.files import saved
from tests.remedies.observers import Writes, leftovers
from tests.widgets.guiding import confirm, repair, to_result, to_review
from tests.widgets.harness import Documents, both_sizes, console, demo, drive, main_screen, press, settle, shown, until
from widgets.guide import entry

ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")


def active(pilot):
    return [each.code for each in pilot.app.workspace.session.snapshot().findings if each.counts]


async def _remedies(pilot):
    await press(pilot, "f")
    await until(pilot, "✔ ready")


async def _review(pilot):
    await to_review(pilot, "ctrl+o")


async def _step(pilot):
    await _review(pilot)
    await press(pilot, "tab", "j", "j")
    await until(pilot, "Step 3")


async def _confirm(pilot):
    await _review(pilot)
    await press(pilot, "enter", *"etc", "enter")
    await until(pilot, "Type etcd exactly")


async def _paused(pilot):
    await _review(pilot)
    await confirm(pilot, other_mode=True)
    await until(pilot, "Next: Check that no other tool approves")
    await pilot.press("s")
    await until(pilot, "Next: Record this run")
    await pilot.press("s")
    await until(pilot, "Next: Create temporary copies")
    await pilot.press("s")
    await until(pilot, "Next: Wait for ")


async def _stopped(pilot):
    await _paused(pilot)
    await pilot.press("a")
    await until(pilot, "STOPPED")


async def _unfinished(pilot):
    await _stopped(pilot)
    await press(pilot, "enter")
    entry.offer_unfinished(pilot.app, pilot.app.workspace.session)
    await until(pilot, "did not finish")


async def _cured(pilot):
    await repair(pilot, "ctrl+o")
    await until(pilot, "VERIFIED")


async def _choice(pilot):
    await press(pilot, "f")
    await until(pilot, "● Choose")


async def _refused(pilot):
    await press(pilot, "ctrl+o")
    await until(pilot, "Why this is refused")


async def _commands(pilot):
    await to_review(pilot)
    await press(pilot, "tab")
    await until(pilot, "Equivalent commands")


SCREENS = {
    "remedies": ("csv-unreferenced", _remedies),
    "choice": ("operatorgroup-multiple", _choice),
    "review": ("csv-unreferenced", _review),
    "step": ("csv-unreferenced", _step),
    "refused": ("deployment-not-ready", _refused),
    "read-only": ("replaces-cycle", _commands),
    "confirm": ("csv-unreferenced", _confirm),
    "paused": ("csv-unreferenced", _paused),
    "stopped": ("csv-unreferenced", _stopped),
    "unfinished": ("csv-unreferenced", _unfinished),
    "cured": ("csv-unreferenced", _cured),
}


@both_sizes
@pytest.mark.parametrize("screen", SCREENS)
def test_screen(snap_compare, size, screen):
    scenario, reach = SCREENS[screen]

    async def script(pilot):
        await settle(pilot)
        await reach(pilot)
        await settle(pilot)

    assert snap_compare(console(demo(scenario, readonly=screen == "read-only")), terminal_size=size, run_before=script)


def test_every_fault_of_the_default_demo_is_cured_with_f():
    async def script(pilot):
        for _ in range(5):
            await press(pilot, "n")
            await repair(pilot)
            assert "✔ VERIFIED" in shown(pilot.app)
            await press(pilot, "enter")
        assert active(pilot) == []

    drive(console(demo()), script)


def test_nothing_is_written_before_the_name_is_typed():
    source = demo("csv-unreferenced")
    writes = Writes(source.cluster)

    async def script(pilot):
        await _review(pilot)
        await press(pilot, "enter", "enter", *"yes", "enter", "escape", "escape")
        assert pilot.app.screen is main_screen(pilot.app)
        assert writes.made == []

    drive(console(source), script)


@both_sizes
def test_a_review_opens_without_passed_checks_or_json_and_has_each_one_key_away(size):
    async def script(pilot):
        await to_review(pilot)
        assert "checks passed" in shown(pilot.app)
        assert not any(detail in shown(pilot.app) for detail in ("Checks that passed", "kubectl", '{"'))
        await press(pilot, "v")
        assert "Checks that passed" in shown(pilot.app)
        await press(pilot, "v", "tab")
        assert "Step 1" in shown(pilot.app)

    drive(console(demo("replaces-cycle")), script, size)


def test_a_review_says_what_planning_is_waiting_for(monkeypatch):
    shown_once = threading.Event()

    def waiting(repairs, goal, on_update):
        on_update(Update(0, "waiting", "Waiting for OLM to create an InstallPlan", 12, 120))
        shown_once.wait(60)
        raise NothingToDo("It is up to date.")

    monkeypatch.setattr(Repairs, "propose_goal", waiting)

    async def script(pilot):
        await pilot.press("ctrl+o")
        await until(pilot, "Waiting for OLM to create an InstallPlan")
        assert "waited 12s, timeout 2m" in shown(pilot.app)
        shown_once.set()
        await until(pilot, "It is up to date.")

    drive(console(demo("csv-unreferenced")), script)


def test_read_only_gives_the_commands_and_no_confirmation():
    async def script(pilot):
        await to_review(pilot)
        await press(pilot, "enter", "c")
        assert "to continue" not in shown(pilot.app)
        assert "kubectl" in pilot.app.clipboard

    drive(console(demo("replaces-cycle", readonly=True)), script)


def test_a_file_gives_the_commands(tmp_path):
    cycle = b.csv(phase="Pending", replaces="etcd.v1.0.0")
    dump = saved(tmp_path / "dump.json", as_dump(b.subscription(), cycle, b.operator_group()))

    async def script(pilot):
        await to_review(pilot)
        assert "NO CLUSTER" in shown(pilot.app)
        await press(pilot, "tab")
        assert "kubectl" in shown(pilot.app)

    drive(console(FileSource([str(dump)])), script)


@pytest.mark.parametrize(("key", "verdict", "left"), [("r", "VERIFIED", []), ("u", "UNDONE", ["csv-unreferenced"])])
def test_an_aborted_run_is_resumed_or_undone_from_its_result(key, verdict, left):
    source = demo("csv-unreferenced")

    async def script(pilot):
        await _stopped(pilot)
        assert leftovers(source.cluster)
        await to_review(pilot, key)
        await confirm(pilot)
        await to_result(pilot)
        assert f"✔ {verdict}" in shown(pilot.app)
        source.clock.sleep(60)  # What the unfinished dance stood for gets its grace before it is a finding again.
        await settle(pilot)
        assert (leftovers(source.cluster), active(pilot)) == ([], left)
        assert Repairs(pilot.app.workspace.session).unfinished() == []

    drive(console(source), script)


def test_a_running_repair_cannot_be_left_by_accident_and_ctrl_c_stops_it():
    async def script(pilot):
        await _paused(pilot)
        await pilot.press("escape", "q")
        await until(pilot, "A run is in progress")
        await pilot.press("ctrl+c")
        await until(pilot, "olmconsole runs resume")

    drive(console(demo("csv-unreferenced")), script)


def test_f_says_why_where_there_is_no_safe_repair():
    async def script(pilot):
        await press(pilot, "f")
        await until(pilot, "There is no safe automatic repair")

    drive(console(Documents(*CASES["crd-stored-version-dropped"].faulty, b.operator_group())), script)
