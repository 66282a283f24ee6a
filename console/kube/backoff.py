"""Increasing delays between retries, with jitter, so that many watches do not reconnect at the same moment."""

import random


class Backoff:
    def __init__(self, first: float, most: float) -> None:
        self._first = first
        self._most = most
        self._pause = first

    def next(self) -> float:
        pause, self._pause = self._pause, min(self._pause * 2, self._most)
        return pause * random.uniform(0.5, 1)

    def reset(self) -> None:
        self._pause = self._first
