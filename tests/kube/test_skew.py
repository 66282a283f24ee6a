import time
from email.utils import formatdate

import pytest

from console.kube.skew import ClusterClock


class Ticks:
    value = 1000.0

    def __call__(self):
        return self.value


def answer(clock, server_time):
    clock.observe(formatdate(server_time, usegmt=True), asked=clock.ticks())


@pytest.mark.parametrize("skew", [-600, 600])
def test_the_first_answer_sets_the_time(skew):
    clock, server = ClusterClock(Ticks()), time.time() + skew
    answer(clock, server)
    assert clock.now() == pytest.approx(server, abs=1)


def test_answers_that_agree_and_dates_that_are_nonsense_move_nothing():
    clock = ClusterClock(ticks := Ticks())
    start = clock.now()
    for step in range(1, 20):
        ticks.value += 0.25
        answer(clock, start + step / 4)
        clock.observe("soon", ticks())
        assert clock.now() == pytest.approx(start + step / 4, abs=1e-3)


def test_a_later_correction_never_turns_time_back():
    clock = ClusterClock(ticks := Ticks())
    answer(clock, start := clock.now())
    answer(clock, start - 10)
    readings = []
    for _ in range(200):
        ticks.value += 1
        readings.append(clock.now())
    assert readings == sorted(readings)
    assert readings[-1] == pytest.approx(start - 10 + 200, abs=1)


def test_time_lost_while_the_laptop_slept_is_made_up_at_once():
    clock = ClusterClock(Ticks())
    answer(clock, start := clock.now())
    answer(clock, start + 3600)
    assert clock.now() == pytest.approx(start + 3600, abs=1)
