"""The diagnosis of operators that OLM v1 installs."""

import pytest

from console.model import kinds, names
from console.model.findings import Severity
from tests.builders import HOME, ago, condition, csv, deployment, merged, obj, subscription
from tests.checks.faults import cluster_catalog, deleted, endpoints, extension, pod, unavailable, webhook
from tests.command import as_dump, run_json
from tests.observed import Observed, dumped, found

OWNER = {"olm.operatorframework.io/owner-kind": "ClusterExtension", "olm.operatorframework.io/owner-name": "etcd"}
BUNDLE = {"bundle": {"name": "etcd.v1.0.0", "version": "1.0.0"}}
INSTALLED = condition("Installed", reason="Succeeded")
HEALTHY = extension(INSTALLED, condition("Progressing", reason="Succeeded"), install=BUNDLE)
# Stands for the owner of a Deployment, which takes its namespace from it.
IN_HOME = merged(HEALTHY, {"metadata": {"namespace": HOME}})


def failing(message):
    return extension(INSTALLED, condition("Progressing", reason="Retrying", message=message), install=BUNDLE)


def controller(name="operator-controller", replicas=1):
    status = {"replicas": replicas, "availableReplicas": replicas, "observedGeneration": 1}
    return obj(
        kinds.DEPLOYMENT, f"{name}-controller-manager", "olmv1-system", spec={"replicas": replicas}, status=status
    )


def roots(*documents):
    return [finding for finding in dumped(*documents).active() if not finding.caused_by]


def commands(finding):
    return " ".join(" ".join(command.arguments) for command in finding.commands)


def test_a_healthy_extension_has_no_finding():
    assert Observed(HEALTHY, deployment(IN_HOME, labels=OWNER), pod(ready=True), controller()).wait(900).ever() == []


@pytest.mark.parametrize(
    ("broken", "says"),
    [
        (pod("ImagePullBackOff"), "cannot pull"),
        (pod("CrashLoopBackOff", ended="Error"), "crashes"),
        (pod("CrashLoopBackOff", ended="OOMKilled"), "memory"),
    ],
)
def test_an_extension_that_says_installed_is_judged_by_its_pod(broken, says):
    (finding,) = roots(HEALTHY, unavailable(IN_HOME, labels=OWNER), broken)

    assert finding.code == "deployment-not-ready" and says in finding.message
    assert finding.operator_down and not finding.remedies


@pytest.mark.parametrize(
    ("refusal", "says"),
    [
        ('pods "etcd-1" is forbidden: exceeded quota: small, requested: pods=1', "quota"),
        ('pods "etcd-1" is forbidden: violates PodSecurity "restricted:latest": runAsNonRoot != true', "restricted"),
    ],
)
def test_a_pod_that_the_api_server_refuses_is_explained(refusal, says):
    refused = unavailable(IN_HOME, condition("ReplicaFailure", "True", "FailedCreate", refusal), labels=OWNER)

    (finding,) = roots(HEALTHY, refused)

    assert says in finding.message.lower() and "Subscription" not in finding.advice


def test_an_extension_whose_deployment_is_gone_is_down():
    account, read = obj(kinds.SERVICE_ACCOUNT, "etcd", labels=OWNER), {"read": [kinds.DEPLOYMENT]}

    (finding,) = found("extension-not-installed", HEALTHY, account, **read)

    assert "has no Deployment" in finding.message and finding.operator_down
    assert not roots(HEALTHY, account, deployment(IN_HOME, labels=OWNER))
    assert not dumped(HEALTHY, account).active() and not dumped(HEALTHY, **read).active()


def test_a_deletion_that_does_not_finish_is_reported_with_what_it_will_delete():
    def held(seconds):
        return deleted(HEALTHY, seconds, "olm.operatorframework.io/cleanup-unpack-cache")

    assert "Save its custom resources" in Observed(held(600)).active("extension-stuck-deleting")[0].advice
    assert not Observed(held(20)).active()
    assert [finding.code for finding in roots(held(600), controller(replicas=0))] == ["extension-controller-down"]


def test_a_webhook_of_an_extension_needs_endpoints():
    assert found("webhook-unreachable", HEALTHY, webhook(labels=OWNER), endpoints(0))
    assert not found("webhook-unreachable", HEALTHY, webhook(labels=OWNER), endpoints(1))


def test_a_rollout_is_reported_only_when_it_lasts():
    def rolling_out(age):
        probe = condition("Available", "False", "ProbeFailure", "Deployment etcd is not available", age)
        revisions = [{"name": "etcd-2", "conditions": [probe]}]
        return extension(INSTALLED, condition("Progressing", reason="RollingOut"), activeRevisions=revisions)

    assert not Observed(rolling_out(20)).active()
    assert "does not finish rolling out" in Observed(rolling_out(900)).active()[0].message


def test_a_missing_permission_comes_with_its_rule():
    message = (
        f'services "etcd" is forbidden: User "system:serviceaccount:{HOME}:installer" cannot get resource "services" '
        f'in API group "" in the namespace "{HOME}"'
    )

    (finding,) = roots(failing(message))

    assert f"{HOME}/installer" in finding.message
    assert "services" in f"{finding.evidence} {finding.advice} {commands(finding)}"


def test_a_catalog_that_is_not_served_is_the_root_of_a_missing_bundle():
    label = 'catalog image is missing the required label "operators.operatorframework.io.index.configs.v1"'
    catalog = cluster_catalog(condition("Progressing", reason="Retrying", message=f"source catalog content: {label}"))

    (finding,) = roots(catalog, failing('no bundles found for package "etcd"'))

    assert finding.code == "cluster-catalog-not-serving" and "file-based" in finding.message


def test_a_package_that_both_versions_of_olm_install_is_an_error():
    (finding,) = found("package-installed-twice", HEALTHY, subscription(), csv())

    assert finding.severity is Severity.ERROR and "uninstall" in commands(finding)
    assert not found("package-installed-twice", HEALTHY, subscription("redis", installed="redis.v1.0.0"))


@pytest.mark.parametrize("name", ["operator-controller", "catalogd"])
def test_a_controller_that_is_scaled_to_zero_is_down(name):
    (finding,) = found("extension-controller-down", HEALTHY, controller(name, replicas=0))

    assert finding.message.startswith(name) and "--replicas=1" in commands(finding)


def test_a_change_that_nothing_processes_is_reported_after_five_minutes():
    seen = Observed(controller()).add(merged(extension(), {"metadata": {"creationTimestamp": ago(0)}}))

    assert not seen.wait(200).active()
    assert [finding.code for finding in seen.wait(200).active()] == ["extension-controller-down"]


def test_a_check_that_a_killed_run_left_off_is_reported_but_not_one_that_a_user_turned_off():
    off = merged(HEALTHY, {"spec": {"install": {"preflight": {"crdUpgradeSafety": {"enforcement": "None"}}}}})
    left = merged(off, {"metadata": {"annotations": {names.OVERRIDES: "crdUpgradeSafety="}}})

    assert not Observed(off).wait(3600).active()
    assert Observed(left).wait(3600).active("extension-run-unfinished")


def test_an_extension_is_down_only_when_all_of_its_deployments_are_scaled_to_zero():
    running = deployment(IN_HOME, labels=OWNER)
    stopped = merged(deployment(IN_HOME, labels=OWNER, ready=0), {"spec": {"replicas": 0}})

    (finding,) = roots(HEALTHY, stopped)

    assert "scaled to zero" in finding.message and finding.operator_down
    assert not roots(HEALTHY, running, merged(stopped, {"metadata": {"name": "standby", "uid": "standby"}}))


def test_a_pod_that_lacks_a_permission_is_not_sent_to_an_operatorgroup():
    crashing = pod("CrashLoopBackOff", ended="Error")
    crashing["status"]["containerStatuses"][0]["lastState"]["terminated"] |= {
        "exitCode": 1,
        "message": 'pods is forbidden: User "etcd" cannot list resource "pods" in API group "" at the cluster scope',
    }

    (finding,) = roots(HEALTHY, unavailable(IN_HOME, labels=OWNER), crashing)

    assert "Grant that permission" in finding.advice and "OperatorGroup" not in finding.advice


def test_of_two_installs_the_one_that_would_come_back_is_not_suggested_for_removal():
    synced = subscription(labels={"argocd.argoproj.io/instance": "platform"})

    (finding,) = found("package-installed-twice", HEALTHY, synced, csv())

    assert commands(finding) == "uninstall clusterextension/etcd" and "Application platform" in finding.advice


@pytest.mark.parametrize(("version", "suggested"), [("3.0.0", "--to 3.0.0"), (">=3.0.0 <4.0.0", "search etcd")])
def test_a_range_is_not_suggested_as_the_target_of_an_upgrade(version, suggested):
    message = (
        'error upgrading from currently installed version "1.0.0": no bundles found for package "etcd" '
        f'matching version "{version}"'
    )

    (finding,) = roots(merged(failing(message), {"spec": {"source": {"catalog": {"version": version}}}}))

    assert suggested in commands(finding)


def test_the_override_is_not_offered_for_a_change_that_the_api_server_refuses_too():
    (finding,) = roots(failing('validating upgrade for CRD "dbs.example.test": scope: scope changed'))

    assert "dbs.example.test" in finding.evidence[0] and "--skip-crd-preflight" not in commands(finding)


def test_a_failed_upgrade_is_not_as_old_as_the_install():
    message = 'found bundles for package "etcd" in multiple catalogs with the same priority [one two]'
    blocked = extension(INSTALLED, condition("Progressing", "False", "Blocked", message, age=900), install=BUNDLE)

    retrying, dated = (run_json("check", "--from", "-", input=as_dump(each)) for each in (failing(message), blocked))

    assert retrying["findings"][0]["since"] is None
    assert dated["findings"][0]["since"] == ago(900)
