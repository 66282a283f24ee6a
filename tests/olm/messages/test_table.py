import subprocess
import sys
from pathlib import Path

import pytest

from console.checks.registry import all_checks
from console.model import codes
from console.olm.messages import Origin, Retry, read_log, read_message, read_pull_error
from console.olm.messages.known_error import OLM_V1, ORIGIN_CODES
from console.olm.messages.pastes import read_paste
from console.olm.messages.table import known_errors

WRAPPERS = {
    "PULL": 'Failed to pull image "r.example.test/app:1":',
    "PLAN": "error creating role db:",
    "CATALOG": "couldn't ensure registry server - error ensuring pod: hub-: error creating new pod: hub-:",
    "DIAL": "failed to populate resolver cache from source hub/olm: failed to list bundles: rpc error: code = "
    'Unavailable desc = connection error: desc = "transport: Error while dialing:',
    "UNPACK": "Error: error loading manifests from directory:",
    "CRD": 'error updating CRD "dbs.example.test": CustomResourceDefinition.apiextensions.k8s.io "dbs.example.test" '
    "is invalid:",
    "UNSAT": "constraints not satisfiable:",
    "AGGREGATOR": "failing or missing response from https://10.1.0.4:5443/apis/example.test/v1:",
}


def examples():
    for line in Path(__file__).with_name("examples.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            id, value, message = map(str.strip, line.split("|", 2))
            first, _, rest = message.partition(" ")
            wrapped = first in WRAPPERS and not rest.startswith(("is ", "version ", "installed "))
            yield pytest.param(id, value, f"{WRAPPERS[first]} {rest}" if wrapped else message, id=id)


EXAMPLES = list(examples())
QUOTA = 'pods "db-1" is forbidden: exceeded quota: small, requested: pods=1'


@pytest.mark.parametrize(("id", "value", "message"), EXAMPLES)
def test_the_innermost_cause_wins_and_its_answer_repeats_the_values(id, value, message):
    reading = read_message(message)
    assert reading and reading.id == id
    assert value in f"{reading.explanation} {reading.advice}"
    assert read_paste(message) == [reading]


def test_every_entry_has_an_example_and_a_code_that_exists():
    ids = [error.id for error in known_errors()]
    assert len(ids) == len(set(ids))
    of_v0 = {error.id for error in known_errors() if error.origin not in OLM_V1}
    assert of_v0 == {example.id for example in EXAMPLES}
    assert {error.code or ORIGIN_CODES[error.origin] for error in known_errors()} <= set(all_checks())


@pytest.mark.parametrize(
    "message",
    [
        "all available catalogsources are healthy",
        "install strategy completed with no errors",
        "all requirements found, attempting install",
        "CSV minKubeVersion (1.20.0) less than server version (v1.30.2)",
        "CRD is present and Established condition is true",
        'deployment "db" is up-to-date and available',
        'would violate PodSecurity "restricted:latest": allowPrivilegeEscalation != false',
        'Pulling image "r.example.test/app:1"',
        'Successfully pulled image "r.example.test/app:1" in 2s',
        "dial tcp 10.0.0.5:5432: connect: connection refused",
        "x509: certificate signed by unknown authority",
        "unauthorized: wrong password for the database",
        "open /data/db: permission denied",
        "this bundle db.v1 is deprecated",
    ],
)
def test_a_healthy_message_or_an_error_without_its_context_matches_nothing(message):
    assert read_message(message) is None


@pytest.mark.parametrize(
    ("wrapper", "code", "then"),
    [
        ("Error creating:", codes.DEPLOYMENT_NOT_READY, "counts."),
        (WRAPPERS["CATALOG"], codes.CATALOG_UNREACHABLE, "counts."),
        (WRAPPERS["PLAN"], codes.INSTALLPLAN_FAILED, "OLM does not run a failed plan again."),
        ("retrying execution due to error:", codes.INSTALLPLAN_FAILED, "in the meantime, retry it."),
        ("bundle unpacking failed:", codes.BUNDLE_UNPACK_FAILED, "so that OLM tries again."),
    ],
)
def test_the_wrapper_decides_the_code_and_how_to_retry(wrapper, code, then):
    reading = read_message(f"{wrapper} {QUOTA}")
    assert (reading.id, reading.code, reading.retry) == ("quota-exceeded", code, Retry.AFTER_FIX)
    assert reading.advice.endswith(then)


def test_a_message_that_does_not_tell_the_cause_gives_the_command_that_does():
    reading = read_pull_error("Back-off", pod="db-1", namespace="team")
    assert (reading.conclusive, reading.retry) == (False, Retry.UNKNOWN)
    assert reading.commands[0].arguments == ("describe", "pod", "db-1", "-n", "team")


def test_a_value_is_never_read_as_a_template_or_a_flag():
    assert "{webhook} [{x}]" in read_message('admission webhook "a" denied the request: {webhook} [{x}]').explanation
    assert "QUOTA" in read_message("exceeded quota: --token=x, used").commands[0].arguments


def test_only_the_last_error_in_a_log_says_why_the_container_ended():
    survived = 'time="1" level=warning msg="open /etc/nsswitch.conf: permission denied"\n'
    ended = 'time="2" level=fatal msg="failed to load or rebuild cache: invalid index: no default channel"\n'
    routine = 'time="3" level=info msg="shutting down"\n'
    assert read_log(survived + ended + routine, Origin.CATALOG).id == "catalog-content-invalid"
    assert read_log(survived + 'time="2" level=fatal msg="a new error"\n', Origin.CATALOG) is None


def test_a_pasted_status_gives_each_cause_once_and_no_symptom():
    status = """
    - message: targeted catalogsource olm/hub unhealthy
      type: CatalogSourcesUnhealthy
    - message: 'constraints not satisfiable: no operators found in package a in the catalog
        referenced by subscription a, no operators found in package b in the catalog referenced by subscription b'
    - message: csv in namespace with no operatorgroups
      reason: NoOperatorGroup
    """
    found = [(reading.id, reading.culprit) for reading in read_paste(status)]
    assert found == [
        ("operatorgroup-missing", ""),
        ("package-not-found", "Subscription a"),
        ("package-not-found", "Subscription b"),
    ]


@pytest.mark.parametrize(
    ("lines", "ids"),
    [
        (
            ["one or more requirements couldn't be found", "apiServices not installed", "install timeout"],
            ["apiservice-awaited"],
        ),
        (
            ["csv in namespace with no operatorgroups", "waiting for deployment db to become ready"],
            ["operatorgroup-missing", "deployment-not-ready"],
        ),
        (["waiting for deployment db to become ready", "the object has been modified"], ["deployment-not-ready"]),
        (['Failed to pull image "a:1": manifest unknown', 'Back-off pulling image "a:1"'], ["image-missing"]),
    ],
)
def test_neither_history_nor_a_temporary_error_hides_the_latest_failure(lines, ids):
    assert [reading.id for reading in read_paste("".join(f"- message: {line}\n" for line in lines))] == ids


def test_an_error_from_an_unknown_place_is_not_said_to_have_failed_a_plan():
    assert "If the error has made an InstallPlan fail" in read_message('admission webhook "a" denied').advice


def test_starting_the_program_does_not_load_the_table():
    code = "import sys, console.olm.messages; sys.exit('console.olm.messages.errors.images' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
