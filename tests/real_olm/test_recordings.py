"""What real OLM did in each scenario, replayed through the checks."""

import importlib
import lzma
import re
from contextlib import closing
from pathlib import Path

import pytest

from console.model.events import Heartbeat
from console.remedies.registry import all_remedies
from console.session.session import Session
from console.sources.files.source import FileSource
from tests.real_olm.recording import FOLDER
from tests.remedies.declarations import undeclared_offers

# The remedies without a recording, and why. The README's limits name those that have not been seen to work.
REASONS = {
    "disable-default-catalog": "Only OpenShift's marketplace-operator acts on the OperatorHub that it edits.",
}
_MOST_BYTES = 40_000


def _declared():
    for path in sorted(Path(__file__).with_name("scenarios").glob("test_*.py")):
        module = importlib.import_module(f"tests.real_olm.scenarios.{path.stem}")
        yield from (test.recorded for test in vars(module).values() if hasattr(test, "recorded"))


def _name(recorded):
    return recorded.path.name.partition(".")[0]


SCENARIOS = list(_declared())
each_scenario = pytest.mark.parametrize("recorded", SCENARIOS, ids=_name)


def replay(path):
    """The findings at the end, cleared ones too, and each pair of code and remedy that was ever offered."""
    session, seen = Session(FileSource([str(path)])), []

    def look(event, store):
        if isinstance(event, Heartbeat):
            seen.extend(session.snapshot().findings)

    with closing(session):
        session.observe(look)
        session.load()
        findings = session.snapshot().findings
    return findings, {(finding.code, remedy) for finding in (*seen, *findings) for remedy in finding.remedies}


@each_scenario
def test_the_fault_is_found_its_remedy_is_offered_and_the_end_is_healthy(recorded):
    code, remedy = recorded.code, recorded.remedy
    findings, offered = replay(recorded.path)
    errors = [finding for finding in findings if finding.severity == "error"]

    assert not undeclared_offers(offered)
    assert not code or code in {finding.code for finding in findings}
    assert {finding.code for finding in errors if not finding.caused_by} <= {code, *recorded.other_causes}
    if remedy:
        assert not code or (code, remedy) in offered
        left = [finding for finding in findings if finding.active and finding.severity != "info"]
        assert [finding.message for finding in left if finding in errors or finding.code == code] == []


@each_scenario
def test_a_recording_is_small_and_says_nothing_of_the_machine(recorded):
    assert recorded.path.stat().st_size < _MOST_BYTES
    text = lzma.decompress(recorded.path.read_bytes()).decode()
    assert re.findall(r"/(?:tmp(?!/k8s-webhook-server)|home|root|Users|work)/[\w/-]*", text) == []


def test_every_recording_has_one_scenario():
    assert sorted(FOLDER.iterdir()) == sorted(recorded.path for recorded in SCENARIOS)


@pytest.mark.parametrize("remedy", all_remedies())
def test_every_remedy_has_a_scenario_or_a_reason(remedy):
    assert (remedy in {recorded.remedy for recorded in SCENARIOS}) != (remedy in REASONS)
