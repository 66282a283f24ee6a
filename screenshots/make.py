"""Take the screenshots from the real app, on the demo: `python -m screenshots.make [NAME...]`."""

import os
import sys
import tempfile
from pathlib import Path

from console.demo.source import DemoSource
from tests.widgets.guiding import confirm, repair, to_review
from tests.widgets.harness import LARGE, SMALL, console, drive, press, until


async def _dance(pilot):
    await to_review(pilot, "ctrl+o")


async def _preview(pilot):
    await press(pilot, "u", "g", "j", "v")


async def _patch_night(pilot):
    await press(pilot, "u", "a", "U")
    await until(pilot, "leave out blocked")
    await press(pilot, "x")
    await until(pilot, "enter confirm")
    await confirm(pilot)
    await until(pilot, "3 done", seconds=180)
    await until(pilot, "waited 9s", seconds=60)


SHOTS = {
    "patch-night": ("patch-night", (150, 16), _patch_night),
    "upgrades": ("upgrades", (140, 24), _preview),
    "console": (None, LARGE, press),
    "small": ("condition-name-flapping", SMALL, press),
    "dance": ("csv-unreferenced", (160, 36), _dance),
    "verified": ("stale-owner-uid", (160, 40), repair),
}


def take(name, scenario, size, reach):
    async def script(pilot):
        await reach(pilot)
        # Some renderers drop leading spaces without this.
        snapshot = pilot.app.export_screenshot().replace("<svg ", '<svg xml:space="preserve" ', 1)
        Path(__file__).with_name(f"{name}.svg").write_text(snapshot, encoding="utf-8")

    # Operators are upgraded side by side only on a clock that runs by itself.
    drive(console(DemoSource(scenario, realtime=name == "patch-night")), script, size)


with tempfile.TemporaryDirectory() as state:
    os.environ["XDG_STATE_HOME"] = state
    for name in sys.argv[1:] or SHOTS:
        take(name, *SHOTS[name])
