"""Several operators are marked in the upgrades view, reviewed as one plan, and run."""

import threading
from functools import partial

import pytest

from console.desired.apply import ApplyOptions, ApplyRun
from console.model import kinds
from console.sources.files.source import FileSource
from tests import builders as b
from tests.command import as_dump, run
from tests.desired.manifests import state_of, wanted
from tests.files import saved
from tests.remedies.observers import Writes
from tests.widgets.guiding import confirm, to_result, to_review
from tests.widgets.harness import SMALL, both_sizes, console, demo, drive, keys, press, settle, shown, until, wait_for
from widgets.guide import entry

MARK_TWO = ("u", "g", "j", "space", "space")  # postgres-operator and grafana-operator
BEFORE = {"postgres-operator": "5.5.1", "grafana-operator": "5.8.0", "vault-operator": "1.8.0"}
MANIFESTS = state_of(
    wanted("vault-operator", "1.9.0", "secrets", source="certified-operators"),
    wanted("postgres-operator", "5.5.1", "databases", source="certified-operators"),
    wanted("etcd", "0.9.4", "etcd", source="community-operators", startingCSV="etcdoperator.v0.9.4"),
)


def versions(source, *others):
    installed = {
        each["metadata"]["name"]: each["status"].get("installedCSV", "").rpartition(".v")[2]
        for each in source.cluster.list(kinds.SUBSCRIPTION)
    }
    return {name: installed.get(name) for name in (*BEFORE, *others)}


@pytest.fixture(autouse=True)
def one_lane_at_a_time(monkeypatch):
    """The demo's clock moves only when a run sleeps on it, so two lanes would use up each other's timeouts."""
    monkeypatch.setattr("widgets.apply.review.ApplyOptions", partial(ApplyOptions, parallel=1))


@pytest.fixture
def held_run(monkeypatch):
    """Holds a run at the first wait of its second operator, until the event is set."""
    release, execute = threading.Event(), ApplyRun.execute

    def held(applying, on_progress):
        def report(progress):
            on_progress(progress)
            if progress.key == list(applying.progress)[1] and progress.update and progress.update.waited > 10:
                release.held = True
                release.wait(120)

        return execute(applying, report)

    release.held = False
    monkeypatch.setattr(ApplyRun, "execute", held)
    yield release
    release.set()


async def review(pilot, *marking):
    await press(pilot, *marking, "U")
    await until(pilot, "copy as Markdown")


async def run_until_held(pilot, held_run, *marking):
    await review(pilot, *marking)
    await confirm(pilot)
    await wait_for(pilot, lambda: held_run.held, "the second operator to wait")


def test_only_the_marked_operators_are_upgraded_after_one_confirmation():
    source = demo("patch-night")
    writes = Writes(source.cluster)

    async def script(pilot):
        await review(pilot, *MARK_TWO)
        assert "2 to upgrade (2 hops)" in shown(pilot.app)
        await press(pilot, "enter", "enter", "escape", "enter")
        assert writes.made == []
        await pilot.press(*"yes", "enter")
        await until(pilot, "2 operators: 2 done")
        await press(pilot, "enter")
        assert "marked" not in shown(pilot.app)

    drive(console(source), script, SMALL)
    assert versions(source) == BEFORE | {"postgres-operator": "5.6.0", "grafana-operator": "5.9.2"}


def test_a_blocked_operator_stops_the_plan_until_it_is_left_out():
    async def script(pilot):
        await review(pilot, "u", "a")
        await press(pilot, "enter")
        assert "Confirm ─" not in shown(pilot.app)
        assert "blocked for sessions/redis-operator" in shown(pilot.app)
        await press(pilot, "x")
        await until(pilot, "enter confirm")
        assert "4 to upgrade (5 hops)" in shown(pilot.app)

    drive(console(demo("patch-night")), script)


def test_manifests_add_a_column_and_decide_the_versions():
    source = demo("patch-night")

    async def script(pilot):
        rows = {line.strip("│▌ ").partition(" ")[0]: line for line in shown(pilot.app).splitlines()}
        assert "→ 1.9.0" in rows["vault-operator"]
        assert "→" not in rows["postgres-operator"]
        assert all(words in rows["etcd"] for words in ("not installed", "→ 0.9.4"))
        await review(pilot, "a")
        await confirm(pilot)
        await until(pilot, "2 operators: 2 done")

    drive(console(source, manifests=MANIFESTS), script)
    assert versions(source, "etcd") == BEFORE | {"vault-operator": "1.9.0", "etcd": "0.9.4"}


def test_an_operator_whose_parent_decides_its_version_is_left_out():
    async def script(pilot):
        await review(pilot, "u", "a")
        assert "openshift-storage/ocs-operator is left out" in shown(pilot.app)

    drive(console(demo("healthy")), script)


@pytest.mark.parametrize("automatically", [False, True])
def test_after_a_failure_nothing_new_starts_and_the_operator_is_rolled_back(automatically):
    source = demo("patch-night")

    async def script(pilot):
        await review(pilot, *MARK_TWO)
        source.admin.registry.withheld.add(source.admin.bundles("postgres-operator")[1].image)
        await confirm(pilot, other_mode=automatically)
        await until(pilot, "✖ FAILED")
        assert "1 not started" in shown(pilot.app)
        if not automatically:
            await to_review(pilot, "b")
            await confirm(pilot)
            await to_result(pilot)

    drive(console(source), script)
    assert versions(source) == BEFORE


def test_a_run_cannot_be_left_by_accident_and_continues_after_ctrl_c(held_run):
    source = demo("patch-night")

    async def script(pilot):
        await run_until_held(pilot, held_run, *MARK_TWO, "j", "space")
        await pilot.press("escape", "q")
        await until(pilot, "A run is in progress")
        await pilot.press("ctrl+c")
        await until(pilot, "Aborting")
        held_run.set()
        await until(pilot, "▲ STOPPED")
        assert versions(source)["vault-operator"] == "1.8.0"
        await press(pilot, "r")
        await until(pilot, "enter confirm")
        await confirm(pilot)
        await until(pilot, "✔ DONE")

    drive(console(source), script)
    assert versions(source)["vault-operator"] == "1.10.0"


def test_an_aborted_run_says_what_it_has_done_and_is_offered_at_the_next_start(held_run):
    async def script(pilot):
        await run_until_held(pilot, held_run, *MARK_TWO)
        await pilot.press("a")
        held_run.set()
        await until(pilot, "▲ STOPPED")
        assert "Approve InstallPlan observability/" in shown(pilot.app)
        await press(pilot, "enter")
        entry.offer_unfinished(pilot.app, pilot.app.workspace.session)
        await until(pilot, "one part of an install or a combined upgrade")

    drive(console(demo("patch-night")), script)


def test_the_header_and_the_list_count_alike_and_a_waiting_upgrade_is_no_warning():
    async def script(pilot):
        await press(pilot, "u")
        assert shown(pilot.app).count(" 7 operators") == 2
        assert "▲" not in shown(pilot.app)
        row = next(line for line in shown(pilot.app).splitlines() if "vault-operator" in line)
        assert row.split()[-5:] == ["awaiting", "approval", "1.8.0", "1.9.0", "1.10.0"]

    drive(console(demo("patch-night")), script, SMALL)


def test_bad_manifests_are_reported_before_the_console_opens(tmp_path):
    result = run("--demo", "-f", tmp_path / "absent.yaml")
    assert (result.exit_code, "absent.yaml" in result.output) == (2, True)
    assert "Put -f after the command" in run("--demo", "-f", tmp_path, "check").output


def test_a_second_ctrl_c_quits_without_waiting(held_run):
    app = console(demo("patch-night"))

    async def script(pilot):
        await run_until_held(pilot, held_run, *MARK_TWO)
        await pilot.press("ctrl+c")
        assert app.return_code is None
        await pilot.press("ctrl+c")

    drive(app, script)
    assert app.return_code == 0


@pytest.mark.parametrize("restriction", ["READ-ONLY", "NO CLUSTER"])
def test_where_nothing_can_be_written_the_plan_can_only_be_copied(restriction, tmp_path):
    dump = saved(tmp_path / "dump.json", as_dump(b.subscription(), b.csv(), b.operator_group()))
    source = demo("patch-night", readonly=True) if restriction == "READ-ONLY" else FileSource([str(dump)])

    async def script(pilot):
        await review(pilot, "u", "g", "space")
        await press(pilot, "enter", "c")
        assert restriction in shown(pilot.app)
        assert "This plan cannot run, because olmconsole is" in " ".join(shown(pilot.app).split())
        assert "to continue" not in shown(pilot.app)
        assert pilot.app.clipboard.startswith("## ")

    drive(console(source), script)


@both_sizes
def test_snapshot_of_marked_operators(snap_compare, size):
    script = keys(*MARK_TWO, then="upgrade 2 marked")
    assert snap_compare(console(demo("patch-night")), terminal_size=size, run_before=script)


@both_sizes
def test_snapshot_of_the_wanted_versions(snap_compare, size):
    app = console(demo("patch-night"), manifests=MANIFESTS)
    assert snap_compare(app, terminal_size=size, run_before=keys("g", then="not installed"))


@both_sizes
def test_snapshot_of_the_combined_plan(snap_compare, size):
    script = keys("u", "a", "U", then="leave out blocked")
    assert snap_compare(console(demo("patch-night")), terminal_size=size, run_before=script)


@both_sizes
@pytest.mark.parametrize("stage", ["running", "done"])
def test_snapshot_of_a_run(snap_compare, size, stage, held_run):
    async def script(pilot):
        await settle(pilot)
        await run_until_held(pilot, held_run, *MARK_TWO, "j", "space")
        if stage == "done":
            held_run.set()
            await until(pilot, "✔ DONE")
        await settle(pilot)

    assert snap_compare(console(demo("patch-night")), terminal_size=size, run_before=script)


def test_a_manifest_with_an_older_version_needs_the_name_typed():
    manifests = state_of(wanted("keycloak-operator", "24.0.5", "sso", source="community-operators"))

    async def script(pilot):
        await review(pilot, "g")
        await press(pilot, "enter", *"yes", "enter")
        assert "Type keycloak-operator exactly" in shown(pilot.app)

    drive(console(demo("patch-night"), manifests=manifests), script)
