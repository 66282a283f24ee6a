"""`check` offers only what exists, passes pre-flight, and is as the reference of remedies says."""

from contextlib import closing

import pytest

from console.demo.names import SCENARIOS
from console.demo.source import DemoSource
from console.engine.proposal import Verdict
from console.preview.pending import PreviewingSession
from console.remedies.remedy import ChoiceNeeded
from console.remedies.repairs import Repairs
from console.session.session import Session
from console.sources.files.source import FileSource
from tests.remedies.declarations import undeclared_access, undeclared_offers


def refusals(session):
    """Of the remedies of the root causes, which are those that `check` names."""
    repairs = Repairs(session)
    for finding in session.snapshot().roots:
        for remedy in finding.remedies if finding.active else ():
            try:
                proposal = repairs.propose(finding, remedy)
            except ChoiceNeeded as needed:
                proposal = repairs.propose(finding, remedy, next(iter(needed.options)))
            failed = (result for result in proposal.results if result.verdict is Verdict.FAILED)
            yield from (f"{remedy} for {finding.code}: {result.text}" for result in failed)
            yield from map(str, undeclared_offers([(finding.code, remedy)]))
            yield from (
                f"{remedy} needs {access}" for access in (undeclared_access(proposal.plan) if proposal.plan else ())
            )


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_in_the_demo(scenario):
    session = PreviewingSession(DemoSource(scenario, realtime=False))
    session.load()
    session.settled_snapshot(0)
    assert list(refusals(session)) == []


def test_on_the_shared_cases(shared_data):
    for path in sorted((shared_data / "cases").iterdir()):
        with closing(Session(FileSource([str(path)]))) as session:
            session.load()
            assert [text for text in refusals(session) if "not in this input" not in text] == [], path.name
