"""The catalogs are searched, and the selected package is installed."""

from console.model import kinds
from console.model.kinds import Key
from console.sources.files.source import FileSource
from tests.command import as_dump
from tests.files import saved
from tests.widgets.guiding import confirm
from tests.widgets.harness import (
    SMALL,
    both_sizes,
    console,
    demo,
    drive,
    healthy_etcd,
    keys,
    press,
    shown,
    until,
)


async def search(pilot, word):
    await press(pilot, "S", *word)


def test_a_package_is_found_and_installed_from_the_chosen_channel():
    source = demo("healthy")

    async def script(pilot):
        await search(pilot, "Kafka")
        assert "1 package" in shown(pilot.app)
        await press(pilot, "enter", *"events", "tab", "enter")
        await until(pilot, "events/kafka-operator: install 0.40.0")
        assert source.cluster.get(Key(kinds.NAMESPACE, "", "events")) is None
        await confirm(pilot)
        await until(pilot, "✔ DONE")

    drive(console(source), script, SMALL)
    assert source.admin.read(Key(kinds.CSV, "events", "kafka-operator.v0.40.0"), "status.phase") == "Succeeded"


def test_a_bad_namespace_is_explained_and_an_installed_package_is_left_alone():
    async def script(pilot):
        await search(pilot, "keycloak")
        await press(pilot, "enter", *"My_NS", "enter")
        assert "lower-case letters" in shown(pilot.app)
        await press(pilot, "ctrl+u", *"sso", "enter")
        assert "already installed" in shown(pilot.app)
        await press(pilot, "escape")
        assert "1 package" in shown(pilot.app)

    drive(console(demo("healthy")), script)


def test_a_search_says_so_when_the_catalogs_could_not_be_read(tmp_path):
    dump = saved(tmp_path / "dump.json", as_dump(*healthy_etcd()))

    async def script(pilot):
        await search(pilot, "etcd")
        await press(pilot, "enter")
        assert "not every catalog was searched" in shown(pilot.app)

    drive(console(FileSource([str(dump)])), script)


@both_sizes
def test_snapshot_of_a_search(snap_compare, size):
    assert snap_compare(console(demo("healthy")), terminal_size=size, run_before=keys("S", *"op", then="packages"))


def test_snapshot_of_the_namespace_prompt(snap_compare):
    script = keys("S", *"vault", "enter", then="Namespace")
    assert snap_compare(console(demo("healthy")), terminal_size=SMALL, run_before=script)
