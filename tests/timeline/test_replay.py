from contextlib import closing

import pytest

from console.model.events import Opened
from console.model.parsing import key_of
from console.session.session import Session
from console.sources.files.source import FileSource
from console.timeline import cursor
from console.timeline.replay import Replay
from console.timeline.timeline import Timeline
from tests.builders import NOW, csv, operator_group, subscription
from tests.files import as_lines, event, saved

EVENTS = [
    *(event(0, "ADDED", each) for each in (subscription(), csv(), operator_group())),
    event(100, "MODIFIED", csv(phase="Pending", replaces="etcd.v1.0.0", phase_age=-100)),
    event(130, "MODIFIED", csv(phase_age=-130)),
    event(300, "MODIFIED", csv(phase="Pending", replaces="etcd.v1.0.0", phase_age=-300)),
    event(330, "MODIFIED", csv(phase="Installing", phase_age=-330)),
]


class Player:
    def __init__(self, path):
        self.stopwatch = 0.0
        self.replay = Replay(FileSource([str(path)]), stopwatch=lambda: self.stopwatch)
        self.session = Session(self.replay)

    def moment(self):
        """Seconds in, the CSV's phase, and the active findings."""
        self.replay.wait()
        snapshot = self.session.snapshot()
        assert snapshot.time == self.replay.state.time
        phase = self.session.stored(key_of(csv()))["status"]["phase"]
        return snapshot.time - NOW, phase, [each.code for each in snapshot.findings if each.active]


@pytest.fixture
def player(tmp_path):
    player = Player(saved(tmp_path / "events", as_lines(*EVENTS)))
    with closing(player.session):
        player.session.load()
        yield player


def test_it_opens_paused_at_the_end(player):
    state = player.replay.state
    assert (state.start, state.end, state.playing) == (NOW, NOW + 330, False)
    assert player.moment() == (330, "Installing", [])


def test_seeking_either_way_gives_the_state_of_that_moment(player):
    for seconds, expected in (
        (125, ("Pending", ["replaces-cycle"])),
        (200, ("Succeeded", [])),
        (50, ("Succeeded", [])),
    ):
        player.replay.seek(NOW + seconds)
        assert player.moment() == (seconds, *expected)
    assert not player.session.snapshot().findings  # Nothing from the future, even as resolved.
    player.replay.skip(-1000)
    assert player.moment()[0] == 0


def test_a_step_is_one_change(player):
    for direction, expected in ((-1, (300, "Pending")), (-1, (130, "Succeeded")), (1, (300, "Pending"))):
        player.replay.step(direction)
        assert player.moment()[:2] == expected


def test_jumping_visits_each_moment_at_which_a_finding_appears(player):
    visited = []
    for direction in (1, 1, 1, -1):
        player.replay.jump_to_finding(direction)
        seconds, _, codes = player.moment()
        assert codes == ["replaces-cycle"] == [player.session.snapshot().finding(player.replay.state.finding).code]
        visited.append(seconds // 100)
    assert visited == [1, 3, 1, 3]


def test_playing_restarts_follows_the_speed_and_stops_at_the_end(player):
    player.replay.toggle()
    player.replay.faster(2)
    assert player.moment()[0] == 0
    player.stopwatch += 1
    assert player.moment()[0] == 5
    player.replay.toggle()
    player.replay.wait()
    player.stopwatch += 1
    assert player.moment()[0] == 5
    player.replay.seek(NOW + 328)
    player.replay.toggle()
    player.replay.wait()
    player.stopwatch += 1
    assert (player.moment()[0], player.replay.state.playing) == (330, False)


@pytest.mark.parametrize("most_segments", [1, 10])
def test_going_back_to_a_checkpoint_gives_what_playing_from_the_start_gives(tmp_path, monkeypatch, most_segments):
    monkeypatch.setattr(cursor, "SEGMENT_CHANGES", 2)
    monkeypatch.setattr(cursor, "MOST_SEGMENTS", most_segments)
    player, timeline, opened = Player(saved(tmp_path / "events", as_lines(*EVENTS))), Timeline(), []
    player.session.observe(timeline.observe)
    player.session.observe(lambda event, store: isinstance(event, Opened) and opened.append(event))

    def state_at(seconds):
        player.replay.seek(NOW + seconds)
        return player.moment(), player.session.snapshot().findings, timeline.entries()

    with closing(player.session):
        player.session.load()
        moments = (0, 125, 200, 320, 330)
        forwards = [state_at(seconds) for seconds in moments]
        opened.clear()
        assert [state_at(seconds) for seconds in reversed(moments)] == forwards[::-1]
    assert bool(opened) == (most_segments == 1)
