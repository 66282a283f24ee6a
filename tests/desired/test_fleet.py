"""`plan` and `apply` on several clusters."""

import json

import pytest
import yaml

from console.model.errors import CannotProceed
from tests.command import run
from tests.desired.test_apply import installed, ours
from tests.operations.test_upgrade import HOME, publish
from tests.remedies.fixture import BorrowedSession, in_memory

CRASHES = {"alpha2": {"crashes": True}}
TOO_NEW = {"alpha2": {"csv_patch": {"spec": {"minKubeVersion": "9.0.0"}}}}


def on_fleet(monkeypatch, arguments, **bundles_by_context):
    """A context whose bundles are None cannot be reached. Returns the result, and alpha's version on each cluster."""
    clusters = {name: in_memory() for name, bundles in bundles_by_context.items() if bundles is not None}
    for name, cluster in clusters.items():
        publish(cluster.admin, **bundles_by_context[name])
        cluster.admin.install("alpha", HOME, startingCSV="alpha.v1.0.0", installPlanApproval="Manual")

    def new_session(options, **_):
        if options.context not in clusters:
            raise CannotProceed("Connection refused.")
        return BorrowedSession(clusters[options.context].session)

    for module in ("wiring", "planning"):
        monkeypatch.setattr(f"console.cli.{module}.new_session", new_session)
    contexts = (f"--context={name}" for name in bundles_by_context)
    result = run(*arguments, "-f", "-", *contexts, input=yaml.safe_dump(ours("alpha", "2.0.0")))
    return result, [installed(cluster)["alpha"] for cluster in clusters.values()]


@pytest.mark.parametrize(
    ("staging", "prod", "status", "versions"),
    [
        ({}, {}, 0, ["2.0.0", "2.0.0"]),
        (CRASHES, {}, 1, ["2.0.0", "1.0.0"]),
        (TOO_NEW, {}, 1, ["1.0.0", "1.0.0"]),
        (None, {}, 2, ["1.0.0"]),
        ({}, TOO_NEW, 1, ["2.0.0", "1.0.0"]),
        ({}, {"alpha2": {"version": "2.1.0"}}, 2, ["1.0.0", "1.0.0"]),
    ],
    ids=["both", "staging fails", "staging is blocked", "staging is down", "prod is blocked", "unknown version"],
)
def test_staging_protects_production(monkeypatch, staging, prod, status, versions):
    result, found = on_fleet(monkeypatch, ("apply", "--yes", "--stable-for=8s"), staging=staging, prod=prod)
    assert (result.exit_code, found) == (status, versions), result.output


def test_a_cluster_that_is_down_does_not_hide_the_others_plans(monkeypatch):
    result, _ = on_fleet(monkeypatch, ("plan", "-o", "json"), down=None, prod={})
    report = json.loads(result.stdout)
    assert (result.exit_code, [bool(cluster["error"]) for cluster in report["clusters"]]) == (2, [True, False])
    assert [(operator["cluster"], operator["action"]) for operator in report["operators"]] == [("prod", "upgrade")]
