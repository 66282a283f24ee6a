import pytest

from console.model import kinds
from tests.builders import condition, copy_of, csv, deployment, merged
from tests.checks import faults as t
from tests.checks.cases import IMMUTABLE
from tests.checks.faults import OLD
from tests.observed import dumped, found

CODE = "deployment-not-ready"
UNSCHEDULABLE = {"conditions": [condition("PodScheduled", "False", "Unschedulable", "Insufficient cpu")]}


@pytest.mark.parametrize(
    ("pod", "why"),
    [
        (t.pod("CrashLoopBackOff", ended="Error"), "crashes each time"),
        (t.pod("CrashLoopBackOff", ended="OOMKilled"), "runs out of memory at its limit of 64Mi"),
        (t.pod("CreateContainerConfigError"), "cannot start container manager"),
        (t.pod(status=UNSCHEDULABLE), "cannot be scheduled"),
        (t.pod(status={"phase": "Failed", "reason": "Evicted"}), "stopped by its node"),
        (t.pod(), "too few of its pods are ready"),
    ],
)
def test_it_goes_down_to_the_pod(pod, why):
    (finding,) = dumped(t.waiting_csv(), t.unavailable(csv()), pod).active()
    assert why in finding.message


def test_a_quota_that_refuses_the_pod():
    refused = condition("ReplicaFailure", reason="FailedCreate", message="exceeded quota: compute")
    (finding,) = found(CODE, t.unavailable(csv(), refused, for_seconds=0))
    assert "Quota compute" in finding.message and "Raise ResourceQuota compute" in finding.advice


def test_a_deployment_is_missing_only_where_deployments_were_read():
    assert "does not exist" in found(CODE, t.waiting_csv(), read=[kinds.DEPLOYMENT])[0].message
    assert "OLM says is not ready" in found(CODE, t.waiting_csv())[0].message


def test_the_install_timeout_counts_though_olm_has_started_again():
    past = [("Failed", "InstallCheckFailed", "install timeout", 2), ("Installing", "InstallWaiting", t.WAITING, 1)]
    assert found(CODE, t.waiting_csv(past=past, phase_age=1))
    assert not found(CODE, t.waiting_csv(past=past[1:], phase_age=1))


def test_a_failed_csv_does_not_wait_out_the_timeout_in_a_dump():
    failed = t.csv_in("Failed", "ComponentUnhealthy", t.WAITING, phase_age=0)
    assert [each.code for each in dumped(failed, t.unavailable(csv(), for_seconds=0)).active()] == [CODE]


def test_a_neighbours_pod_under_the_same_selector_is_not_blamed():
    selector = {"spec": {"selector": {"matchLabels": {"app": "manager"}}}}
    foreign = t.pod("CrashLoopBackOff", of="vault-operator", labels={"app": "manager"})
    assert not found(CODE, merged(t.unavailable(csv(), for_seconds=5), selector), foreign)


def test_a_deployment_that_no_csv_owns_is_not_our_business():
    assert not found(CODE, merged(t.unavailable(csv()), {"metadata": {"ownerReferences": None}}), t.pod("ErrImagePull"))


def test_a_pod_that_was_once_killed_and_now_serves_is_healthy():
    assert not dumped(csv(), deployment(csv()), t.pod(ended="OOMKilled", ready=True)).active()


def test_an_immutable_selector_shows_between_retries_and_not_once_it_is_past():
    past = [("Failed", "InstallComponentFailed", IMMUTABLE, 1), ("Pending", "NeedsReinstall", "", 1)]
    missing = "installing: missing deployment with name=etcd-operator"
    (finding,) = dumped(t.csv_in("Pending", "NeedsReinstall", missing, past=past)).active()
    assert (finding.code, finding.related[0].key.name) == ("selector-immutable", "etcd-operator")
    onward = [*past, ("Installing", "InstallWaiting", "", 0)]
    assert not found("selector-immutable", t.csv_in("Pending", "NeedsReinstall", past=onward))


def test_another_kinds_immutable_field_is_no_selector():
    message = 'install strategy failed: Service "x" is invalid: spec.clusterIP: field is immutable'
    assert [each.code for each in dumped(t.csv_in("Failed", "InstallComponentFailed", message)).active()] == [
        "unexplained-failure"
    ]


@pytest.mark.parametrize(("kind", "remedies"), [(kinds.SERVICE_ACCOUNT, ("dance",)), (kinds.CRD, ())])
def test_a_dance_is_offered_only_for_what_the_bundle_brings(kind, remedies):
    (finding,) = found("requirements-not-met", t.subscribed(installed=OLD), t.lacking((kind, "thing")))
    assert finding.remedies == remedies


@pytest.mark.parametrize(
    ("documents", "why"),
    [
        ((t.olm_deployment("olm-operator", 0, replicas=0),), "scaled to zero"),
        ((t.olm_deployment("olm-operator", 0), t.pod("CrashLoopBackOff", "olm", of="olm-operator")), "crashes"),
        ((t.pod("ErrImagePull", "olm", of="olm-operator", labels={"app": "olm-operator"}),), "cannot pull"),
        ((t.olm_deployment("olm-operator"), csv(phase=None)), "given no status"),
    ],
)
def test_olm_is_down_or_hung(documents, why):
    (finding,) = dumped(*documents).active()
    assert (finding.code, finding.object.key.namespace) == ("olm-stalled", "olm") and why in finding.message


def test_a_new_copy_with_no_status_does_not_mean_that_olm_hangs():
    assert not found("olm-stalled", merged(copy_of(csv(), "team"), {"status": None}), t.olm_deployment("olm-operator"))
