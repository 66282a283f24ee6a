from console.model.findings import Severity
from tests.widgets.guiding import confirm, repair, to_result
from tests.widgets.harness import LARGE, SMALL, both_sizes, console, demo, drive, keys, main_screen, press, shown, until

VAULT, TEMPO = ("u", "g", "j"), ("u", "G")


@both_sizes
def test_the_preview_of_a_good_upgrade(snap_compare, size):
    script = keys(*VAULT, "v", then="No failure is predicted")
    assert snap_compare(console(demo("upgrades")), terminal_size=size, run_before=script)


def test_the_route_of_the_selected_operator(snap_compare):
    assert snap_compare(console(demo("upgrades")), terminal_size=SMALL, run_before=keys(*VAULT, then="Press v"))


def test_a_predicted_failure(snap_compare):
    script = keys(*TEMPO, "v", then="predicted to fail")
    assert snap_compare(console(demo("upgrades")), terminal_size=SMALL, run_before=script)


def test_it_opens_on_the_selected_operator_and_a_preview_is_never_shown_for_another():
    async def script(pilot):
        await press(pilot, "u")
        assert "Subscription streaming/kafka-operator" in shown(pilot.app)
        await press(pilot, "v")
        assert "kafka-operator has no upgrade to preview" in shown(pilot.app)
        await press(pilot, "j", "v")
        await until(pilot, "predicted to fail")
        await press(pilot, "tab", "k")
        assert "predicted to fail" not in shown(pilot.app)
        await press(pilot, "j", "v", "escape")
        assert "Subscription tracing/tempo-operator" in shown(pilot.app)
        await press(pilot, "escape")
        assert "Findings" in shown(pilot.app)

    drive(console(demo("upgrades")), script, LARGE)


def test_the_targets_on_offer(snap_compare):
    script = keys(*VAULT, "U", then="latest in stable")
    assert snap_compare(console(demo("upgrades")), terminal_size=SMALL, run_before=script)


def version_of(app, name):
    return next(node for node in main_screen(app).snapshot.forest.walk() if node.key.name == name).release.split()[0]


def test_an_upgrade_stops_at_the_target_that_was_chosen_for_the_row_under_the_cursor():
    async def script(pilot):
        await press(pilot, *VAULT, "U", *"1.9", "enter")
        await until(pilot, "vault-operator: 1.8.0 → 1.9.0")
        await confirm(pilot)
        await to_result(pilot)
        await press(pilot, "escape")
        assert version_of(pilot.app, "vault-operator") == "1.9.0"

    drive(console(demo("upgrades")), script)


def test_one_key_rolls_a_crashing_upgrade_back():
    async def script(pilot):
        await press(pilot, "u")
        await repair(pilot, "R")
        await press(pilot, "escape")
        assert version_of(pilot.app, "kafka-operator") == "0.40.0"
        assert not main_screen(pilot.app).snapshot.fails(Severity.ERROR)

    drive(console(demo("upgrades")), script)


def test_a_plan_that_waits_is_approved_after_its_preview_and_not_called_a_fix():
    async def script(pilot):
        await press(pilot, "/", *"vault", "enter", "n")
        assert "f approve" in shown(pilot.app)
        await press(pilot, "f")
        await until(pilot, "No failure is predicted")

    drive(console(demo("upgrades")), script)
