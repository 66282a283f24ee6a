import threading
from contextlib import closing
from types import SimpleNamespace

from console.demo.source import EMPTY, DemoSource
from console.model.events import Change, Notice
from console.session.session import Session


def test_a_look_while_the_past_is_still_being_told_changes_no_finding():
    undisturbed, looked_at = (Session(DemoSource("csv-unreferenced", realtime=False)) for _ in range(2))
    looked_at.observe(lambda event, store: isinstance(event, Change) and looked_at.snapshot())
    for session in (undisturbed, looked_at):
        session.load()
    assert [each.code for each in looked_at.snapshot().findings if each.active] == ["csv-unreferenced"]
    assert looked_at.snapshot().findings == undisturbed.snapshot().findings


def test_a_key_that_is_held_down_does_not_starve_the_screen(monkeypatch):
    now, slept = [100.0], []
    monkeypatch.setattr("console.session.session.time", SimpleNamespace(monotonic=lambda: now[0], sleep=slept.append))
    session = Session(DemoSource(EMPTY, realtime=False))
    session.load()
    held = 0
    for _ in range(200):
        now[0] += 0.002
        session.yield_to_ui()
        slept.clear()
        next(session.snapshots())
        held += bool(slept)
    assert 80 < held <= 110


def watched_session():
    """A session, and the function with which a watch thread emits."""
    emitters = []
    session = Session(SimpleNamespace(start=emitters.append, close=lambda: None))
    session.load()
    return session, emitters[0]


def test_a_watch_is_not_held_up_by_a_reader_and_the_next_reader_sees_its_event():
    session, emit = watched_session()
    with closing(session):
        with session.reading():
            watch = threading.Thread(target=emit, args=(Notice("news"),))
            watch.start()
            watch.join(10)
            assert not watch.is_alive()
        assert session.snapshot().notices == ("news",)


def test_an_event_that_cannot_be_applied_is_reported_and_the_rest_are_applied():
    session, emit = watched_session()
    with closing(session):
        session.observe(lambda event, store: 1 / len(event.text))
        emit(Notice(""))
        emit(Notice("next"))
        lost, following = session.snapshot().notices
        assert ("ZeroDivisionError" in lost, following) == (True, "next")
