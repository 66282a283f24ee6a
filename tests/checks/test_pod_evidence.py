"""Termination messages, probes and Events are read before anyone is sent to a log."""

import pytest

from console.model import kinds
from tests.builders import HOME, ago, csv, merged, obj
from tests.checks import faults as t
from tests.observed import found


def diagnosis(pod, *others):
    (finding,) = found("deployment-not-ready", t.waiting_csv(), t.unavailable(csv()), pod, *others)
    return finding


def crashed(message="", *, code=1, ran_for=1, **container):
    pod = t.pod("CrashLoopBackOff")
    ended = {"reason": "Error", "exitCode": code, "message": message}
    ended |= {"startedAt": ago(10 + ran_for), "finishedAt": ago(10)}
    pod["status"]["containerStatuses"][0]["lastState"] = {"terminated": ended}
    pod["spec"]["containers"][0] |= container
    return pod


def event(pod, message, reason="Failed", name="e", **rest):
    about = {"kind": "Pod", "namespace": HOME, "name": pod["metadata"]["name"]}
    return obj(kinds.EVENT, name, type="Warning", reason=reason, involvedObject=about, message=message, **rest)


def test_a_known_termination_message_names_the_cause_and_no_log_is_needed():
    finding = diagnosis(crashed("exec /manager: exec format error"))
    assert "another CPU architecture" in finding.message
    assert "logs" not in [command.arguments[0] for command in finding.commands]


def test_an_unknown_termination_message_is_quoted_without_its_password():
    finding = diagnosis(crashed("cannot open db://admin:hunter2@db.example.test/x"))
    assert any("termination message is: cannot open" in line for line in finding.evidence)
    assert "hunter2" not in str(finding)


def test_with_no_termination_message_the_log_is_the_next_step():
    assert [command.arguments[0] for command in diagnosis(crashed()).commands] == ["logs"]


@pytest.mark.parametrize(
    ("code", "ran_for", "says"),
    [
        (137, 101, "most likely by its startup probe"),
        (137, 400, "most likely by its liveness probe"),
        (137, 3, "crashes"),  # Before any probe could have failed often enough.
        (1, 101, "crashes"),
    ],
)
def test_the_length_of_the_last_run_tells_which_probe_killed_it(code, ran_for, says):
    probes = {"startupProbe": {"failureThreshold": 10}, "livenessProbe": {"periodSeconds": 10}}
    assert says in diagnosis(crashed(code=code, ran_for=ran_for, **probes)).message


def test_an_event_gives_the_registrys_answer_when_the_status_only_says_back_off():
    pod = t.pod("ImagePullBackOff")
    refused = event(
        pod, 'Failed to pull image "registry.example/operator:2": x509: certificate signed by unknown authority'
    )
    assert "certificate" in diagnosis(pod, refused).message
    assert "certificate" not in diagnosis(pod).message


@pytest.mark.parametrize(("secret", "tried"), [("mirror", True), ("default-dockercfg-x7k2p", False)])
def test_a_pod_that_has_a_pull_secret_is_not_told_to_add_one(secret, tried):
    pod = merged(t.pod("ErrImagePull"), {"spec": {"imagePullSecrets": [{"name": secret}]}})
    refused = event(pod, 'Failed to pull image "registry.example/operator:2": unauthorized: authentication required')
    assert ("already uses the pull secret" in diagnosis(pod, refused).advice) == tried


def test_an_old_event_does_not_hide_the_present_one():
    pod = t.pod()
    old = event(pod, 'secret "cert" not found', "FailedMount", age=3000)
    present = event(pod, "Readiness probe failed: connection refused", "Unhealthy", "f", age=5)
    assert "connection refused" in diagnosis(pod, old, present).message


def test_a_limit_that_was_already_raised_is_named():
    raised = t.subscribed(installed=t.OLD, spec={"config": {"resources": {"limits": {"memory": "64Mi"}}}})
    pod = t.pod("CrashLoopBackOff", ended="OOMKilled")
    assert "already sets resources" in diagnosis(pod, raised).advice
    assert "already" not in diagnosis(pod, t.subscribed(installed=t.OLD)).advice
