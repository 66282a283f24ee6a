"""A cluster on which to cause a fault, find it and fix it: in memory, or on the real API server."""

import time
from contextlib import closing
from functools import cached_property

import pytest

from console.demo.source import EMPTY, DemoSource
from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.kube.skew import ClusterClock
from console.model.parsing import parse_record
from console.operations.decision import NextPlan
from console.remedies.remedy import ChoiceNeeded
from console.remedies.repairs import Repairs
from console.session.catalogs import GivenCatalog
from console.session.fresh import FreshView
from console.session.session import Session
from console.sources.live.source import LiveSource
from tests.remedies.declarations import undeclared_access, undeclared_offers

_EVERY_GRACE = 900
_HURRY = 4


class RepairFixture:
    """Drives the repair engine as the console does. `admin` acts on the cluster as a person with kubectl would."""

    def __init__(self, admin, source, namespace=None):
        self.admin = admin
        self.cluster = source.cluster  # The product's own client.
        self.in_memory = isinstance(source, DemoSource)
        self.observers = []  # Of the session, from its first event.
        self._source = source
        self._namespace = namespace

    @cached_property
    def session(self):
        session = Session(self._source, self._namespace)
        session.open_images = getattr(self._source, "open_images", None)
        for observer in self.observers:
            session.observe(observer)
        session.load()
        return session

    @cached_property
    def repairs(self):
        return Repairs(self.session)

    def serve_catalog(self, key):
        """No catalog pod, catalogd or registry runs beside the real API server, so the session gets their content."""
        if not self.in_memory:
            registry = self.admin.registry
            self.session.given_catalogs = [GivenCatalog("", registry.read(parse_record(self.admin.cluster.get(key))))]
            self.session.open_images = lambda: registry

    def active(self, code=None):
        findings = self.session.snapshot().findings
        return [finding for finding in findings if finding.active and code in (None, finding.code)]

    def errors(self):
        return [f"{finding.code}: {finding.message}" for finding in self.active() if finding.severity == "error"]

    def finding(self, code):
        """Lets time pass until there is one."""
        deadline = self.session.snapshot().time + _EVERY_GRACE
        while not (found := self.active(code)):
            assert self.session.snapshot().time < deadline, f"no {code} among {self.active()}"
            self.session.watch_for(2)
        return found[0]

    def propose(self, code, remedy="", choice=""):
        """Also holds the finding and the plan against the reference of remedies."""
        finding = self.finding(code)
        proposal = self.repairs.propose(finding, remedy, choice)
        assert not undeclared_offers((finding.code, offered) for offered in finding.remedies)
        assert not (proposal.plan and undeclared_access(proposal.plan))
        return proposal

    def propose_plan(self, plan, subject):
        return self.repairs.proposal("test", subject, lambda: (NextPlan(plan), FreshView(self.session)))

    def pursue(self, goal):
        """Runs each plan towards the goal, and returns the last outcome."""
        outcome = self.execute(self.repairs.propose_goal(goal))
        while outcome.following:
            outcome = self.execute(outcome.following)
        return outcome

    def options(self, code):
        with pytest.raises(ChoiceNeeded) as needed:
            self.propose(code)
        return needed.value.options

    def execute(self, proposal, **options):
        """`options` are those of Repairs, such as `hold`."""
        assert proposal.runnable, proposal.refusal
        return Repairs(self.session, **options).run(proposal).execute()

    def fix(self, code, remedy="", choice=""):
        """Returns the plan that fixed it."""
        proposal = self.propose(code, remedy, choice)
        outcome = self.execute(proposal)
        assert outcome.ok, outcome.message
        return proposal.plan

    def refusal(self, finding, remedy="", choice=""):
        return refusal(self.repairs.propose(finding, remedy, choice))

    def close(self):
        self._source.close()


def in_memory(scenario=EMPTY, **options):
    """On a demo whose clock moves only when something sleeps on it."""
    source = DemoSource(scenario, realtime=False, **options)
    repair = RepairFixture(source.admin, source)
    assert repair.session.live
    return repair


def on_server(kubeconfig, namespace=None, *, admin=None, **options):
    """With a connection of its own, which starts to watch at the first use of `session`. Close it."""
    cluster = connect(ConnectOptions(kubeconfig=str(kubeconfig), **options))
    return RepairFixture(admin, LiveSource(cluster, namespace), namespace)


def refusal(proposal):
    """The cause, and what to do instead."""
    assert proposal.refused, proposal.results
    return proposal.refusal


def versions(repair, kind, namespace=None):
    """By name, what changes with any write to an object, or with its re-creation."""
    listed = (document["metadata"] for document in repair.admin.cluster.list(kind, namespace))
    return {(meta.get("namespace"), meta["name"]): (meta["uid"], meta["resourceVersion"]) for meta in listed}


def uids(repair, kind, namespace=None):
    return {uid for uid, _ in versions(repair, kind, namespace).values()}


@pytest.fixture
def repair():
    return in_memory()


@pytest.fixture
def hurried(monkeypatch):
    """To the product, all that is on the real server has outlasted its grace, and its own waits pass quickly."""
    _hurry(monkeypatch, _EVERY_GRACE)


@pytest.fixture
def short_waits(monkeypatch):
    """The product's own waits pass quickly, and no grace is skipped."""
    _hurry(monkeypatch, 0)


def _hurry(monkeypatch, head_start):
    ahead, true_now = [head_start], ClusterClock.now

    def sleep(_, seconds):
        time.sleep(seconds / _HURRY)
        ahead[0] += seconds - seconds / _HURRY

    monkeypatch.setattr(ClusterClock, "now", lambda self: true_now(self) + ahead[0])
    monkeypatch.setattr(ClusterClock, "sleep", sleep)


@pytest.fixture
def server_repair(request, olm, clean_apiserver):
    """The product has only the roles in deploy/."""
    keeps_graces = request.node.get_closest_marker("keeps_graces")
    request.getfixturevalue("short_waits" if keeps_graces else "hurried")
    with closing(on_server(clean_apiserver.on_call_user(), admin=olm)) as repair:
        if keeps_graces:  # With no grace skipped, it must see the faults as they happen.
            assert repair.session.live
        yield repair


@pytest.fixture
def any_repair(request, on_real_server):
    return request.getfixturevalue("server_repair" if on_real_server else "repair")


@pytest.fixture
def one_demo(monkeypatch):
    """A fixture whose cluster is also that of every command with --demo."""
    return shared_with_commands(in_memory(), monkeypatch)


def shared_with_commands(repair, monkeypatch):
    monkeypatch.setattr("console.cli.wiring.new_session", lambda *_, **__: BorrowedSession(repair.session))
    return repair


class BorrowedSession:
    """A session that is loaded already, and that a command does not close."""

    def __init__(self, session):
        self._session = session

    def __getattr__(self, name):
        return (lambda: None) if name in ("load", "close") else getattr(self._session, name)
