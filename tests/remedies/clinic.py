"""A cluster on which to make a fault, find it and cure it: in memory, or on the real API server."""

import time
from functools import cached_property

import pytest

from console.demo.source import EMPTY, DemoSource
from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.kube.skew import ClusterClock
from console.remedies.engine.proposal import Verdict
from console.remedies.engine.repairs import Repairs
from console.remedies.remedy import ChoiceNeeded
from console.session.session import Session
from console.sources.live.source import LiveSource

_EVERY_GRACE = 900
_HURRY = 4


class Clinic:
    def __init__(self, stage, source):
        self.stage = stage
        self._source = source

    @cached_property
    def session(self):
        session = Session(self._source)
        session.load()
        return session

    @cached_property
    def repairs(self):
        return Repairs(self.session)

    def active(self, code=None):
        return [each for each in self.session.snapshot().findings if each.active and code in (None, each.code)]

    def finding(self, code):
        """Lets time pass until there is one."""
        deadline = self.session.snapshot().time + _EVERY_GRACE
        while not (found := self.active(code)):
            assert self.session.snapshot().time < deadline, f"no {code} among {self.active()}"
            self.session.watch_for(2)
        return found[0]

    def propose(self, code, remedy="", choice=""):
        return self.repairs.propose(self.finding(code), remedy, choice)

    def options(self, code):
        with pytest.raises(ChoiceNeeded) as needed:
            self.propose(code)
        return needed.value.options

    def carry_out(self, proposal):
        assert proposal.runnable, proposal.results
        return self.repairs.run(proposal).execute()

    def cure(self, code, remedy="", choice=""):
        """Returns the plan that cured it."""
        proposal = self.propose(code, remedy, choice)
        outcome = self.carry_out(proposal)
        assert outcome.ok, outcome.message
        return proposal.plan

    def refusal(self, finding, remedy="", choice=""):
        """The cause, and what to do instead."""
        proposal = self.repairs.propose(finding, remedy, choice)
        assert proposal.refused
        return " ".join(f"{each.text} {each.instead}" for each in proposal.results if each.verdict is Verdict.FAILED)


def in_memory(scenario=EMPTY):
    source = DemoSource(scenario, realtime=False)
    clinic = Clinic(source.stage, source)
    assert clinic.session.live
    return clinic


def versions(clinic, kind, namespace=None):
    """By name, what changes with any write to an object, or with its re-creation."""
    listed = (each["metadata"] for each in clinic.stage.cluster.list(kind, namespace))
    return {(each.get("namespace"), each["name"]): (each["uid"], each["resourceVersion"]) for each in listed}


def uids(clinic, kind, namespace=None):
    return {uid for uid, _ in versions(clinic, kind, namespace).values()}


@pytest.fixture
def clinic():
    return in_memory()


@pytest.fixture
def hurried(monkeypatch):
    """To the product, all that is on the real server has outlasted its grace, and its own waits pass quickly."""
    ahead, true_now = [_EVERY_GRACE], ClusterClock.now

    def sleep(_, seconds):
        time.sleep(seconds / _HURRY)
        ahead[0] += seconds - seconds / _HURRY

    monkeypatch.setattr(ClusterClock, "now", lambda self: true_now(self) + ahead[0])
    monkeypatch.setattr(ClusterClock, "sleep", sleep)


@pytest.fixture
def server_clinic(olm, clean_apiserver, hurried):
    source = LiveSource(connect(ConnectOptions(kubeconfig=str(clean_apiserver.kubeconfig))))
    yield Clinic(olm, source)
    source.close()


@pytest.fixture(params=["clinic", pytest.param("server_clinic", marks=pytest.mark.cluster)], ids=["memory", "server"])
def any_clinic(request):
    return request.getfixturevalue(request.param)
