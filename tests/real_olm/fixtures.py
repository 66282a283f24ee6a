"""The pytest plugin: the fixture `scenario`, and the one cluster that all workers of a run share."""

import contextlib
import fcntl
import os
import secrets
import tempfile
from pathlib import Path

import pytest

from console.demo.source import EMPTY, DemoSource
from console.kube.connect import connect
from console.kube.options import ConnectOptions
from console.sources.live.source import LiveSource
from tests.apiserver.programs import INSTRUCTIONS, missing_programs
from tests.apiserver.server import ApiServer
from tests.real_olm import programs
from tests.real_olm.cluster import real_olm_cluster
from tests.real_olm.node import node
from tests.real_olm.scenario import ScenarioFixture

RUNNING_CLUSTER = "OLMCONSOLE_TEST_OLM_CLUSTER"
_REAL = "real_olm"


def why_not_real():
    if missing := programs.missing():
        return f"the folder named by {programs.VARIABLE} has no {', '.join(missing)}: see docs/testing.md"
    return INSTRUCTIONS if missing_programs() else ""


class _SharedCluster:
    """A plugin of pytest's own process. It starts the cluster once a test that needs it has been selected."""

    def __init__(self):
        self._closing = contextlib.ExitStack()
        self._started = False
        self.folder = Path(tempfile.mkdtemp(prefix="olmconsole-olm-"))  # Kept afterwards, for its logs.

    def start(self):
        if not self._started:
            self._started = True
            self._closing.enter_context(real_olm_cluster(self.folder))

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node):
        node.workerinput[RUNNING_CLUSTER] = str(self.folder)

    @pytest.hookimpl(optionalhook=True)
    def pytest_xdist_node_collection_finished(self, ids):
        if any(_REAL in test.partition("[")[2] for test in ids):
            self.start()

    def pytest_terminal_summary(self, terminalreporter):
        if self._started:
            terminalreporter.line(f"OLM's logs are in {self.folder}")

    def pytest_unconfigure(self):
        self._closing.close()
        if not self._started:
            self.folder.rmdir()


def pytest_configure(config):
    if not (hasattr(config, "workerinput") or os.environ.get(RUNNING_CLUSTER) or why_not_real()):
        config.pluginmanager.register(_SharedCluster(), RUNNING_CLUSTER)


def pytest_collection_modifyitems(items):
    """Those that run alone go last, so that they hold up no others."""
    items.sort(key=lambda item: bool(item.get_closest_marker("exclusive")))


@pytest.fixture(scope="session")
def real_olm_server(request, tmp_path_factory):
    if reason := why_not_real():
        pytest.skip(reason)
    if shared := request.config.pluginmanager.get_plugin(RUNNING_CLUSTER):
        shared.start()
        folder = shared.folder
    else:
        folder = Path(os.environ.get(RUNNING_CLUSTER) or request.config.workerinput[RUNNING_CLUSTER])
    return ApiServer(folder / "kubeconfig", tmp_path_factory.mktemp("real-olm"), real_olm=True)


@pytest.fixture(params=["simulator", pytest.param(_REAL, marks=pytest.mark.real_olm)])
def scenario(request):
    """A namespace and a catalog of the test's own: on the simulator, and on real OLM."""
    exclusive = bool(request.node.get_closest_marker("exclusive"))
    with contextlib.ExitStack() as stack:
        if request.param == _REAL:
            server, prefix = request.getfixturevalue("real_olm_server"), f"t{secrets.token_hex(3)}"
            stack.enter_context(_turn(server.kubeconfig, exclusive))
            admin = stack.enter_context(node(server, server.kubeconfig.parent, prefix))
            source = LiveSource(connect(ConnectOptions(kubeconfig=str(server.on_call_user()))))
            started = ScenarioFixture(admin, source, prefix, server=server, exclusive=exclusive)
        elif mark := request.node.get_closest_marker("not_simulated"):
            pytest.skip(f"the simulator {mark.args[0]}")
        else:
            source = DemoSource(EMPTY, realtime=False)
            started = ScenarioFixture(source.admin, source, "t0", exclusive=exclusive)
        stack.callback(started.close)
        started.begin()
        yield started
        print(started.describe())  # Shown if the test has failed.


@contextlib.contextmanager
def _turn(kubeconfig, exclusive):
    """The queue keeps newcomers from starving a test that waits to be alone."""
    with kubeconfig.with_name("queue").open("w") as queue, kubeconfig.open() as turn:
        fcntl.flock(queue, fcntl.LOCK_EX)
        fcntl.flock(turn, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        fcntl.flock(queue, fcntl.LOCK_UN)
        yield
