from types import SimpleNamespace

from console.demo.source import EMPTY, DemoSource
from console.model.events import Change
from console.session.session import Session


def test_a_look_while_the_past_is_still_being_told_changes_no_finding():
    undisturbed, looked_at = (Session(DemoSource("csv-unreferenced", realtime=False)) for _ in range(2))
    looked_at.observe(lambda event, store: isinstance(event, Change) and looked_at.snapshot())
    for session in (undisturbed, looked_at):
        session.load()
    assert [each.code for each in looked_at.snapshot().findings if each.active] == ["csv-unreferenced"]
    assert looked_at.snapshot().findings == undisturbed.snapshot().findings


def test_a_key_that_is_held_down_does_not_starve_the_events(monkeypatch):
    now, slept = [100.0], []
    monkeypatch.setattr("console.session.session.time", SimpleNamespace(monotonic=lambda: now[0], sleep=slept.append))
    session = Session(DemoSource(EMPTY, realtime=False))
    session.load()
    held = 0
    for _ in range(200):
        now[0] += 0.002
        session.give_way()
        slept.clear()
        session.snapshot()
        held += bool(slept)
    assert 80 < held <= 110
