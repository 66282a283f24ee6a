"""The guide takes an upgrade from hop to hop."""

import pytest

from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import UpgradeGoal
from tests.widgets.guiding import confirm, to_result
from tests.widgets.harness import LARGE, console, demo, drive, press, settle, shown, until
from widgets.guide import entry

VAULT = Key(kinds.SUBSCRIPTION, "secrets", "vault-operator")


def test_each_hop_is_previewed_and_the_last_offers_no_next():
    async def steps(pilot):
        entry.start_goal(pilot.app, pilot.app.workspace.session, UpgradeGoal(VAULT, "1.10.0"))
        for version, further in (("1.9.0", True), ("1.10.0", False)):
            await until(pilot, f"→ {version}")
            await confirm(pilot)
            await to_result(pilot)
            assert f"vault-operator.v{version} has been healthy" in shown(pilot.app)
            assert ("next hop" in shown(pilot.app)) == further
            await press(pilot, "n")

    drive(console(demo("upgrades")), steps)


@pytest.mark.parametrize("screen", ["review", "failed"])
def test_screen_of_a_hop(snap_compare, screen):
    source = demo("upgrades")

    async def script(pilot):
        await settle(pilot)
        entry.start_goal(pilot.app, pilot.app.workspace.session, UpgradeGoal(VAULT, "1.10.0"))
        await until(pilot, "→ 1.9.0")
        if screen == "failed":
            source.admin.registry.withheld.add(source.admin.bundles(VAULT.name)[1].image)
            await confirm(pilot)
            await to_result(pilot)
            assert "b roll back" in shown(pilot.app)
        await settle(pilot)

    assert snap_compare(console(source), terminal_size=LARGE, run_before=script)
