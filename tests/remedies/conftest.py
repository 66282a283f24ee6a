from contextlib import closing

import pytest

from tests.remedies.repairing import demo, on_server


@pytest.fixture(params=["memory", pytest.param("server", marks=pytest.mark.cluster)])
def anywhere(request):
    """A stage, and a session that watches it: in memory, and on the real API server."""
    if request.param == "memory":
        session = demo()
        yield session.source.stage, session
        return
    olm = request.getfixturevalue("olm")
    with closing(on_server(request.getfixturevalue("clean_apiserver").kubeconfig)) as session:
        yield olm, session
