import gc
import os
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = [
    "tests.apiserver.fixtures",
    "tests.simulated",
    "tests.remedies.dumps",
    "tests.remedies.fixture",
    "tests.real_olm.fixtures",
    "tests.registry.images",
]

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """Only the whole suite is worth starting workers for. Screens wait at times, and tests on a server mostly."""
    if config.option.file_or_dir or config.option.collectonly:
        return 0
    return min(8, (os.cpu_count() or 1) + 1)


def pytest_collection_finish():
    """With its defaults, Python's collector takes a fifth of the run, most of it to walk the imported modules."""
    gc.freeze()
    gc.set_threshold(100_000, 10, 10)


def pytest_terminal_summary(terminalreporter):
    """pytest's own summary would repeat a reason for each test."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", ()))
    for reason, number in reasons.most_common():
        terminalreporter.line(f"{number} {reason}")


@pytest.fixture(autouse=True)
def _keep_off_the_developers_cluster_and_files(monkeypatch, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("KUBECONFIG", os.fspath(home / "no-kubeconfig"))
    for variable in ("XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, os.fspath(home / variable.lower()))
    # Blocks every image registry but loopback, and hides the developer's logins.
    monkeypatch.setenv("CONTAINERS_REGISTRIES_CONF", os.fspath(Path(__file__).parent / "registry" / "registries.conf"))
    monkeypatch.setenv("REGISTRY_AUTH_FILE", os.fspath(home / "no-auth.json"))
    for variable in ("KUBERNETES_SERVICE_HOST", "NO_COLOR", "FORCE_COLOR"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture(scope="session")
def shared_data():
    """Real cluster data, which lies beside the checkout and is no part of the project."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("no real cluster data in ../shared/data")
    return folder
