from tests.widgets.harness import LARGE, SMALL, both_sizes, console, demo, drive, keys, press, shown, until

VAULT, TEMPO = ("u", "g", "j"), ("u", "G")


@both_sizes
def test_the_preview_of_a_good_upgrade(snap_compare, size):
    script = keys(*VAULT, "v", then="No failure is predicted")
    assert snap_compare(console(demo("upgrades")), terminal_size=size, run_before=script)


def test_a_predicted_failure(snap_compare):
    script = keys(*TEMPO, "v", then="predicted to fail")
    assert snap_compare(console(demo("upgrades")), terminal_size=SMALL, run_before=script)


def test_it_opens_on_the_selected_operator_and_a_preview_is_never_shown_for_another():
    async def script(pilot):
        await press(pilot, "u")
        assert "Subscription streaming/kafka-operator" in shown(pilot.app)
        await press(pilot, "v")
        assert "No InstallPlan waits for kafka-operator" in shown(pilot.app)
        await press(pilot, "j", "v")
        await until(pilot, "predicted to fail")
        await press(pilot, "tab", "k")
        assert "predicted to fail" not in shown(pilot.app)
        await press(pilot, "j", "v", "escape")
        assert "Subscription tracing/tempo-operator" in shown(pilot.app)
        await press(pilot, "escape")
        assert "Findings" in shown(pilot.app)

    drive(console(demo("upgrades")), script, LARGE)
