"""Waiting on real servers, whose clocks cannot be injected."""

import time


def eventually(condition, what="the condition", seconds=30):
    """The first true value of `condition()`."""
    deadline, pause = time.monotonic() + seconds, 0.02
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {seconds} s in vain for {what}.")
        time.sleep(pause)
        pause = min(pause * 1.2, 0.2)
    return value
