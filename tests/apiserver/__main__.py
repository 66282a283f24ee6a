"""Run the test API server until Ctrl-C, to try the console by hand or to share it between test runs."""

import contextlib
import signal
import sys
import tempfile
from pathlib import Path

from tests.apiserver.programs import INSTRUCTIONS, missing_programs
from tests.apiserver.server import ApiServer

if missing_programs():
    sys.exit(f"To run this, {INSTRUCTIONS}.")
signal.signal(signal.SIGTERM, signal.default_int_handler)
with (
    contextlib.suppress(KeyboardInterrupt),
    tempfile.TemporaryDirectory(prefix="olmconsole-apiserver-") as folder,
    ApiServer.started(Path(folder)) as server,
):
    print(f"export KUBECONFIG={server.kubeconfig}\nexport OLMCONSOLE_TEST_SERVER={folder}", flush=True)
    signal.pause()
