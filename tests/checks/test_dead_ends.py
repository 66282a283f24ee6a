"""Faults for which the usual step, such as a restart, a retry or a reinstall, cannot work."""

import pytest

from console.model import names
from tests.builders import HOME, ago, csv, merged, operator_group
from tests.checks import faults as t
from tests.command import run_json
from tests.observed import found


def terminating(pod, seconds, *finalizers):
    metadata = {"deletionTimestamp": ago(seconds), "finalizers": list(finalizers)}
    return merged(pod, {"metadata": metadata, "spec": {"nodeName": "worker-2"}})


class TestTerminatingPods:
    POD = t.pod(namespace="olm", labels={names.CATALOG_POD: "community"})

    def outage(self, *pods):
        (finding,) = found("catalog-unreachable", t.catalog("TRANSIENT_FAILURE"), *pods)
        return finding

    def test_a_catalog_pod_on_a_lost_node_needs_a_forced_deletion(self):
        finding = self.outage(terminating(self.POD, 900))
        assert "stuck in Terminating" in finding.message and "node worker-2" in finding.advice
        assert finding.remedies == () and "--force" in finding.commands[0].arguments

    def test_force_does_not_help_against_a_finalizer(self):
        finding = self.outage(terminating(self.POD, 900, "example.test/hold"))
        assert "example.test/hold" in finding.advice and finding.commands == ()

    def test_a_pod_that_was_just_deleted_or_has_a_replacement_is_not_the_cause(self):
        replacement = merged(self.POD, {"metadata": {"name": "new", "uid": "new"}})
        assert "Terminating" not in self.outage(terminating(self.POD, 5)).message
        assert "Terminating" not in self.outage(terminating(self.POD, 900), replacement).message

    def test_an_operators_pod_gets_the_same_answer(self):
        (finding,) = found("deployment-not-ready", t.waiting_csv(), t.unavailable(csv()), terminating(t.pod(), 900))
        assert "stuck in Terminating" in finding.message


def test_a_kind_that_olm_does_not_install_is_named_and_no_retry_is_offered():
    subscription, plan = t.failed_plan("the InstallPlan contains invalid data")
    step = {"resolving": t.OLD, "status": "UnsupportedResource", "resource": {"kind": "CronJob", "name": "sweep"}}
    (finding,) = found("installplan-failed", subscription, merged(plan, {"status": {"plan": [step]}}))
    assert "CronJob sweep, of a kind that OLM does not install" in finding.message and finding.remedies == ()


def test_check_and_explain_give_one_code_when_a_webhook_fails_a_plan():
    error = 'failed calling webhook "v.example.test": no endpoints available for service "guard"'
    (finding,) = found("installplan-failed", *t.failed_plan(f"error creating role db: {error}"))
    (cause,) = run_json("explain", "-", input=finding.original)["causes"]
    assert cause["code"] == finding.code and cause["nextStep"] == finding.advice
    assert run_json("explain", "-", input=error)["causes"][0]["code"] == "webhook-unreachable"


@pytest.mark.parametrize(("mode", "must_move"), [("AllNamespaces", True), ("OwnNamespace", False)])
def test_a_stranded_operator_must_move_if_the_latest_version_dropped_its_install_mode(mode, must_move):
    manifest = t.manifest()
    manifest["status"]["channels"][0]["currentCSVDesc"] = {"installModes": [{"type": mode, "supported": True}]}
    objects = (t.subscribed(installed=t.OLD), csv(), manifest, operator_group(targets=[HOME]), t.catalog())
    (finding,) = found("upgrade-stranded", *objects)
    assert ("under an OperatorGroup that targets all namespaces" in finding.advice) is must_move
