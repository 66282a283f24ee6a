import pytest

from tests.command import run_json


@pytest.mark.parametrize(
    ("name", "codes", "says"),
    [
        ("healthy", [], ""),
        ("first_update_with_status", [], ""),
        ("install_plan_pending", [], ""),
        ("install_plan_missing", [], ""),
        ("install_plan_manual_upgrade_pending", ["approval-pending"], "camel-k-operator.v2.6.0"),
        ("install_plan_manual_upgrade_pending_not_installed_yet", ["approval-pending"], "install-2k2t8"),
        ("install_plan_failed", ["installplan-failed"], "apiextensions.k8s.io/v1beta1"),
        ("catalog_sources_unhealthy", ["operator-not-in-catalog"], "redhat-op, which does not exist"),
        ("resolution_failed", ["operator-not-in-catalog"], "redhat-operators66, which does not exist"),
    ],
)
def test_a_pasted_subscription_gets_what_its_status_proves(shared_data, name, codes, says):
    findings = run_json("check", "--from", shared_data / "subscriptions" / f"{name}.yaml")["findings"]
    assert [each["code"] for each in findings] == codes
    assert all(says in each["message"] for each in findings)


@pytest.mark.parametrize("name", ["healthy-2021.tar.gz", "healthy-4.18.zip"])
def test_a_healthy_must_gather_has_no_finding(shared_data, name):
    assert run_json("check", "--from", shared_data / "must-gather" / name)["findings"] == []


def test_a_failed_plan_is_the_root_and_the_pending_csv_its_consequence(shared_data):
    root, consequence = run_json("check", "--from", shared_data / "must-gather/failed-plan-2021.tar.xz")["findings"]
    assert root["code"] == "installplan-failed" and "install-bfnbn" in root["message"]
    assert (consequence["code"], consequence["causedBy"]) == ("requirements-not-met", root["id"])


# For each root error or warning: its object's name, its code, and words of its message or advice.
ANSWERS = {
    "cases/harmless-stale-resolution-failed.yaml": [],
    "cases/neighbour-package-gone.yaml": [("certmint", "operator-not-in-catalog", "delete Subscription certmint")],
    "cases/catalog-in-foreign-namespace.yaml": [("dataop", "operator-not-in-catalog", "Move CatalogSource")],
    "cases/catalog-pod-security.yaml": [("team-shelf", "catalog-unreachable", "grpcPodConfig.securityContextConfig")],
    "cases/catalog-update-pod.yaml": [("acme-index", "catalog-frozen", "polling pod cannot pull")],
    "cases/default-catalog.yaml": [("redhat-operators", "catalog-unreachable", "OperatorHub")],
    "cases/bundle-over-size-limit.yaml": [("virtop", "bundle-unpack-failed", "only another version")],
    "cases/unpack-pulling.yaml": [("alpha", "bundle-unpack-failed", "cannot pull its image")],
    "cases/unpack-upgrade-blame.yaml": [("zeta", "bundle-unpack-failed", "zeta-bundle")],
    "cases/reinstall-dead-conversion-webhook.yaml": [("deskop", "installplan-failed", "No resource is invalid")],
    "cases/serviceaccount-shared-by-two-operators.yaml": [("locker.v1.0.1", "requirements-not-met", "certtool")],
    "cases/no-upgrade-edge.yaml": [("dashop", "upgrade-stranded", "5.6.3")],
    "cases/auto-upgrade-crashes.yaml": [("serving", "deployment-not-ready", "rollback")],
    "cases/packageserver-firewall.yaml": [("packageserver", "apiservice-unavailable", "TCP port 5443")],
    "cases/generated-by-silent.yaml": [("alpha", "namespace-frozen", "olm.generated-by")],
    "cases/generated-by-relink.yaml": [("alpha", "namespace-frozen", "olm.generated-by")],
    "cases/bad-timeout-annotation.yaml": [("grp", "namespace-frozen", "bundle-unpack-timeout")],
    "cases/condition-outdated.yaml": [("alpha.v1.0.0", "upgrade-blocked", "outdated")],
    "cases/max-invalid.yaml": [
        (f"{name}.v1.0.0", "blocks-cluster-upgrade", "4.17") for name in ("alpha", "beta", "gamma")
    ],
    "cases/hosted-guest.yaml": [
        ("redhat-operators", "catalog-unreachable", "whoever runs it"),
        ("v1.packages.operators.coreos.com", "apiservice-unavailable", "whoever runs it"),
    ],
    "cases/hosted-copies-disabled.yaml": [],
    "cases/v1.yaml": [("alpha", "extension-not-installed", "spec.priority"), ("beta", "deprecated", "end of life")],
    "cases/v1-webhooks-unsupported.yaml": [("meshop", "extension-not-installed", "has webhooks")],
    "cases/dance-neighbour-channel.yaml": [("beta", "operator-not-in-catalog", "such as stable")],
    "cases/dance-bundle-objects.yaml": [],
    "cases/argo-label.yaml": [],
    "real-olm/stale-conditions.yaml.xz": [],
    "real-olm/csv-deleted-under-pending-plan.yaml.xz": [("strimzi-kafka-operator", "subscription-stalled", "is down")],
    "real-olm/dance-stopped.yaml.xz": [
        ("kiali", "dance-unfinished", "kiali-operator.v1.32.0"),
        ("strimzi-kafka-operator", "subscription-stalled", "is down"),
    ],
    "real-olm/many-faults.yaml.xz": [
        ("argocd-operator", "deployment-not-ready", "OOMKilled"),
        ("argocd-operator.v0.0.15", "requirements-not-met", "CRD argocdexports"),
        ("cockroachdb", "bundle-unpack-failed", "cockroachdb.v5.0.4"),
        ("etcd", "bundle-unpack-failed", "keeps trying"),
        ("grafana-operator.v3.8.1", "upgrade-stuck", "is down. Delete CSV grafana-operator.v3.8.1"),
        ("keda.v2.3.0", "requirements-not-met", "ServiceAccount"),
        ("sealed-secrets-operator-helm", "deployment-not-ready", "quota"),
    ],
    "real-olm/two-groups.yaml.xz": [
        ("argocd-operator", "deployment-not-ready", "OOMKilled"),
        ("extra", "operatorgroup-multiple", "Keep search, and delete extra"),
        ("grafana-operator", "deployment-not-ready", "cannot pull"),
        ("infinispan", "operatorgroup-missing", "no OperatorGroup"),
        ("noobaa-operator", "csv-unreferenced", "not linked"),
        ("redis-operator.v0.5.0", "requirements-not-met", "permissions"),
        ("strimzi-kafka-operator", "operator-not-in-catalog", "channel strimzi-0.23"),
    ],
    "cases/dependency-holds-upgrade.yaml": [("metering", "upgrade-stranded", "which cause applies")],
    "cases/manual-plan-after-switch.yaml": [],
    "real-olm/patch-night.jsonl.gz": [
        ("argocd-operator-controller-manager", "deployment-not-ready", "scaled to zero"),
        ("cnpg-controller-manager", "deployment-not-ready", "cannot pull"),
        ("external-secrets-operator.v0.11.0", "requirements-not-met", "externalsecrets.external-secrets.io"),
        ("strimzi-cluster-operator-v0.46.0", "deployment-edited", "field manager kubectl"),
    ],
    # Resolved findings are reported too, so this holds at every moment of the recording.
    "real-olm/busy.jsonl.gz": [
        ("intel-device-plugins-operator", "installplan-failed", "No retry can work"),
        ("portworx-essentials", "crd-stored-version-dropped", "in op-portworx owns the same CRD"),
        ("spark-gcp", "installplan-failed", "No retry can work"),
        ("tektoncd-operator.v0.23.0-2", "install-mode-unsupported", "as a dependency"),
        ("virt-operator", "deployment-not-ready", "Create PriorityClass"),
    ],
}


@pytest.mark.parametrize("name", ANSWERS)
def test_every_error_and_warning_is_the_right_answer(shared_data, name):
    findings = run_json("check", "--from", shared_data / name)["findings"]
    roots = [finding for finding in findings if finding["severity"] != "info" and not finding["causedBy"]]
    roots.sort(key=lambda finding: finding["object"]["name"])
    assert [(root["object"]["name"], root["code"]) for root in roots] == [answer[:2] for answer in ANSWERS[name]]
    for root, (_, _, says) in zip(roots, ANSWERS[name], strict=True):
        assert says in f"{root['message']} {root['advice']}"


@pytest.mark.parametrize(
    ("name", "offers"),
    [
        ("cases/auto-upgrade-crashes.yaml", {"serving": ["rollback"]}),
        ("cases/catalog-pod-security.yaml", {"team-shelf": ["set-catalog-security"]}),
        ("cases/bundle-over-size-limit.yaml", {"virtop": []}),
        ("cases/serviceaccount-shared-by-two-operators.yaml", {"locker.v1.0.1": []}),
        ("cases/harmless-stale-resolution-failed.yaml", {"router": []}),
        (
            "real-olm/many-faults.yaml.xz",
            {"grafana-operator.v3.8.1": ["delete-replaced-csv"], "keda.v2.3.0": ["restore-from-plan"], "etcd": []},
        ),
    ],
)
def test_only_what_can_work_is_offered(shared_data, name, offers):
    findings = run_json("check", "--from", shared_data / name)["findings"]
    offered = {finding["object"]["name"]: finding["remedies"] for finding in findings if not finding["causedBy"]}
    assert {subject: offered[subject] for subject in offers} == offers
