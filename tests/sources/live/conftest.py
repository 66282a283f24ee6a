from dataclasses import replace

import pytest

from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.model import kinds
from console.model.events import Change, Covered, Read
from console.session.session import Session
from console.sources.live.context import Intervals
from console.sources.live.source import LiveSource
from tests.apiserver.waiting import eventually

QUICK = Intervals(first_pause=0.02, longest_pause=0.3, forbidden_pause=0.3, packages=20, packages_lag=600)


class Watcher:
    """A live source feeding the real pipeline, with every event kept."""

    def __init__(self, kubeconfig, namespace=None, follow=True, options=None, **intervals):
        self.cluster = connect(ConnectOptions(kubeconfig=str(kubeconfig), **options or {}))
        self.pauses = []
        self.cluster.transport.pause = self.pauses.append
        source = LiveSource(self.cluster, namespace, follow=follow, intervals=replace(QUICK, **intervals))
        self.session = Session(source, namespace)
        self.events = []
        self.session.observe(self._keep)

    def _keep(self, event, store):
        self.events.append(event)
        self.store = store

    def status(self, kind, namespace=None):
        return self.store.coverage.status(kind, namespace)

    def statuses(self, kind, namespace=None):
        """Every one that it has had, in order."""
        covered = (each for each in self.events if isinstance(each, Covered))
        return [each.status for each in covered if (each.kind, each.namespace) == (kind, namespace)]

    def changes(self, key):
        return [each.type for each in self.events if isinstance(each, Change) and each.record.key == key]

    def keys(self, kind):
        return {key.path for key in list(self.store.records) if key.kind == kind}

    def until(self, kind, status, namespace=None):
        eventually(lambda: self.status(kind, namespace) is status, f"{kind} to be {status}")

    def until_holds(self, kind, *paths):
        eventually(lambda: self.keys(kind) == set(paths), f"{kind} to be {paths}")

    def contents(self):
        with self.session.reading():
            return {key: record for key, record in self.store.records.items() if key.kind != kinds.EVENT}

    def stale(self):
        with self.session.reading():
            return self.store.coverage.stale()


@pytest.fixture
def watch(clean_apiserver):
    if clean_apiserver.real_olm:
        pytest.skip("real OLM would change the objects")
    watchers = []

    def start(kubeconfig=clean_apiserver.kubeconfig, *arguments, **options):
        watchers.append(watcher := Watcher(kubeconfig, *arguments, **options))
        watcher.session.load()
        return watcher

    yield start
    for watcher in watchers:
        watcher.session.close()


@pytest.fixture
def assert_recovers(watch):
    """The watcher stops being stale, and then holds what a fresh list holds."""

    def check(watcher):
        eventually(lambda: not watcher.stale(), "the view to be fresh again", 60)
        assert watcher.status(kinds.SUBSCRIPTION) is Read.COMPLETE
        eventually(lambda: watcher.contents() == watch(follow=False).contents(), "it to equal a fresh list")

    return check
