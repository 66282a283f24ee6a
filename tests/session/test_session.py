from console.demo.source import DemoSource
from console.model.events import Change
from console.session.session import Session


def test_a_look_while_the_past_is_still_being_told_changes_no_finding():
    undisturbed, looked_at = (Session(DemoSource("csv-unreferenced", realtime=False)) for _ in range(2))
    looked_at.observe(lambda event, store: isinstance(event, Change) and looked_at.picture())
    for session in (undisturbed, looked_at):
        session.load()
    assert [each.code for each in looked_at.picture().findings if each.active] == ["csv-unreferenced"]
    assert looked_at.picture().findings == undisturbed.picture().findings
