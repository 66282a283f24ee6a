"""Streams of changes to the large cluster's objects."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import msgspec

from benchmarks import operators
from console.kube.reader import Query
from console.model import kinds, names
from console.model.kinds import KINDS, Key
from console.model.parsing import key_of
from tests.apiserver.waiting import eventually

TICK = "storm.example/tick"  # The label that marks a change as the storm's.
MARKED = Key(kinds.SUBSCRIPTION, operators.home_of(3), "product-03")

_HOME = operators.home_of(14)
_QUERIES = {
    "copy": Query(kinds.CSV, labels=names.COPIED_FROM, metadata_only=True),
    "pod": Query(kinds.POD, _HOME),
    "deployment": Query(kinds.DEPLOYMENT, _HOME),
    "subscription": Query(kinds.SUBSCRIPTION),
}
_MIX = ("copy",) * 5 + ("pod", "born", "died", "deployment", "subscription")


class Replayed:
    """The server's own objects, changed and written into the watches by the proxy.

    So the server's cost of writing does not take the processor from what is measured.
    """

    def __init__(self, server, proxy):
        self.sent = 0
        self._lock = threading.Lock()
        self._proxy = proxy
        self._mix = itertools.cycle(_MIX)
        self._documents = {}
        for name, query in _QUERIES.items():
            documents = server.cluster.reader.list(query, lambda each: each, "0").items
            self._documents[name] = itertools.cycle([each for each in documents if key_of(each) != MARKED])
        self._marked = server.cluster.get(MARKED)
        self._newborn = None
        proxy.on("watch=true", do=self._hold_open)

    def _hold_open(self, exchange):
        exchange.wfile.write(b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n")
        self._proxy.streams.append(exchange)
        # Bookmarks keep the watches that the storm does not touch from being taken for dead.
        version = exchange.line.partition("resourceVersion=")[2].partition("&")[0]
        bookmark = {"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": version}}}
        while not self._proxy.closing.wait(15):
            with self._lock:
                exchange.send(msgspec.json.encode(bookmark) + b"\n")

    def prepare(self):
        def stream(query):
            selector = f"labelSelector={query.labels}" if query.labels else ""
            found = eventually(lambda: self._proxy.watches(f"/{KINDS[query.kind].plural}?{selector}"))
            return next(each for each in found if query.labels or "labelSelector" not in each.line)

        self._streams = {name: stream(query) for name, query in _QUERIES.items()}

    def step(self):
        match name := next(self._mix):
            case "born":
                pod = next(self._documents["pod"])
                identity = {"name": f"brief-{self.sent}", "uid": f"uid-{self.sent}"}
                self._newborn = pod | {"metadata": pod["metadata"] | identity}
                self._send("pod", "ADDED", self._newborn)
            case "died":
                self._send("pod", "DELETED", self._newborn)
            case _:
                self._send(name, "MODIFIED", next(self._documents[name]))

    def mark(self, words):
        self._send("subscription", "MODIFIED", self._marked | {"status": self._marked["status"] | {"state": words}})

    def finish(self):
        """Nothing is under way."""

    def _send(self, name, type, document):
        with self._lock:
            self.sent += 1
            labels = document["metadata"].get("labels", {}) | {TICK: str(self.sent)}
            metadata = document["metadata"] | {"resourceVersion": str(10**9 + self.sent), "labels": labels}
            event = {"type": type, "object": document | {"metadata": metadata}}
            self._streams[name].send(msgspec.json.encode(event) + b"\n")


class Written:
    """Real writes, to pods, which are the cheapest for the server."""

    def __init__(self, server, _):
        self.sent = 0
        self._cluster = server.cluster
        homes = map(operators.home_of, range(15))
        self._pods = itertools.cycle([key_of(pod) for home in homes for pod in server.cluster.list(kinds.POD, home)])
        self._pool = ThreadPoolExecutor(8)
        self._room = threading.Semaphore(8)
        self._touched, self._writes = set(), []

    def prepare(self):
        """The watches are the server's own."""

    def step(self):
        self._room.acquire()
        self.sent += 1
        self._touched.add(pod := next(self._pods))
        write = self._pool.submit(self._cluster.patch, pod, {"metadata": {"labels": {TICK: str(self.sent)}}})
        write.add_done_callback(lambda done: (self._room.release(), done.exception() and self._writes.append(done)))

    def mark(self, words):
        self._cluster.patch(MARKED, {"status": {"state": words}}, status=True)

    def finish(self):
        self._pool.shutdown()
        self.mark("AtLatestKnown")
        for pod in self._touched:
            self._cluster.patch(pod, {"metadata": {"labels": {TICK: None}}})
        for failed in self._writes:
            failed.result()


def blow(storm, rate, seconds):
    """Returns the rate that was reached."""
    began, steps = time.monotonic(), 0
    while (elapsed := time.monotonic() - began) < seconds:
        if steps < elapsed * rate:
            storm.step()
            steps += 1
        else:
            time.sleep(0.002)
    return steps / seconds
