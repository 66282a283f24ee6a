"""Take the screenshots from the real app, on the demo: `python -m screenshots.make`."""

import os
import tempfile
from pathlib import Path

from tests.widgets.guiding import repair, to_review
from tests.widgets.harness import LARGE, SMALL, console, demo, drive, press


async def _dance(pilot):
    await to_review(pilot, "ctrl+o")


async def _preview(pilot):
    await press(pilot, "u", "g", "j", "v")


SHOTS = {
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

    drive(console(demo(scenario)), script, size)


with tempfile.TemporaryDirectory() as state:
    os.environ["XDG_STATE_HOME"] = state
    for name, shot in SHOTS.items():
        take(name, *shot)
