"""The pytest plugin. Tests that use these fixtures get the mark `cluster`."""

import contextlib
import os
from pathlib import Path

import pytest

from tests.apiserver.programs import INSTRUCTIONS, missing_programs


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "apiserver" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.cluster)
        if item.get_closest_marker("cluster"):
            # One worker takes them all, so that a run starts one server.
            item.add_marker(pytest.mark.xdist_group("apiserver"))


def pytest_runtest_setup(item):
    """The worker with the server, which gets those tests first, ends last. So the other workers give way to it."""
    if hasattr(item.config, "workerinput") and not any(map(item.get_closest_marker, ("cluster", "real_olm"))):
        os.nice(max(0, 10 - os.nice(0)))


@pytest.fixture(scope="session")
def apiserver(tmp_path_factory):
    from tests.apiserver.server import ApiServer

    folder = tmp_path_factory.mktemp("apiserver")
    if kubeconfig := os.environ.get("OLMCONSOLE_TEST_KUBECONFIG"):
        yield ApiServer.external(kubeconfig, folder)
    elif running := os.environ.get("OLMCONSOLE_TEST_SERVER"):
        yield ApiServer.attached(Path(running), folder)
    elif missing := missing_programs():
        refuse = pytest.fail if os.environ.get("CI") else pytest.skip
        refuse(f"{', '.join(missing)} not found: {INSTRUCTIONS}")
    else:
        with ApiServer.started(folder) as server:
            yield server


@pytest.fixture
def clean_apiserver(apiserver):
    """The server, to this test alone. All that the test made is removed afterwards."""
    with apiserver.exclusive():
        yield apiserver


@pytest.fixture
def proxy(clean_apiserver):
    from tests.apiserver.proxy import Proxy

    if clean_apiserver.real_olm:
        pytest.skip("the proxy stands only before the suite's own API server")
    with contextlib.closing(Proxy(clean_apiserver)) as started:
        yield started
