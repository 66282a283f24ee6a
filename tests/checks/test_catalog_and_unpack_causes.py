"""Catalogs, unpack Jobs and InstallPlans get their cause from the evidence, and `explain -` agrees."""

import pytest

from console.model import kinds, names
from tests.builders import HOME, ago, condition, obj
from tests.checks import faults as t
from tests.command import run_json
from tests.observed import dumped, found

STALE_CACHE = 'level=fatal msg="integrity check failed: cache requires rebuild: cache reports digest as \\"a\\""'
FAILED = condition("BundleUnpackFailed", message="bundle unpacking failed. Reason: BackoffLimitExceeded")
UNPACKING = condition("BundleUnpacking", reason="UnpackingInProgress")
QUOTA = 'Error creating: pods "a" is forbidden: failed quota: small: must specify limits.cpu'
DIAL = "error using catalogsource olm/community: failed to list bundles: rpc error: "


def catalog_pod(*arguments, **options):
    return t.pod(*arguments, namespace="olm", labels={names.CATALOG_POD: "community"}, **options)


def crashed_catalog(message, code=1, ran_for=1):
    pod = catalog_pod("CrashLoopBackOff")
    ended = {
        "reason": "Error",
        "exitCode": code,
        "message": message,
        "startedAt": ago(9 + ran_for),
        "finishedAt": ago(9),
    }
    pod["status"]["containerStatuses"][0]["lastState"] = {"terminated": ended}
    pod["spec"]["containers"][0]["startupProbe"] = {"failureThreshold": 10}
    (finding,) = found("catalog-unreachable", t.catalog("TRANSIENT_FAILURE"), pod)
    return finding


def warning(kind, name, message, reason="Failed", age=60):
    about = {"kind": kind, "namespace": "olm", "name": name}
    fields = {"type": "Warning", "reason": reason, "message": message, "involvedObject": about}
    return obj(kinds.EVENT, "event", "olm", age=age, **fields)


def explained(message):
    (cause,) = run_json("explain", "-", input=message)["causes"]
    return cause


class TestCatalogs:
    def test_a_stale_cache_is_named_from_the_termination_message(self):
        finding, cause = crashed_catalog(STALE_CACHE), explained(STALE_CACHE)
        assert (finding.code, finding.remedies) == (cause["code"], ())
        assert cause["cause"] in finding.message and cause["nextStep"] in finding.advice

    def test_a_pod_that_its_startup_probe_kills_is_not_restarted(self):
        finding = crashed_catalog('level=warning msg="cache requires rebuild"', code=137, ran_for=105)
        assert "startup probe" in finding.message and "prebuilt cache" in finding.advice and finding.remedies == ()

    def test_a_crash_with_no_known_cause_may_be_restarted(self):
        finding = crashed_catalog("a new error")
        assert finding.remedies == ("restart-catalog",) and "a new error" in " ".join(finding.evidence)

    def test_a_pending_pod_is_explained_by_its_events(self):
        pod = catalog_pod("ContainerCreating", status={"phase": "Pending"})
        event = warning("Pod", pod["metadata"]["name"], 'failed to setup network for sandbox "a": no IP addresses')
        (finding,) = found("catalog-unreachable", t.catalog("TRANSIENT_FAILURE"), pod, event)
        assert "no IP addresses" in finding.message and finding.remedies == ()

    @pytest.mark.parametrize(
        ("error", "advice"),
        [
            ("failed to do connect handshake", "NO_PROXY"),
            ("dial tcp 10.96.0.7:50051: i/o timeout", "allow TCP port 50051"),
            ("dial tcp: lookup community.olm.svc on 10.96.0.10:53: read udp: i/o timeout", "DNS pods"),
        ],
    )
    def test_with_a_ready_pod_the_connection_error_tells_the_cause(self, error, advice):
        documents = t.catalog("TRANSIENT_FAILURE"), catalog_pod(ready=True), t.unresolved(DIAL + error)
        (finding,) = found("catalog-unreachable", *documents)
        assert advice in finding.advice

    @pytest.mark.parametrize(
        ("error", "holds"),
        [('pods "a" is forbidden: exceeded quota: small', False), ('Service "4a" is invalid: metadata.name', True)],
    )
    def test_an_old_error_about_creating_the_pod_does_not_explain_a_pod_that_exists(self, error, holds):
        catalog = t.catalog("TRANSIENT_FAILURE")
        catalog["status"] |= {"reason": "RegistryServerError", "message": f"couldn't ensure registry server - {error}"}
        (finding,) = found("catalog-unreachable", catalog, catalog_pod(ready=True))
        assert ("pod is ready" not in finding.advice) == holds

    def test_an_error_about_the_operatorgroup_names_no_catalog(self):
        message = (
            f"failed to populate resolver cache from source operatorgroup-unavailable/{HOME}: found 0 operatorgroups "
            f"in namespace {HOME}: expected 1"
        )
        roots = [finding.code for finding in dumped(t.unresolved(message)).active() if not finding.caused_by]
        assert roots == [explained(message)["code"]] == ["operatorgroup-missing"]


class TestUnpacking:
    JOB = t.unpack_job("example.com/etcd-bundle:v1")

    def diagnosis(self, *documents):
        (finding,) = found("bundle-unpack-failed", t.subscribed("etcd", HOME, FAILED), self.JOB, *documents)
        return finding

    @pytest.mark.parametrize(
        ("message", "says", "can_retry"),
        [
            ("exec /bin/opm: exec format error", "helper image example.com/opm is built for another", True),
            ("Error: bundle files exceeded 1048576 bytes limit", "too large", False),
            ('Get "https://10.96.0.1/api/v1/namespaces/olm/configmaps/a": dial tcp: i/o timeout', "API server", True),
            ("a new error", "extract failed: a new error", False),
        ],
    )
    def test_the_termination_message_tells_why_extract_failed(self, message, says, can_retry):
        ended = {"terminated": {"reason": "Error", "exitCode": 1, "message": message}}
        status = {"containerStatuses": [{"name": "extract", "image": "example.com/opm", "state": ended}]}
        finding = self.diagnosis(obj(kinds.POD, "unpack", "olm", owners=[self.JOB], status=status))
        assert says in finding.message and bool(finding.remedies) == can_retry

    @pytest.mark.parametrize(("container", "is_olms"), [("extract", True), ("pull", False)])
    def test_an_image_of_olm_that_cannot_be_pulled_is_not_the_bundle(self, container, is_olms):
        status = {"containerStatuses": [{"name": container, "state": {"waiting": {"reason": "ErrImagePull"}}}]}
        finding = self.diagnosis(obj(kinds.POD, "unpack", "olm", owners=[self.JOB], status=status))
        assert ("bundle is not at fault" in finding.message) == is_olms

    @pytest.mark.parametrize(("letter", "age", "is_its_own"), [("a", 60, True), ("b", 60, False), ("a", 10**7, False)])
    def test_the_events_of_a_pod_that_the_deadline_deleted_tell_the_cause(self, letter, age, is_its_own):
        message = 'Failed to pull image "example.com/etcd-bundle:v1": x509: certificate signed by unknown authority'
        finding = self.diagnosis(warning("Pod", letter * 58 + "x7k2p", message, age=age))
        assert ("does not trust" in finding.message) == is_its_own

    def test_a_job_whose_pod_is_refused_is_reported_before_the_deadline(self):
        job = t.unpack_job("example.com/etcd-bundle:v1", failed=False)
        documents = t.subscribed("etcd", HOME, UNPACKING), job, catalog_pod(ready=True)
        assert found("bundle-unpack-failed", *documents) == []
        (finding,) = found("bundle-unpack-failed", *documents, warning("Job", "a" * 63, QUOTA, "FailedCreate"))
        assert "LimitRange" in finding.advice and finding.remedies == ()


@pytest.mark.parametrize(
    ("error", "can_retry"),
    [
        ('RoleBinding.rbac.authorization.k8s.io "db" is invalid: roleRef: cannot change roleRef', True),
        ('admission webhook "policy.example.test" denied the request: no', True),
        ("etcdserver: request is too large", False),
    ],
)
def test_a_failed_plan_has_the_same_next_step_as_its_message(error, can_retry):
    message = f"error updating rolebinding db: {error}"
    failed = condition("InstallPlanFailed", message=message)
    (finding,) = found("installplan-failed", t.subscribed("etcd", HOME, failed))
    cause = explained(message)
    assert cause["code"] == finding.code and (cause["retry"] != "never") == can_retry
    assert finding.advice.split()[:5] == cause["nextStep"].split()[:5]
    assert ("No retry can work" in finding.advice) != can_retry


def test_a_failed_csv_is_explained_from_the_table():
    message = 'install strategy failed: Deployment.apps "etcd" is invalid: volumeMounts[0].name: Not found: "ca"'
    (finding,) = found("unexplained-failure", t.csv_in("Failed", "InstallComponentFailed", message))
    assert finding.advice == explained(message)["nextStep"] and "spec.config" in finding.advice


@pytest.mark.parametrize("managed", [True, False])
def test_a_subscription_that_would_come_back_is_not_to_be_deleted(managed):
    labels = {"argocd.argoproj.io/instance": "platform"} if managed else {}
    subscription = t.unresolved(t.unsatisfiable(t.NO_PACKAGE), "etdc", labels=labels)
    (finding,) = found("operator-not-in-catalog", subscription)
    assert ("Or delete Subscription" in finding.advice) != managed
    assert ("delete-subscription" in finding.remedies) != managed
