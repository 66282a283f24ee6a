import csv as csv_module
import io

import pytest

from console.model import kinds
from console.reports.matrix import Matrix, matrix_csv, matrix_document, matrix_lines
from console.reports.results import ClusterResult
from console.upgrades.inventory import inventory
from tests.builders import HOME, condition, csv, subscription
from tests.checks import faults
from tests.command import as_dump, run, run_json
from tests.observed import dumped
from tests.preview.plans import NEW, OLD, plan, upgrade, waiting


def offering(default="stable", **heads):
    channels = [
        {"name": name, "currentCSV": head, "currentCSVDesc": {"version": head.partition(".v")[2]}}
        for name, head in heads.items()
    ]
    document = faults.manifest()
    return document | {"status": document["status"] | {"channels": channels, "defaultChannel": default}}


def listed(*documents, name="etcd"):
    operators = run_json("list", "--from", "-", input=as_dump(*documents))["operators"]
    return next(operator for operator in operators if operator["name"] == name)


def test_the_json_has_the_contracts_fields():
    document = run_json("list", "--from", "-", input=as_dump(*upgrade(), offering(stable="etcd.v3.0.0")))
    (operator,) = document["operators"]
    assert {"schemaVersion", "source", "coverage"} <= document.keys()
    assert operator.items() >= {
        "kind": "Subscription", "namespace": HOME, "name": "etcd", "package": "etcd", "csv": OLD, "version": "1.0.0",
        "channel": "stable", "catalog": "olm/community", "approval": "Manual", "pending": "2.0.0", "latest": "3.0.0",
        "status": "awaiting-approval",
    }.items()  # fmt: skip
    assert operator["findings"]


@pytest.mark.parametrize(
    ("others", "status", "why"),
    [
        ([csv(), offering(stable=OLD)], "up-to-date", None),
        ([csv(), offering(stable=NEW)], "behind", "2.0.0"),
        ([csv(), offering(stable="etcd.v0.9.0")], "ahead", "older"),
        ([csv(), offering("fast", fast=NEW)], "blocked", "stable"),
        ([csv()], "unknown", "not known"),
        ([csv("other.v1.0.0"), offering(stable=OLD)], "unhealthy", OLD),
        ([csv(phase="Failed"), offering(stable=OLD)], "unhealthy", OLD),
    ],
)
def test_up_to_date_means_working_at_the_head_and_all_else_says_why(others, status, why):
    operator = listed(subscription(), *others)
    assert operator["status"] == status
    assert why in operator["reason"] if why else operator["reason"] is None


def test_a_newer_channel_is_shown_and_an_older_default_is_not():
    newer = listed(
        subscription(), csv(), offering("old", stable=OLD, old="etcd.v0.9.0", v9="etcd.v9.0.0", v10="etcd.v10.0.0")
    )
    assert (newer["status"], newer["newerChannel"], newer["newerChannelVersion"]) == ("up-to-date", "v10", "10.0.0")
    assert listed(subscription(), csv(), offering("old", stable=OLD, old="etcd.v0.9.0"))["newerChannel"] is None


def test_a_neighbours_plan_is_not_this_operators_and_its_manual_approval_is():
    bystander = subscription("vault", installed="vault.v1.0.0", status={"installPlanRef": {"name": "install-a"}})
    documents = waiting(installPlanApproval="Automatic"), csv(), plan(), csv("vault.v1.0.0")
    manual = bystander | {"spec": bystander["spec"] | {"installPlanApproval": "Manual"}}
    assert (
        listed(*documents, manual, name="vault")["pending"],
        listed(*documents, manual, name="vault")["findings"],
    ) == (None, [])
    assert "vault in the same namespace is Manual" in listed(*documents, manual)["reason"]


def test_extensions_and_csvs_without_a_subscription_are_listed():
    installed = {"bundle": {"name": "argocd.v1.2.0", "version": "1.2.0"}}
    dump = as_dump(
        faults.extension(condition("Installed"), install=installed), subscription(), csv(), csv("alone.v3.0.0")
    )
    operators = run_json("list", "--from", "-", input=dump)["operators"]
    assert {(found["kind"], found["version"], found["latest"]) for found in operators} == {
        (kinds.CLUSTER_EXTENSION, "1.2.0", None), (kinds.CSV, "3.0.0", None), (kinds.SUBSCRIPTION, "1.0.0", None),
    }  # fmt: skip


@pytest.mark.parametrize(
    ("channel", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("@a", "'@a"),
        ("-a", "'-a"),
        ("\t+a", "'+a"),
        ("4.10", "'4.10"),
        ("4.9", "4.9"),
        ('a,"b"', 'a,"b"'),
    ],
)
def test_a_cell_stays_text_in_a_spreadsheet(channel, cell):
    result = run("list", "-o", "csv", "--from", "-", input=as_dump(subscription(spec={"channel": channel}), csv()))
    (row,) = csv_module.DictReader(io.StringIO(result.stdout))
    assert (row["channel"], row["version"]) == (cell, "1.0.0")


def test_text_has_a_row_and_a_reason_and_wide_has_more_columns():
    dump = as_dump(*upgrade(), offering(stable=NEW, fast="etcd.v3.0.0"))
    text, wide = (run("list", "-o", output, "--from", "-", input=dump).stdout for output in ("text", "wide"))
    assert text.splitlines()[1].split() == [
        HOME,
        "etcd",
        "1.0.0",
        "stable",
        "Manual",
        "2.0.0",
        "2.0.0",
        "awaiting",
        "approval",
    ]
    assert "install-a waits for approval. Channel fast has a newer version, 3.0.0." in text
    assert ("olm/community" in text, "olm/community" in wide) == (False, True)


def test_the_matrix_marks_drift_and_tells_absent_from_unread():
    def operator(package, version):
        return subscription(package, installed=f"{package}.v{version}"), csv(f"{package}.v{version}")

    seen = {
        "eu": dumped(*operator("etcd", "1.9.0"), *operator("vault", "1.0.0")),
        "us": dumped(*operator("etcd", "1.10.0")),
        "dev": dumped(*operator("etcd", "1.10.0"), unread=[kinds.SUBSCRIPTION]),
    }
    clusters = [
        *(ClusterResult(name, each.snapshot()) for name, each in seen.items()),
        ClusterResult("dead", None, "Refused."),
    ]
    matrix = Matrix(clusters, {name: inventory(each.pipeline.view()) for name, each in seen.items()})
    assert matrix_csv(matrix).splitlines() == [
        "package,eu,us,dev,dead,drift", "etcd,1.9.0,1.10.0,1.10.0,?,true", "vault,1.0.0,,?,?,false",
    ]  # fmt: skip
    lines = [line.plain for line in matrix_lines(matrix, wide=False)]
    assert lines[1].split() == ["etcd", "1.9.0", "▲", "1.10.0", "1.10.0", "?", "drift"]
    assert "dead was not read: Refused." in lines
    assert matrix_document(matrix)["matrix"][1]["versions"] == {"eu": ["1.0.0"], "us": [], "dev": None, "dead": None}
