import pytest

from console.config.theme import remembered_theme
from console.model import kinds
from console.model.errors import CannotProceed
from console.model.events import Covered, Read
from console.model.silence import Silence
from console.session.crash_logs import last_lines
from console.session.session import Session
from console.sources.files.source import FileSource
from console.timeline.replay import Replay
from tests import builders as b
from tests.command import run_json
from tests.files import as_lines, event, saved
from tests.widgets.harness import (
    SMALL,
    Documents,
    console,
    demo,
    drive,
    healthy_etcd,
    main_screen,
    press,
    selected,
    settle,
    shown,
    until,
    wait_for,
)
from widgets.app import Contexts

CYCLE = b.csv(phase="Pending", replaces="etcd.v1.0.0")
HOSTILE = "[red]x[/] [@click=app.quit]y[/] \x1b]0;owned\x07"


def test_n_visits_every_root_cause_and_goes_round():
    async def script(pilot):
        roots = [each.object.key for each in main_screen(pilot.app).snapshot.roots if each.counts]
        visited = []
        for _ in range(len(roots) + 1):
            visited.append(selected(pilot.app))
            await press(pilot, "n")
        assert visited == [*roots, roots[0]]

    drive(console(demo()), script)


def test_the_filter_and_problems_only_narrow_the_tree_and_escape_widens_it():
    async def script(pilot):
        await press(pilot, "/", *"keycloak", "enter")
        assert "keycloak-operator" in shown(pilot.app)
        assert "broker-operator" not in shown(pilot.app)
        await press(pilot, "escape", "ctrl+z")
        assert "keycloak-operator" not in shown(pilot.app)
        assert "broker-operator" in shown(pilot.app)
        await press(pilot, "escape")
        assert "sso" in shown(pilot.app)

    drive(console(demo("replaces-cycle")), script)


def test_a_fault_appears_and_clears_and_the_cursor_stays_where_it_was():
    source = Documents(*healthy_etcd())

    async def script(pilot):
        await press(pilot, "j", "j")
        before = selected(pilot.app)
        source.send("ADDED", b.subscription("a-first", "a-namespace", installed=""))
        source.send("MODIFIED", CYCLE)
        source.sleep(1)
        await until(pilot, "replaces-cycle")
        source.send("MODIFIED", b.csv(deployments=["etcd-operator"]))
        source.sleep(60)
        await until(pilot, "resolved")
        assert selected(pilot.app) == before

    drive(console(source), script)


def test_it_says_stale_only_while_a_watch_is_down():
    source = Documents(*healthy_etcd())

    async def script(pilot):
        assert "✔ No findings" in shown(pilot.app)
        source.emit(Covered(source.time, kinds.CSV, None, Read.STALE, "timed out"))
        await until(pilot, "STALE")
        assert "✔ No" not in shown(pilot.app)
        assert "● live" not in shown(pilot.app)
        source.emit(Covered(source.time, kinds.CSV, None, Read.COMPLETE))
        await until(pilot, "● live")
        assert "STALE" not in shown(pilot.app)

    drive(console(source), script)


@pytest.mark.parametrize("key", ["d", "o", "y", "t", "u"])
def test_markup_and_escapes_from_the_cluster_are_shown_as_text(key):
    failed = b.csv(phase="Failed", status={"reason": "Odd", "message": HOSTILE})
    source = Documents(b.subscription(spec={"channel": HOSTILE}), failed, b.operator_group(), name=HOSTILE)

    async def script(pilot):
        await press(pilot, key)
        header, *body = shown(pilot.app).splitlines()
        assert "[red]x[/]" in header
        assert key == "t" or "[red]x[/]" in "\n".join(body)
        assert "\x1b" not in shown(pilot.app)

    drive(console(source), script)


def test_a_silenced_finding_is_listed_with_its_reason_and_not_counted():
    silence = Silence(code="replaces-cycle", reason="TICKET-7")

    async def script(pilot):
        header, *body = shown(pilot.app).splitlines()
        assert "✖" not in header
        assert "TICKET-7" in "\n".join(body)

    drive(console(Documents(b.subscription(), CYCLE, b.operator_group()), silences=[silence]), script)


def test_a_click_selects_a_row():
    async def script(pilot):
        row = next(at for at, line in enumerate(shown(pilot.app).splitlines()) if "Sub broker-operator" in line)
        await pilot.click(offset=(20, row))
        await settle(pilot)
        assert selected(pilot.app) == kinds.Key(kinds.SUBSCRIPTION, "messaging", "broker-operator")

    drive(console(demo("replaces-cycle")), script)


def test_copy_takes_the_name_in_the_tree_and_the_text_in_a_tab():
    async def script(pilot):
        await press(pilot, "c")
        assert pilot.app.clipboard == "broker-operator.v7.9.1"
        await press(pilot, "y", "c")
        assert "replaces: broker-operator.v7.9.1" in pilot.app.clipboard

    drive(console(demo("replaces-cycle")), script)


def test_the_palette_runs_a_command():
    async def script(pilot):
        await press(pilot, "colon", *"yaml", "enter")
        assert "kind: ClusterServiceVersion" in shown(pilot.app)

    drive(console(demo("replaces-cycle")), script, SMALL)


def test_logs_are_searched_and_a_missing_previous_log_is_named():
    async def script(pilot):
        await press(pilot, "l")
        await until(pilot, "starting workers")
        await press(pilot, "/", *"lease", "enter")
        assert pilot.app.focused.search_text == "lease"
        await press(pilot, "p")
        await until(pilot, "before the last restart")
        await press(pilot, "s")
        assert "olm-operator" in shown(pilot.app)
        assert "catalog-operator" in shown(pilot.app)

    drive(console(demo("condition-name-wrong")), script)


def test_one_key_saves_a_recording_with_the_same_findings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    async def script(pilot):
        await press(pilot, "ctrl+s")
        (path,) = tmp_path.iterdir()
        replayed = {each["id"] for each in run_json("check", "--from", path)["findings"] if each["state"] == "active"}
        assert replayed == {each.id for each in main_screen(pilot.app).snapshot.findings if each.active}

    drive(console(demo("stale-owner-uid")), script)


def test_a_replay_jumps_to_a_finding_and_steps_past_its_cure(tmp_path):
    events = [
        *(event(0, "ADDED", each) for each in (b.subscription(), b.csv(), b.operator_group())),
        event(100, "MODIFIED", b.csv(phase="Pending", replaces="etcd.v1.0.0", phase_age=-100)),
        event(130, "MODIFIED", b.csv(phase_age=-130)),
    ]

    async def script(pilot):
        assert "↺ cycle" not in shown(pilot.app)
        await press(pilot, "left_square_bracket")
        await until(pilot, "↺ cycle")
        assert "paused" in shown(pilot.app)
        await press(pilot, "full_stop")
        await wait_for(pilot, lambda: "↺ cycle" not in shown(pilot.app), "the cure")

    drive(console(Replay(FileSource([str(saved(tmp_path / "events", as_lines(*events)))]))), script)


def test_nothing_of_the_old_cluster_survives_a_switch_of_context():
    old = Documents(b.subscription(), CYCLE, b.operator_group())
    new = Documents(b.subscription("grafana", "other", installed=""), name="prod-us-2")
    contexts = Contexts(lambda: ["prod-us-2"], lambda name: Session(new))

    async def script(pilot):
        await press(pilot, "C", "enter")
        await until(pilot, "prod-us-2 · admin")
        for key in ("T", "escape", "u", "escape"):
            await press(pilot, key)
            assert "etcd" not in shown(pilot.app)
            assert "prod-eu-1" not in shown(pilot.app)
        assert old.closed

    drive(console(old, contexts), script)


def test_a_context_that_cannot_be_opened_leaves_the_old_one_running():
    old = Documents(*healthy_etcd())

    def refuse(name):
        raise CannotProceed("The login has expired.")

    async def script(pilot):
        await press(pilot, "C", "enter")
        await until(pilot, "The login has expired.")
        assert "prod-eu-1" in shown(pilot.app)
        assert not old.closed

    drive(console(old, Contexts(lambda: ["prod-us-2"], refuse)), script)


def test_the_chosen_theme_is_remembered():
    async def script(pilot):
        await press(pilot, "ctrl+t", *"olm-light", "enter")
        await wait_for(pilot, lambda: remembered_theme() == "olm-light", "the theme to be saved")
        assert pilot.app.theme == "olm-light"

    drive(console(Documents(*healthy_etcd())), script)


@pytest.mark.parametrize("size", [(20, 5), (40, 12), (119, 30), (250, 70)], ids=str)
def test_no_size_breaks_a_view(size):
    async def script(pilot):
        for key in ("y", "t", "l", "u", "question_mark", "colon", "f", "ctrl+o"):
            await press(pilot, key, "escape")
        assert pilot.app.screen is main_screen(pilot.app)

    drive(console(demo("condition-name-flapping")), script, size)


@pytest.mark.parametrize("width", [80, 81, 100, 160])
def test_the_titles_of_the_upgrade_view_stand_over_their_columns(width):
    async def script(pilot):
        await press(pilot, "u")
        lines = shown(pilot.app).splitlines()
        titles, row = (next(line for line in lines if word in line) for word in ("Installed", "keycloak-operator"))
        assert (titles.index("Installed"), titles.index("Status")) == (row.index("25.0.2"), row.index("up to"))

    drive(console(demo("condition-name-flapping")), script, (width, 24))


def test_the_cursor_does_not_follow_a_finding_among_the_resolved_while_errors_are_active():
    cycles = [b.csv(f"op{number:02}.v1.0.0", replaces=f"op{number:02}.v1.0.0") for number in range(14)]
    source = Documents(b.operator_group(targets=[b.HOME]), *cycles)

    async def script(pilot):
        source.send("DELETED", *cycles[:12])
        await settle(pilot)
        assert selected(pilot.app).name == "op12.v1.0.0"
        assert main_screen(pilot.app).panes.findings.top == 0
        await press(pilot, "tab", "tab", "G")
        assert not main_screen(pilot.app).panes.selection.findings[0].active
        source.sleep(1)
        await settle(pilot)
        assert not main_screen(pilot.app).panes.selection.findings[0].active  # Someone who looks there may.
        source.send("ADDED", cycles[0])
        await settle(pilot)
        assert selected(pilot.app).name == "op00.v1.0.0"

    drive(console(source), script)


def test_a_crash_is_shown_with_the_end_of_its_log():
    async def script(pilot):
        (crash,) = (found for found in main_screen(pilot.app).snapshot.findings if found.facts.container)
        main_screen(pilot.app).panes.go_to_finding(crash.id)
        await until(pilot, f"Last log lines of container {crash.facts.container}")
        assert last_lines(pilot.app.workspace.session, crash)[-1][:40] in shown(pilot.app)

    drive(console(demo("upgrades")), script)


def test_notes_on_leftovers_do_not_push_the_operators_off_the_screen():
    leftovers = [b.obj(kinds.OPERATOR, f"gone{number}.elsewhere", None) for number in range(30)]

    async def script(pilot):
        await press(pilot, "g")
        assert "Sub etcd" in shown(pilot.app)
        assert "30 notes" in shown(pilot.app)

    drive(console(Documents(*healthy_etcd(), *leftovers)), script, SMALL)


def test_an_error_that_arrives_above_the_cursor_is_not_hidden_by_notes():
    leftovers = [b.obj(kinds.OPERATOR, f"gone{number}.elsewhere", None) for number in range(9)]
    source = Documents(b.operator_group(targets=[b.HOME]), *leftovers)

    async def script(pilot):
        source.send("ADDED", b.csv("op.v1.0.0", replaces="op.v1.0.0"))
        await settle(pilot)
        findings = main_screen(pilot.app).panes.findings
        assert (findings.rows[0].finding.severity, findings.cursor, findings.top) == ("error", 1, 0)

    drive(console(source), script, SMALL)


def _down(name):
    owner = b.csv(f"{name}.v1.0.0", deployments=[name])
    stopped = b.deployment(owner, name=name)
    stopped["spec"]["replicas"], stopped["status"] = 0, {}
    return b.subscription(name, installed=f"{name}.v1.0.0"), owner, stopped


@pytest.mark.parametrize("keys", [("tab", "tab", "G"), ("/", *"op03", "enter"), ("u",), ("y",)], ids="".join)
def test_an_operator_that_is_down_stays_on_a_small_screen_with_its_message(keys):
    cycles = [b.csv(f"op{number:02}.v1.0.0", replaces=f"op{number:02}.v1.0.0") for number in range(14)]
    source = Documents(b.operator_group(targets=[b.HOME]), *cycles, *_down("zookeeper"))

    async def script(pilot):
        await press(pilot, *keys)
        (down,) = (found for found in main_screen(pilot.app).snapshot.findings if found.operator_down)
        assert f"DOWN {b.HOME}/zookeeper: {down.message[:120]}" in " ".join(shown(pilot.app).split())
        source.send("MODIFIED", b.deployment(_down("zookeeper")[1], name="zookeeper"))
        await wait_for(pilot, lambda: "DOWN" not in shown(pilot.app), "the operator to recover")

    drive(console(source), script, SMALL)


def test_operators_that_are_down_and_do_not_fit_are_counted_and_named():
    source = Documents(b.operator_group(targets=[b.HOME]), *(part for n in range(8) for part in _down(f"op{n}")))

    async def script(pilot):
        lines = shown(pilot.app).splitlines()[1:7]
        assert all(f"/op{number}: " in line for number, line in enumerate(lines[:5]))
        assert "3 more: op5, op6, op7" in lines[5]
        await pilot.click(offset=(20, 3))
        await settle(pilot)
        assert selected(pilot.app).name == "op2"

    drive(console(source), script, SMALL)


def test_snapshot_of_operators_that_are_down(snap_compare):
    source = Documents(b.operator_group(targets=[b.HOME]), *_down("zookeeper"), *_down("kafka"))
    assert snap_compare(console(source), terminal_size=SMALL, run_before=settle)
