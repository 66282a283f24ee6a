"""The pytest plugin that gives tests a cluster with OLM on it: in memory, or on the real API server."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from console.demo.controllers.simulated import SIMULATED
from console.demo.registry import CATALOGS, OLM_NAMESPACE
from console.demo.scenarios.definitions import ScenarioAdmin
from console.demo.simulation import Simulation
from console.demo.source import EMPTY, DemoSource
from console.demo.world import World
from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.kube.reader import Query
from console.model import kinds
from console.model.clock import SystemClock
from console.model.errors import ApiError

PACE = 0.15  # On the real server, an install takes a second or two.
_WATCH_SECONDS = 3600
# What the controllers read or write without being woken by it.
_ALSO_CACHED = {
    kinds.CSV, kinds.OPERATOR, kinds.PACKAGE_MANIFEST, kinds.CONFIG_MAP, kinds.EVENT, kinds.ENDPOINTS,
    kinds.ENDPOINT_SLICE,
}  # fmt: skip


class ServerAdmin(ScenarioAdmin):
    """The simulated controllers act on a real API server, with its real collector and workload controllers."""

    running = None  # The future of the simulation's thread.

    def pause(self, seconds):
        if self.running and self.running.done():
            self.running.result()
        super().pause(seconds)

    def custom_resource(self, package, namespace, name):
        document = self.custom_document(package, namespace, name)
        return self._custom("POST", package, f"/namespaces/{namespace}", document)

    def custom_resources(self, package):
        return self._custom("GET", package)["items"]

    def _custom(self, method, package, scope="", body=None):
        bundle = self.bundles(package)[0]
        return self.cluster.transport.request(method, f"/apis/{bundle.group}/v1{scope}/{bundle.plural}", body=body)


class ExternalOlmAdmin(ServerAdmin):
    """Real OLM cannot be made faulty, and can only install what its catalog has."""

    def install_olm(self):
        if not self.cluster.get(kinds.Key(kinds.CATALOG_SOURCE, OLM_NAMESPACE, CATALOGS[0].name)):
            pytest.skip(f"the cluster has no CatalogSource {OLM_NAMESPACE}/{CATALOGS[0].name} with the demo's packages")

    def _needs_simulator(self, *arguments, **options):
        pytest.skip("needs the simulated controllers")

    enable = pod = break_pod = install_family = _needs_simulator
    registry = property(_needs_simulator)


@contextlib.contextmanager
def _informing(kubeconfig, watched, feed):
    cluster = connect(ConnectOptions(kubeconfig=str(kubeconfig)))
    watches = []

    def follow(watch):
        with contextlib.suppress(ApiError):  # It was interrupted.
            for event in watch:
                if event.type != "BOOKMARK":
                    feed(event.type, event.object)

    try:
        for query in map(Query, sorted(watched)):
            listed = cluster.reader.list(query, lambda document: feed("ADDED", document))
            watches.append(cluster.reader.watch(query, listed.version, _WATCH_SECONDS, 0))
            threading.Thread(target=follow, args=(watches[-1],), daemon=True).start()
        yield
    finally:
        cluster.close()
        for watch in watches:
            watch.interrupt()


@contextlib.contextmanager
def simulating(server, world, controllers, cached, *, prefix="", admin_type=ServerAdmin):
    """Runs controllers on a real server, in the namespaces whose names begin with `prefix`. Yields an admin."""
    simulation = Simulation(world, lambda writer: server.cluster, controllers)
    admin = admin_type(server.cluster, world, simulation.disturb)
    watched = {kind for controller in controllers for kind in controller.WATCHES} | set(cached)

    def feed(type, document):
        if document["metadata"].get("namespace", "").startswith(prefix):
            simulation.feed(type, document)

    with _informing(server.kubeconfig, watched, feed), ThreadPoolExecutor(1, "simulation") as thread:
        admin.running = thread.submit(simulation.run)
        try:
            yield admin
        finally:
            simulation.stop()
    admin.running.result()


@pytest.fixture
def olm(clean_apiserver):
    if clean_apiserver.real_olm:
        admin = ExternalOlmAdmin(clean_apiserver.cluster, World(SystemClock()), None)
        admin.install_olm()
        yield admin
        return
    with simulating(clean_apiserver, World(SystemClock(), pace=PACE), SIMULATED, _ALSO_CACHED) as admin:
        admin.install_olm()
        yield admin


@pytest.fixture
def memory_olm():
    source = DemoSource(EMPTY, realtime=False)
    source.start(lambda event: None)
    return source.admin


@pytest.fixture(params=["memory", pytest.param("server", marks=pytest.mark.cluster)])
def on_real_server(request):
    """A test that depends on this runs twice: in memory, and on the real API server."""
    return request.param == "server"


@pytest.fixture
def any_olm(request, on_real_server):
    return request.getfixturevalue("olm" if on_real_server else "memory_olm")
