"""The ways in agree: a dry run with its run, the console with the command line, and `fix` with `approve`."""

import json

import pytest

from console.analysis.operators import operator_state
from console.demo.names import SCENARIOS
from console.engine.archive import Archive, runs_folder
from console.model import kinds
from console.model.csv import Csv
from console.model.subscription import Subscription
from console.operations import goals
from console.session.fresh import FreshView
from tests.command import run
from tests.operations.test_upgrade import ALPHA, BETA, HOME, held_at_first, plan_of, publish
from tests.remedies.fixture import in_memory, shared_with_commands
from tests.widgets.guiding import confirm, to_result
from tests.widgets.harness import console, demo, drive, press, shown, until
from widgets.guide import entry

_NEEDS_BETA = {
    "spec": {
        "customresourcedefinitions": {"required": [{"name": "things.beta.example", "version": "v1", "kind": "Thing"}]}
    }
}


def upgraded(admin):
    publish(admin)
    admin.install("alpha", HOME, channel="stable-1.0.0")
    admin.upgrade(ALPHA, "stable-2.0.0")


def crashing(admin):
    held_at_first(admin, ALPHA)
    admin.break_pod(admin.pod(HOME, "name=alpha"))
    admin.pause(60)


SITUATIONS = {
    "waits": lambda admin: held_at_first(admin, ALPHA),
    "blocked": lambda admin: held_at_first(admin, ALPHA, alpha2={"modes": ("AllNamespaces",)}),
    "workaround": lambda admin: held_at_first(admin, ALPHA, alpha2={"selector_label": "app"}),
    "neighbour is blocked": lambda admin: held_at_first(admin, BETA, ALPHA, beta2={"modes": ("AllNamespaces",)}),
    "needs its neighbour": lambda admin: held_at_first(admin, BETA, ALPHA, alpha2={"csv_patch": _NEEDS_BETA}),
    "crashing": crashing,
    "upgraded": upgraded,
}
COMMANDS = {
    "upgrade": ("upgrade", "alpha"),
    "upgrade --to": ("upgrade", "alpha", "--to", "3.0.0"),
    "reinstall": ("upgrade", "alpha", "--to", "2.0.0", "--reinstall"),
    "approve": ("approve", "PLAN"),
    "fix": ("fix", "approval-pending"),
    "set": ("set", "alpha", "--channel", "stable-4.0.0"),
    "dance": ("dance", "alpha"),
    "rollback": ("rollback", "alpha"),
    "uninstall": ("uninstall", "alpha"),
}


@pytest.fixture
def cluster(monkeypatch, tmp_path_factory):
    """Gives a new cluster in a situation, for the commands that follow, with no runs yet."""

    def start(situation):
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        repair = shared_with_commands(in_memory(), monkeypatch)
        SITUATIONS[situation](repair.admin)
        repair.admin.pause(60)
        return repair

    return start


def command(repair, name, *options):
    words = (plan_of(repair, ALPHA).name if word == "PLAN" else word for word in COMMANDS[name])
    return run(*words, "-n", HOME, "--demo", *options)


def plans_run():
    return [attempt.plan for journal in Archive(runs_folder(demo=True)).journals() for attempt in journal.attempts]


def headlines(plan):
    return [step.headline() for step in plan.steps]


def predicted_steps(repair, name):
    """None if the dry run says that the run would be refused."""
    result = command(repair, name, "--dry-run")
    if "Preview of" in result.stdout and not result.stdout.startswith("#"):
        predicted = json.loads(command(repair, name, "--dry-run", "-o", "json").stdout)
        avoided = any(blocker["automatic"] for found in predicted["operators"] for blocker in found["blockers"])
        assert result.exit_code == int(bool(predicted["run"]["refusal"]) or avoided)
        return None if predicted["run"]["refusal"] else predicted["run"]["steps"]
    comments = " ".join(line[1:].strip() for line in result.stdout.splitlines() if line.startswith("#"))
    return None if result.exit_code else comments


@pytest.mark.parametrize("situation", SITUATIONS)
@pytest.mark.parametrize("name", COMMANDS)
def test_the_dry_run_predicts_the_run(cluster, name, situation):
    repair = cluster(situation)
    predicted = predicted_steps(repair, name)
    assert plans_run() == []

    result = command(repair, name, "--yes")

    if predicted is None:
        assert (result.exit_code, plans_run()) == (1, []), result.output
    elif not plans_run():
        assert (result.exit_code, result.stdout.strip() in command(repair, name, "--dry-run").stdout) == (0, True), (
            result.output
        )
    elif isinstance(predicted, list):
        assert headlines(plans_run()[0]) == predicted
    else:
        assert all(f"{number}. {line}." in predicted for number, line in enumerate(headlines(plans_run()[0]), 1))


@pytest.mark.parametrize("situation", [name for name in SITUATIONS if name != "upgraded"])
def test_fix_does_what_approve_does(cluster, situation):
    results = []
    for name in ("approve", "fix"):
        result = command(cluster(situation), name, "--yes")
        plans = [(headlines(plan), plan.hold, plan.verify_timeout, plan.healthy) for plan in plans_run()]
        changes = result.stdout.partition("\nWhat ")[2].partition("pre-flight")[0]
        results.append((result.exit_code, changes, plans))
    assert results[0] == results[1]
    assert "→" in results[0][1]


def automatic(admin):
    publish(admin)
    admin.install("alpha", HOME, channel="stable-1.0.0")


@pytest.mark.parametrize(
    ("situation", "words", "goal"),
    [
        (
            automatic,
            ("upgrade", "alpha", "--to", "3.0.0", "--channel", "stable"),
            goals.UpgradeGoal(ALPHA, "3.0.0", "stable"),
        ),
        (SITUATIONS["workaround"], ("approve", "PLAN"), goals.ApproveGoal),
        (upgraded, ("rollback", "alpha"), goals.RollbackGoal(ALPHA)),
        (upgraded, ("dance", "alpha"), goals.DanceGoal(ALPHA)),
    ],
    ids=["upgrade", "approve", "rollback", "dance"],
)
def test_the_console_does_and_says_what_the_command_does(monkeypatch, tmp_path, situation, words, goal):
    repair = shared_with_commands(in_memory(), monkeypatch)
    situation(repair.admin)
    plan = plan_of(repair, ALPHA)
    printed = run(*(plan.name if word == "PLAN" else word for word in words), "-n", HOME, "--yes", "--demo")
    assert printed.exit_code == 0, printed.output
    by_command = plans_run()
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    source = demo("empty")

    async def steps(pilot):
        situation(source.admin)
        entry.start_goal(pilot.app, pilot.app.workspace.session, goal(plan) if goal is goals.ApproveGoal else goal)
        for _ in by_command:
            await until(pilot, "What changes")
            await confirm(pilot)
            await to_result(pilot)
            screen = " ".join(shown(pilot.app).split())
            await press(pilot, "n")
        assert ("next hop" in screen, "from Automatic to Manual" in screen) == (
            False,
            "from Automatic to Manual" in printed.stdout,
        )

    drive(console(source), steps)
    assert list(map(headlines, plans_run())) == list(map(headlines, by_command))


def test_after_a_rollback_the_console_offers_no_next_hop():
    source = demo("empty")

    async def steps(pilot):
        held_at_first(source.admin, ALPHA, alpha2={"crashes": True})
        entry.start_goal(pilot.app, pilot.app.workspace.session, goals.UpgradeGoal(ALPHA, "4.0.0"))
        for key in ("b", "n"):
            await until(pilot, "What changes")
            await confirm(pilot)
            await to_result(pilot)
            assert "next hop" not in shown(pilot.app)
            await press(pilot, key)
        assert "is rolled back to alpha.v1.0.0" in shown(pilot.app)

    drive(console(source), steps)


def assert_fresh_matches_watched(session):
    with session.reading() as watched:
        keys = [record.key for type in (Subscription, Csv) for record in watched.all(type)]
        assert keys
        for key in keys:
            fresh, seen = operator_state(FreshView(session).partial, key), operator_state(watched, key)
            assert (fresh and fresh[2:]) == (seen and seen[2:]), key


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_fresh_view_judges_each_operator_as_the_watched_one_does(scenario):
    assert_fresh_matches_watched(in_memory(scenario).session)


def test_so_it_does_with_a_deployment_gone_under_a_succeeded_csv(repair):
    held_at_first(repair.admin, ALPHA)
    repair.admin.break_pod(repair.admin.pod("olm", "app=olm-operator"))
    repair.admin.delete(kinds.Key(kinds.DEPLOYMENT, HOME, "alpha"))
    assert operator_state(FreshView(repair.session), ALPHA).down
    assert_fresh_matches_watched(repair.session)
