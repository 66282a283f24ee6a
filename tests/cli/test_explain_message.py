import json
import re

import pytest
import yaml

from tests.command import run, run_json

NO_CHANNEL = (
    "constraints not satisfiable: subscription redis exists, no operators found in channel stabel of package "
    "redis-operator in the catalog referenced by subscription redis"
)
MESSAGES = [
    (
        'error updating CRD "a.b": CustomResourceDefinition.apiextensions.k8s.io "a.b" is invalid: spec.scope',
        "installplan-failed",
        "CustomResourceDefinition a.b",
    ),
    (NO_CHANNEL, "operator-not-in-catalog", "Subscription redis"),
    (
        "constraints not satisfiable: clusterserviceversion etcd.v1.0.0 exists and is not referenced by a "
        "subscription, subscription etcd exists",
        "csv-unreferenced",
        "CSV etcd.v1.0.0",
    ),
    (
        "failed to populate resolver cache from source extra/olm: failed to list bundles: rpc error",
        "catalog-unreachable",
        "CatalogSource olm/extra",
    ),
    (
        "constraints not satisfiable: subscription app exists, bundle app.v1.0.0 requires an operator with "
        "package: db and with version in range: >=2.0.0",
        "dependency-unmet",
        "bundle app.v1.0.0",
    ),
    (
        'error validating existing CRs against new CRD\'s schema for "etcds.example.com": spec.size: Invalid value',
        "crd-schema-rejects-resources",
        "CRD etcds.example.com",
    ),
    (
        'error validating existing CRs against new CRD\'s schema for "etcds.example.com": conversion webhook for '
        'example.com/v1, Kind=Etcd failed: Post "https://etcd-service.etcd.svc:443/convert"',
        "installplan-failed",
        "Service etcd-service",
    ),
    (
        'risk of data loss updating "etcds.example.com": new CRD removes version v1beta1 that is listed as a '
        "stored version",
        "crd-stored-version-dropped",
        "CRD etcds.example.com",
    ),
    (
        'install strategy failed: Deployment.apps "etcd" is invalid: spec.selector: field is immutable',
        "selector-immutable",
        "Deployment etcd",
    ),
    (
        "installing: waiting for deployment etcd-operator to become ready: deployment is not available",
        "deployment-not-ready",
        "Deployment etcd-operator",
    ),
    (
        "bundle unpacking failed. Reason: DeadlineExceeded, and Message: Job was active longer than specified deadline",
        "bundle-unpack-failed",
        None,
    ),
]


@pytest.mark.parametrize(("message", "code", "culprit"), MESSAGES)
@pytest.mark.parametrize(
    "pasted",
    [
        str,
        json.dumps,
        lambda text: yaml.dump({"message": text, "reason": "Any"}, width=40),
        lambda text: f"{text}\r\n".encode("utf-16"),
    ],
    ids=["bare", "quoted", "folded", "utf-16"],
)
def test_the_culprit_is_named_however_the_message_was_pasted(message, code, culprit, pasted):
    causes = run_json("explain", "-", input=pasted(message))["causes"]
    assert [(cause["code"], cause["culprit"]) for cause in causes] == [(code, culprit)]


def test_the_text_names_the_value_at_fault_and_stays_text():
    result = run("explain", "-", input=NO_CHANNEL.replace("stabel", "sta\x1bbel"))
    assert "Object: Subscription redis\nCause: Subscription redis asks for the channel sta\\x1bbel," in result.stdout


@pytest.mark.parametrize("text", ["", "all available catalogsources are healthy", "x" * (2**20 + 1)], ids=len)
def test_what_is_not_a_known_message_is_not_guessed_at(text):
    result = run("explain", "-", input=text)
    assert (result.exit_code, result.stdout) == (2, "")


def test_a_healthy_message_is_not_called_unknown():
    assert "does not report a failure" in run("explain", "-", input="all available catalogsources are healthy").stderr


def test_the_known_errors_are_listed_with_every_template_filled():
    listed = {error["id"]: error for error in run_json("explain", "--errors")}
    assert listed["priority-class-missing"]["nextStep"] == "Create PriorityClass NAME."
    assert not any(re.search(r"\{\w+[|}]|\[[ ,:]", error["cause"] + error["nextStep"]) for error in listed.values())
    assert "| `api-removed` |" in run("explain", "--errors", "-o", "markdown").stdout


def test_an_error_that_any_pod_can_have_is_not_said_to_be_the_operators():
    bare = run("explain", "-", input="exec /server: exec format error").stdout
    assert bare.startswith("deployment-not-ready, if this error is from an operator's own pod.")
    placed = run("explain", "-", input="container registry-server: exec /server: exec format error").stdout
    assert placed.startswith("catalog-unreachable: ")


def test_two_installed_versions_get_a_step_for_an_upgrade_that_olm_will_not_finish():
    message = (
        "constraints not satisfiable: @existing/team//db.v1 and @existing/team//db.v2 originate from package db, "
        "clusterserviceversion db.v1 exists and is not referenced by a subscription"
    )
    step = run_json("explain", "-", input=message)["causes"][0]["nextStep"]
    assert "delete the CSV that is not the Subscription's status.installedCSV" in step and "deletes its pods" in step
