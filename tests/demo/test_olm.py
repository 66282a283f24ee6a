"""What the simulator does, in memory and on the real server. Real OLM passes the same tests."""

import os

import pytest

from console.demo.documents import grant, rule
from console.demo.packages import PACKAGES
from console.model import kinds, names
from console.model.cluster import Access
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record

ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")
ETCD_DEPLOYMENT = Key(kinds.DEPLOYMENT, "etcd", "etcd-operator")
_REAL_OLM = [pytest.param("olm", marks=pytest.mark.cluster)] if os.environ.get("OLMCONSOLE_TEST_KUBECONFIG") else []
NODES = Access("list", "", "nodes")


@pytest.fixture(params=["memory_olm", *_REAL_OLM])
def quick_olm(request):
    """In memory, and on real OLM when there is one. The simulator on the real server would add only time."""
    return request.getfixturevalue(request.param)


def record(olm, key):
    return parse_record(olm.cluster.get(key))


def pod_uids(olm, namespace):
    return {pod["metadata"]["uid"] for pod in olm.cluster.list(kinds.POD, namespace)}


def may(olm, csv, package, access):
    return olm.cluster.allowed(access, Key(kinds.SERVICE_ACCOUNT, csv.namespace, PACKAGES[package][0].deployment))


def pods_in(namespace):
    return Access("create", "", "pods", namespace)


def test_an_upgrade_hands_the_deployment_to_the_new_csv(any_olm):
    olm = any_olm
    old = olm.install("etcd", "etcd", channel="stable-0.9.2", config={"env": [{"name": "A", "value": "b"}]})
    uid = record(olm, ETCD_DEPLOYMENT).uid
    new = olm.upgrade(ETCD, "stable-0.9.4")
    deployment = record(olm, ETCD_DEPLOYMENT)
    assert (deployment.uid, [owner.key for owner in deployment.meta.owners]) == (uid, [new])
    assert [container.condition_value for container in deployment.containers] == [new.name] * 3
    phases = list(dict.fromkeys(past.phase for past in record(olm, new).past))
    assert phases[:4] == ["Pending", "InstallReady", "Installing", "Succeeded"]
    olm.wait_until_gone(old._replace(kind=kinds.OPERATOR_CONDITION))
    olm.wait(lambda: not record(olm, ETCD).raised("ResolutionFailed"), "resolution")
    assert not olm.cluster.list(kinds.CLUSTER_ROLE, selector=f"{names.OWNER}={old.name}")


def test_listed_targets_get_a_copy_and_cloned_roles_and_others_do_not(any_olm):
    olm = any_olm
    olm.namespace("outside")
    csv = olm.install("grafana-operator", "home", targets=["home", "inside"])
    olm.wait(lambda: may(olm, csv, "grafana-operator", pods_in("inside")), "cloned rights")
    copy = record(olm, csv._replace(namespace="inside"))
    assert (copy.is_copy, copy.original_namespace) == (True, "home")
    assert not [label for label in copy.meta.labels if label.startswith(names.COMPONENT_PREFIX)]
    (clone,) = map(parse_record, olm.cluster.list(kinds.ROLE, "inside"))
    assert (clone.labelled_csv, clone.meta.owners[0].uid) == (copy.key, copy.uid)
    assert not olm.cluster.get(csv._replace(namespace="outside"))
    assert not may(olm, csv, "grafana-operator", pods_in("outside"))


def test_a_global_operator_reaches_a_new_namespace_and_leaves_it_when_uninstalled(any_olm):
    olm = any_olm
    csv = olm.install("cert-manager", "certs", targets=None)
    olm.namespace("later")
    olm.wait_for(csv._replace(namespace="later"), "status.reason", "Copied")
    assert may(olm, csv, "cert-manager", pods_in("later"))
    olm.uninstall(Key(kinds.SUBSCRIPTION, "certs", "cert-manager"))
    olm.wait_until_gone(csv._replace(namespace="later"))
    olm.wait(lambda: not pod_uids(olm, "certs"), "the pod to go")
    assert not may(olm, csv, "cert-manager", pods_in("later"))
    assert olm.cluster.get(Key(kinds.CRD, "", "certificates.certs.example"))


def test_roles_are_not_lifted_while_another_binding_grants_the_same(quick_olm):
    quick_olm.run_scenario("target-rbac-missing")
    quick_olm.pause(3)
    csv = Key(kinds.CSV, "cert-manager", "cert-manager.v1.15.0")
    assert record(quick_olm, csv).phase == "Succeeded"
    assert not may(quick_olm, csv, "cert-manager", pods_in("default"))


def test_an_orphaning_delete_keeps_the_pod_and_still_takes_cluster_rights_and_webhooks(any_olm):
    olm = any_olm
    csv = olm.install("gatekeeper", "policy")
    pods = pod_uids(olm, "policy")
    assert may(olm, csv, "gatekeeper", NODES) and olm.cluster.list(kinds.VALIDATING_WEBHOOKS)
    olm.uninstall(Key(kinds.SUBSCRIPTION, "policy", "gatekeeper"), "Orphan")
    olm.wait(lambda: not may(olm, csv, "gatekeeper", NODES), "the rights to go")
    assert not olm.cluster.list(kinds.VALIDATING_WEBHOOKS)
    assert may(olm, csv, "gatekeeper", pods_in("policy"))
    assert pod_uids(olm, "policy") & pods


def test_a_pinned_reinstall_adopts_the_running_pod_and_the_next_plan_appears_at_once(any_olm):
    olm = any_olm
    csv = olm.install("etcd", "etcd", channel="stable-0.9.2")
    resource, pods = olm.custom_resource("etcd", "etcd", "main"), pod_uids(olm, "etcd")
    olm.uninstall(ETCD, "Orphan")
    assert olm.install("etcd", "etcd", startingCSV=csv.name, installPlanApproval="Manual") == csv
    assert pod_uids(olm, "etcd") == pods
    assert record(olm, ETCD_DEPLOYMENT).meta.owners[0].uid == record(olm, csv).uid
    assert olm.custom_resources("etcd") == [resource]
    olm.wait_for(ETCD, "status.currentCSV", "etcdoperator.v0.9.4")
    plan = record(olm, record(olm, ETCD).plan.key)
    assert (plan.csv_names, plan.phase) == (("etcdoperator.v0.9.4",), "RequiresApproval")


def test_a_reinstall_without_a_pin_jumps_to_the_head(quick_olm):
    quick_olm.install("etcd", "etcd", startingCSV="etcdoperator.v0.9.2", installPlanApproval="Manual")
    quick_olm.uninstall(ETCD, "Orphan")
    assert quick_olm.install("etcd", "etcd").name == "etcdoperator.v1.0.0"


def test_an_edit_to_an_operator_conditions_deployments_is_undone(quick_olm):
    condition = quick_olm.install("etcd", "etcd")._replace(kind=kinds.OPERATOR_CONDITION)
    quick_olm.cluster.patch(condition, {"spec": {"deployments": []}})
    quick_olm.wait(lambda: record(quick_olm, condition).deployments == ("etcd-operator",), "the list to come back")


def test_a_status_patch_relinks_and_upgrades_go_on(quick_olm):
    quick_olm.run_scenario("csv-unreferenced")
    quick_olm.pause(5)  # For the sync to end, which would write over the patch.
    name, pods = "etcdoperator.v0.9.2", pod_uids(quick_olm, "etcd")
    clause = f"clusterserviceversion {name} exists and is not referenced by a subscription"
    assert clause in record(quick_olm, ETCD).raised("ResolutionFailed").message
    quick_olm.cluster.patch(ETCD, {"status": {"installedCSV": name, "currentCSV": name}}, status=True)
    quick_olm.wait(lambda: not record(quick_olm, ETCD).raised("ResolutionFailed"), "resolution")
    assert (record(quick_olm, ETCD).state, pod_uids(quick_olm, "etcd")) == ("AtLatestKnown", pods)
    assert quick_olm.upgrade(ETCD, "stable-0.9.4").name == "etcdoperator.v0.9.4"


@pytest.mark.parametrize(
    ("spec", "words"),
    [
        ({"source": "typo"}, "from catalog typo in namespace olm"),
        ({"name": "etdc"}, "in package etdc in the catalog"),
        ({"channel": "beta"}, "in channel beta of package etcd in the catalog"),
        ({"startingCSV": "x.v1"}, "with name x.v1 in channel stable of package etcd in the catalog"),
    ],
)
def test_a_resolution_failure_is_written_to_the_bystander_too(memory_olm, spec, words):
    memory_olm.install("grafana-operator", "etcd")
    memory_olm.wait_for_condition(memory_olm.subscribe("etcd", "etcd", **spec), "ResolutionFailed")
    bystander = record(memory_olm, ETCD._replace(name="grafana-operator"))
    assert bystander.raised("ResolutionFailed").message == (
        f"constraints not satisfiable: no operators found {words} referenced by subscription etcd, "
        "subscription etcd exists"
    )


def test_one_manual_subscription_makes_the_shared_plan_manual(quick_olm):
    quick_olm.install("grafana-operator", "etcd", installPlanApproval="Manual")
    quick_olm.wait_for_condition(quick_olm.subscribe("etcd", "etcd"), "InstallPlanPending")
    plan = record(quick_olm, record(quick_olm, ETCD).plan.key)
    assert (plan.manual, plan.phase) == (True, "RequiresApproval")
    assert {owner.key.name for owner in plan.meta.owners} == {"etcd", "grafana-operator"}
    quick_olm.cluster.patch(plan.key, {"spec": {"approved": True}})
    quick_olm.installed(ETCD)


def test_deleting_the_deployment_ends_an_upgrade_that_changes_its_selector(quick_olm):
    quick_olm.run_scenario("selector-immutable")
    new = Key(kinds.CSV, "tracing", "jaeger.v1.57.0")
    assert any("field is immutable" in past.message for past in record(quick_olm, new).past)
    quick_olm.delete(Key(kinds.DEPLOYMENT, "tracing", "jaeger"))
    quick_olm.wait_for(new, "status.phase", "Succeeded")
    quick_olm.wait_until_gone(new._replace(name="jaeger.v1.51.0"))


def test_a_stalled_subscription_installs_again_once_its_references_are_cleared(quick_olm):
    quick_olm.run_scenario("subscription-stalled")
    quick_olm.pause(5)
    assert not quick_olm.cluster.list(kinds.CSV, "etcd")
    cleared = dict.fromkeys(("installedCSV", "currentCSV", "installPlanRef", "installplan", "state"))
    quick_olm.cluster.patch(ETCD, {"status": cleared}, status=True)
    quick_olm.installed(ETCD)


def test_deleting_the_second_group_revives_the_csv(quick_olm):
    quick_olm.run_scenario("operatorgroup-multiple")
    quick_olm.delete(Key(kinds.OPERATOR_GROUP, "etcd", "etcd-x7k2p"))
    quick_olm.installed(ETCD)


def test_a_subscription_waits_in_silence_for_a_group(quick_olm):
    quick_olm.run_scenario("operatorgroup-missing")
    quick_olm.pause(3)
    waiting = record(quick_olm, ETCD)
    assert (waiting.state, waiting.plan, [condition for condition in waiting.conditions if condition.true]) == (
        "",
        None,
        [],
    )
    quick_olm.group("etcd", ["etcd"])
    quick_olm.installed(ETCD)


def test_a_group_that_fits_revives_the_csv(quick_olm):
    quick_olm.run_scenario("install-mode-unsupported")
    csv = Key(kinds.CSV, "cert-manager", "cert-manager.v1.15.0")
    assert (
        record(quick_olm, csv).message
        == "OwnNamespace InstallModeType not supported, cannot configure to watch own namespace"
    )
    quick_olm.cluster.patch(
        Key(kinds.OPERATOR_GROUP, "cert-manager", "cert-manager"), {"spec": {"targetNamespaces": None}}
    )
    quick_olm.wait_for(csv, "status.phase", "Succeeded")


def test_deleting_the_duplicate_lets_the_namespace_resolve(quick_olm):
    quick_olm.run_scenario("subscription-duplicate")
    quick_olm.delete(ETCD._replace(name="etcd-from-helm"))
    quick_olm.wait(lambda: not record(quick_olm, ETCD).raised("ResolutionFailed"), "resolution")


def test_any_binding_meets_a_requirement_that_olm_will_not_restore(quick_olm):
    quick_olm.run_scenario("requirements-not-met")
    csv = Key(kinds.CSV, "etcd", "etcdoperator.v1.0.0")
    quick_olm.pause(3)
    (unmet,) = (requirement for requirement in record(quick_olm, csv).requirements if requirement.status != "Present")
    assert (unmet.status, unmet.unsatisfied) == (
        "PresentNotSatisfied",
        ('cluster rule:{"verbs":["get","list","watch"],"apiGroups":[""],"resources":["nodes"]}',),
    )
    role, account = Key(kinds.CLUSTER_ROLE, "", "by-hand"), Key(kinds.SERVICE_ACCOUNT, "etcd", "etcd-operator")
    for document in grant(role, [rule("", "nodes", "*")], account):
        quick_olm.ensure(document)
    quick_olm.cluster.patch(ETCD, {"metadata": {"labels": {"nudged": "true"}}})
    quick_olm.wait_for(csv, "status.phase", "Succeeded")


def test_a_failed_plan_goes_on_when_it_is_set_back_to_installing(quick_olm):
    quick_olm.run_scenario("installplan-failed")
    quick_olm.pause(6)
    plan = record(quick_olm, record(quick_olm, ETCD).plan.key)
    assert (plan.phase, record(quick_olm, ETCD).state) == ("Failed", "AtLatestKnown")
    quick_olm.cluster.patch(plan.key, {"status": {"phase": "Installing"}}, status=True)
    quick_olm.installed(ETCD)


def test_a_failed_unpack_is_tried_again_only_when_its_job_is_deleted(any_olm):
    olm = any_olm
    olm.run_scenario("bundle-unpack-failed")
    subscription = Key(kinds.SUBSCRIPTION, "databases", "postgres-operator")
    olm.pause(3)
    assert "DeadlineExceeded" in record(olm, subscription).raised("BundleUnpackFailed").message
    (job,) = map(key_of, olm.cluster.list(kinds.JOB, "olm", names.UNPACK_JOB))
    olm.delete(job._replace(kind=kinds.CONFIG_MAP))
    olm.installed(subscription)
    assert not record(olm, subscription).raised("BundleUnpackFailed")


@pytest.mark.parametrize(
    ("scenario", "pod"),
    [("catalog-unreachable", f"{names.CATALOG_POD}=community-operators"), ("olm-stalled", "app=catalog-operator")],
)
def test_a_new_pod_cures_a_crashing_one(quick_olm, scenario, pod):
    quick_olm.run_scenario(scenario)
    quick_olm.pause(3)
    assert record(quick_olm, ETCD).raised("ResolutionFailed") or not record(quick_olm, ETCD).has_status
    quick_olm.delete(quick_olm.pod("olm", pod))
    quick_olm.installed(ETCD)
    quick_olm.wait(
        lambda: not any(condition.true for condition in record(quick_olm, ETCD).conditions), "the conditions to clear"
    )


@pytest.mark.parametrize(
    ("config", "waiting", "exit_reason"),
    [
        ({"resources": {"limits": {"memory": "32Mi"}}}, "CrashLoopBackOff", "OOMKilled"),
        ({"nodeSelector": {"gpu": "true"}}, None, None),
    ],
)
def test_a_pods_fate_follows_from_the_subscriptions_config(memory_olm, config, waiting, exit_reason):
    olm = memory_olm
    olm.prepare("etcd")
    olm.subscribe("etcd", "etcd", config=config)
    olm.pause(60)
    pod = record(olm, olm.pod("etcd", ""))
    if waiting:
        assert {(reported.waiting, reported.exit_reason, reported.restarts) for reported in pod.statuses} == {
            (waiting, exit_reason, 3)
        }
    else:
        assert pod.condition("PodScheduled").reason == "Unschedulable"
    olm.cluster.patch(ETCD, {"spec": {"config": None}})
    olm.installed(ETCD)


def test_an_upgrade_that_cannot_pull_keeps_the_old_pod_and_ends_when_the_image_is_there(memory_olm):
    olm = memory_olm
    olm.run_scenario("deployment-not-ready")
    olm.pause(900)
    new = Key(kinds.CSV, "etcd", "etcdoperator.v0.9.4")
    assert "exceeded its progress deadline" in record(olm, new).message
    assert "install timeout" in [past.message for past in record(olm, new).past]
    assert "exists and is not referenced" in record(olm, ETCD).raised("ResolutionFailed").message
    assert record(olm, ETCD_DEPLOYMENT).ready == 1
    olm.registry.withheld.clear()
    olm.wait_until_gone(new._replace(name="etcdoperator.v0.9.2"))
