"""Plans a remedy from a dump, for a finding that the test states: what the remedy checks for itself."""

from contextlib import closing

import pytest

from console.model.facts import Facts
from console.model.findings import Finding, Severity
from console.model.parsing import key_of
from console.model.record import Ref
from console.remedies.repairs import Repairs
from console.session.session import Session
from console.sources.files.source import FileSource
from tests.command import as_dump
from tests.files import saved


@pytest.fixture
def propose(tmp_path):
    """The finding is on the first document. A fact may be given as a document."""

    def proposal(remedy, *documents, code="stated", choice="", **facts):
        facts = Facts(**{name: key_of(fact) if isinstance(fact, dict) else fact for name, fact in facts.items()})
        subject = Ref(key_of(documents[0]))
        finding = Finding(
            code=code, severity=Severity.ERROR, object=subject, message="", remedies=(remedy,), facts=facts
        )
        with closing(Session(FileSource([str(saved(tmp_path / "dump.json", as_dump(*documents)))]))) as session:
            session.load()
            return Repairs(session).propose(finding, remedy, choice)

    return proposal
