import logging
import socket
from pathlib import Path

import pytest

from tests.command import run


@pytest.fixture
def debug_log():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        server = f"https://me:hunter2@127.0.0.1:{unused.getsockname()[1]}"
        result = run("check", "--debug", "--server", server, "--token", "hunter2")
    yield Path(result.stderr.splitlines()[0].removeprefix("Logging to "))
    for logger in map(logging.getLogger, ("console", "widgets")):
        logger.handlers.pop().close()
        logger.setLevel(logging.NOTSET)


def test_requests_and_tracebacks_are_logged_privately_without_credentials(debug_log):
    try:
        raise ValueError("Bearer hunter2, sha256~hunter2, eyJhunter2.e30.x, http://me:hunter2@proxy")
    except ValueError:
        logging.getLogger("console.sources").exception("A watch failed")
    text = debug_log.read_text()
    assert ("GET https://127.0.0.1" in text, "Traceback" in text, "hunter2" in text) == (True, True, False)
    assert debug_log.parent.stat().st_mode & 0o077 == 0
