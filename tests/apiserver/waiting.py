"""Waiting on real servers, whose clocks cannot be injected."""

import time


def eventually(condition, what="the condition", seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Waited {seconds} s in vain for {what}.")
        time.sleep(0.02)
    return value
