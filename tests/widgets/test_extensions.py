"""ClusterExtensions in the tree and in the upgrades view."""

from console.model import kinds
from console.model.kinds import Key
from tests.widgets.guiding import confirm, to_result
from tests.widgets.harness import both_sizes, console, demo, drive, keys, press, shown, until

KEDA = ("u", "g", "j")


@both_sizes
def test_snapshot_of_the_tree(snap_compare, size):
    assert snap_compare(console(demo("extensions")), terminal_size=size, run_before=keys(then="reloader"))


@both_sizes
def test_snapshot_of_the_upgrades_view(snap_compare, size):
    assert snap_compare(console(demo("extensions")), terminal_size=size, run_before=keys(*KEDA, then="keda (v1)"))


def test_an_extension_is_previewed_and_upgraded_to_the_chosen_version():
    source = demo("extensions")

    async def script(pilot):
        await press(pilot, *KEDA, "v")
        assert "✖ 2.16.0" in shown(pilot.app)
        await press(pilot, "U", *"2.14", "enter")
        await until(pilot, "enter confirm")
        await confirm(pilot)
        await to_result(pilot)

    drive(console(source), script)
    assert source.admin.read(Key(kinds.CLUSTER_EXTENSION, "", "keda"), "status.install.bundle.version") == "2.14.0"
