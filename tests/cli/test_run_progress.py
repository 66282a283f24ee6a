"""What a run prints while it waits."""

from console.cli.run_progress import run_progress
from console.engine.updates import Update
from tests.command import run


def test_each_wait_says_what_it_is_for_and_a_long_one_is_not_repeated_every_second(capsys):
    with run_progress() as on_update:
        for subject in ("the catalog", "the InstallPlan"):
            for waited in range(70):
                on_update(Update(0, "waiting", f"Waiting for {subject}", waited, 600))
    assert capsys.readouterr().err.splitlines() == [
        f"Waiting for {subject} [{waited}s, timeout 10m]"
        for subject in ("the catalog", "the InstallPlan")
        for waited in (2, 62)
    ]


def test_a_watch_says_how_long_it_takes():
    assert "Watching demo for 1s" in run("check", "--scenario", "healthy", "--watch-for", "1s").stderr
