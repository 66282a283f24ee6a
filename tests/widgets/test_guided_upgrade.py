"""The guide takes an upgrade from hop to hop."""

from console.model import kinds
from console.model.kinds import Key
from tests.widgets.guiding import confirm, to_result
from tests.widgets.harness import console, demo, drive, press, shown, until
from widgets.guide import entry

VAULT = Key(kinds.SUBSCRIPTION, "secrets", "vault-operator")


def test_each_hop_is_previewed_and_the_last_offers_no_next():
    async def steps(pilot):
        entry.upgrade(pilot.app, pilot.app.workspace.session, VAULT, to="1.10.0")
        for version, further in (("1.9.0", True), ("1.10.0", False)):
            await until(pilot, f"→ {version}")
            await confirm(pilot)
            await to_result(pilot)
            assert f"vault-operator.v{version} has been healthy" in shown(pilot.app)
            assert ("next hop" in shown(pilot.app)) == further
            await press(pilot, "n")

    drive(console(demo("upgrades")), steps)
