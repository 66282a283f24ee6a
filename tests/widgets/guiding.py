"""Takes the guide through a repair by its keys."""

from tests.widgets.harness import press, shown, until, wait_for
from widgets.guide.confirm import Confirm
from widgets.guide.options import OptionsScreen
from widgets.guide.result import ResultScreen


async def to_review(pilot, key="f"):
    """With the first answer to each question on the way."""
    await press(pilot, key)
    while isinstance(pilot.app.screen, OptionsScreen):
        await press(pilot, "enter")
    await until(pilot, "What changes")


async def confirm(pilot, *, other_mode=False):
    await press(pilot, "enter")
    await pilot.press(*["tab"] * other_mode)
    while isinstance(pilot.app.screen, Confirm):
        answer = shown(pilot.app).partition("Type ")[2].split()[0]
        await pilot.press(*answer, "enter")
        await pilot.pause()


async def to_result(pilot):
    await wait_for(pilot, lambda: isinstance(pilot.app.screen, ResultScreen), "the run to end", 180)
    await until(pilot, "Before")


async def repair(pilot, key="f"):
    await to_review(pilot, key)
    await confirm(pilot)
    await to_result(pilot)
