"""Run a cluster with real OLM until Ctrl-C, to share it between test runs or to look at it."""

import contextlib
import signal
import sys
import tempfile
from pathlib import Path

from tests.real_olm.cluster import real_olm_cluster
from tests.real_olm.fixtures import RUNNING_CLUSTER, why_not_real

if reason := why_not_real():
    sys.exit(reason)
signal.signal(signal.SIGTERM, signal.default_int_handler)
with (
    contextlib.suppress(KeyboardInterrupt),
    tempfile.TemporaryDirectory(prefix="olmconsole-olm-") as folder,
    real_olm_cluster(Path(folder)) as server,
):
    print(f"export KUBECONFIG={server.kubeconfig}\nexport {RUNNING_CLUSTER}={folder}", flush=True)
    signal.pause()
