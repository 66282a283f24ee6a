"""Drives the repair engine as the console and the command line do."""

from console.demo.source import EMPTY, DemoSource
from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.remedies.engine.repairs import Repairs
from console.session.session import Session
from console.sources.live.source import LiveSource


def opened(source):
    session = Session(source)
    session.load()
    return session


def demo(scenario=EMPTY, **options):
    """A session on a demo with a manual clock. `session.source.stage` acts on it."""
    return opened(DemoSource(scenario, realtime=False, **options))


def on_server(kubeconfig, namespace=None, **options):
    """A session with a connection of its own. Close it."""
    session = Session(LiveSource(connect(ConnectOptions(kubeconfig=str(kubeconfig), **options)), namespace), namespace)
    session.load()
    return session


def active(session, code=None):
    return [each for each in session.snapshot().findings if each.active and code in (None, each.code)]


def errors(session):
    return [f"{each.code}: {each.message}" for each in active(session) if each.severity == "error"]


def propose(session, code, remedy="", choice=""):
    repairs = Repairs(session)
    return repairs.propose(repairs.root_of(active(session, code)[0]), remedy, choice)


def execute(session, proposal, **options):
    assert proposal.runnable, proposal.results
    return Repairs(session, **options).run(proposal).execute()


def fix(session, code, remedy="", choice=""):
    return execute(session, propose(session, code, remedy, choice))


def refusal(proposal):
    assert proposal.refused, proposal.results
    return " ".join(f"{each.text} {each.instead}" for each in proposal.results if each.verdict == "failed")
