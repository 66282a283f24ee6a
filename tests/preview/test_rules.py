"""Each blocker where it fires, and on its look-alike. These are read-only: no dry run can come to a rule's aid."""

import pytest

from console.model import kinds
from console.model.errors import ApiError
from console.preview.preview import preview_plan
from console.preview.result import BlockerKind, ReplaceDeployment, TrimStoredVersions
from tests.builders import HOME, condition, merged, namespace, obj, operator_group
from tests.preview.plans import (
    CRD,
    MANAGER,
    NEW,
    OLD,
    OWNED,
    PLAN,
    blocker_kinds,
    crd,
    custom_resource,
    openshift,
    other,
    plan,
    previewed,
    reference,
    running,
    session_on,
    unpacked,
    upgrade,
    version,
    waiting,
    workload,
)

SIZE = {"properties": {"size": {"type": "integer", "maximum": 5}}}
AT_V2 = version(customresourcedefinitions={"owned": [OWNED | {"version": "v2"}]})
BACKUPS = {"name": "backups.vault.example", "version": "v1", "kind": "Backup"}
NEEDS_BACKUPS = version(customresourcedefinitions={"required": [BACKUPS]})
LOCKED_DOWN = {
    "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
    "containers": [
        MANAGER | {"securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}}
    ],
}
MONITOR = other("monitoring.coreos.com/v1", "ServiceMonitor", "metrics")
MONITORS = crd(name="servicemonitors.monitoring.coreos.com", kind="ServiceMonitor")


def with_pod(**pod):
    return version(NEW, workload(pod=pod))


def supporting(*modes):
    return version(installModes=[{"type": mode, "supported": True} for mode in modes])


def enforcing(level, **labels):
    return namespace(HOME, labels={"pod-security.kubernetes.io/enforce": level, **labels})


def quota(hard, used=None, **spec):
    return other("v1", "ResourceQuota", "team", spec={"hard": hard, **spec}, status={"used": used or {}})


def upgradeable(status, observed=1, overrides=()):
    conditions = [condition("Upgradeable", status, message="Migrating") | {"observedGeneration": observed}]
    sections = {"spec": {"overrides": [condition("Upgradeable", value) for value in overrides]}}
    return obj(kinds.OPERATOR_CONDITION, OLD, metadata={"generation": 1}, status={"conditions": conditions}, **sections)


def providing(name, targets):
    return operator_group(name, name, targets=targets, annotations={"olm.providedAPIs": "Cluster.v1.etcd.example"})


def binding(role):
    return obj(kinds.ROLE_BINDING, "metrics", roleRef={"kind": "Role", "name": role}, subjects=[])


def webhook(**fields):
    return version(webhookdefinitions=[{"generateName": "v.etcd.example", "deploymentName": "etcd-operator", **fields}])


def failed(reason):
    return merged(version(OLD), {"status": {"phase": "Failed", "reason": reason}})


def static_group(apis):
    group = operator_group(targets=[HOME], annotations={"olm.providedAPIs": apis})
    return merged(group, {"spec": {"staticProvidedAPIs": True}})


def memory(amount, **spec):
    return version(NEW, workload(pod={"containers": [MANAGER | {"resources": {"limits": {"memory": amount}}}]}, **spec))


DEFAULT_MEMORY = other("v1", "LimitRange", "d", spec={"limits": [{"type": "Container", "default": {"memory": "1Gi"}}]})
CONVERTING = {"type": "ConversionWebhook", "conversionCRDs": [CRD]}
ALONGSIDE = {"metadata": {"annotations": {"operatorframework.io/installed-alongside-1f": f"{HOME}/{OLD}"}}}
OWNED_ACCOUNT = obj(kinds.SERVICE_ACCOUNT, "operator", owners=[version(OLD)])
PROTECTED = crd(name="jobs.spark.k8s.io", kind="SparkJob")
PLUGIN = other("console.openshift.io/v1", "ConsolePlugin", "etcd", "")
PLUGINS = crd(name="consoleplugins.console.openshift.io", kind="ConsolePlugin", scope="Cluster")
POLICY = other("networking.k8s.io/v1", "NetworkPolicy", "etcd")
POLICIES = crd(name="networkpolicies.networking.k8s.io", kind="NetworkPolicy")
TWO_SCHEMAS = merged(crd(), {"spec": {"versions": [*crd(**SIZE)["spec"]["versions"], *crd("v2")["spec"]["versions"]]}})


def too_large_on(release, new_crd):
    return upgrade(crds=[new_crd], cluster=[custom_resource(size=7), openshift(release)])


def cluster_quota(pods):
    sections = {"spec": {"quota": {"hard": {"pods": pods}}}, "status": {"total": {"used": {"pods": "9"}}}}
    return other("quota.openshift.io/v1", "AppliedClusterResourceQuota", "team", **sections)


CASES = {
    "selector-changed": (upgrade(version(NEW, workload(label="new"))), upgrade(version(NEW, workload("b", label="b")))),
    "crd-scope-changed": (upgrade(crds=[crd(scope="Cluster")]), upgrade()),
    "crd-kind-changed": (upgrade(crds=[crd(kind="Etcd")]), upgrade()),
    "crd-name-taken": (
        upgrade(ships=[crd(name="etcdclusters.etcd.example")]),
        upgrade(ships=[crd(name="clusters.other.example")]),
    ),
    "stored-version-dropped": (
        upgrade(AT_V2, crds=[crd("v2")]),
        upgrade(AT_V2, crds=[crd("v2")], cluster=[crd("v1", "v2")]),
    ),
    "schema-rejects-resources": (
        upgrade(crds=[crd(**SIZE)], cluster=[custom_resource(size=7)]),
        upgrade(crds=[crd(**SIZE)], cluster=[custom_resource(size=5)]),
    ),
    "schema-rejects-resources unless a webhook converts": (
        upgrade(crds=[crd(required=["size"])], cluster=[custom_resource()]),
        upgrade(crds=[crd(required=["size"], conversion={"strategy": "Webhook"})], cluster=[custom_resource()]),
    ),
    "schema-rejects-resources on OpenShift 4.14, even if a webhook converts": (
        too_large_on("4.14.9", crd(**SIZE, conversion={"strategy": "Webhook"})),
        too_large_on("4.15.0", crd(**SIZE, conversion={"strategy": "Webhook"})),
    ),
    "schema-rejects-resources but not on OpenShift 4.14 if the versions' schemas differ": (
        too_large_on("4.15.0", TWO_SCHEMAS),
        too_large_on("4.14.9", TWO_SCHEMAS),
    ),
    "schema-rejects-resources but not an array for a string with a format": (
        upgrade(crds=[crd(properties={"key": {"type": "string"}})], cluster=[custom_resource(key=[1])]),
        upgrade(
            crds=[crd(properties={"key": {"type": "string", "format": "byte"}})], cluster=[custom_resource(key=[1])]
        ),
    ),
    "kind-not-supported: a ConsolePlugin": (
        upgrade(ships=[PLUGIN], cluster=[PLUGINS, openshift("4.19.9")]),
        upgrade(ships=[PLUGIN], cluster=[PLUGINS, openshift("4.20.0")]),
    ),
    "kind-not-supported: a NetworkPolicy": (
        upgrade(ships=[POLICY], cluster=[POLICIES, openshift("4.13.9")]),
        upgrade(ships=[POLICY], cluster=[POLICIES]),
    ),
    "quota across namespaces on OpenShift": (
        upgrade(cluster=[cluster_quota("9"), openshift("4.18.1")]),
        upgrade(cluster=[cluster_quota("10"), openshift("4.18.1")]),
    ),
    "invalid-bundle: a webhook of an undeclared Deployment": (
        upgrade(webhook(deploymentName="gone")),
        upgrade(webhook()),
    ),
    "install-mode": (upgrade(supporting("AllNamespaces")), upgrade(supporting("OwnNamespace"))),
    "operator-group": (upgrade(cluster=[operator_group("second")]), upgrade(cluster=[operator_group("second", "olm")])),
    "static-provided-apis": (
        upgrade(cluster=[static_group("")]),
        upgrade(cluster=[static_group("Cluster.v1.etcd.example")]),
    ),
    "api-owned-by-another beside it": (
        upgrade(cluster=[version("fork.v1.0.0")]),
        upgrade(cluster=[merged(version("fork.v1.0.0"), {"metadata": {"namespace": "far"}})]),
    ),
    "api-owned-by-another in an overlapping group": (
        upgrade(cluster=[providing("global", None)]),
        upgrade(cluster=[providing("far", ["far"])]),
    ),
    "api-missing: a required CRD": (
        upgrade(NEEDS_BACKUPS),
        upgrade(NEEDS_BACKUPS, cluster=[crd(name=BACKUPS["name"], kind="Backup")]),
    ),
    "api-missing: a version that is not served": (upgrade(AT_V2), upgrade(AT_V2, crds=[crd("v1", "v2")])),
    "api-missing: only a CRD's last entry counts": (
        upgrade(version(customresourcedefinitions={"owned": [OWNED, OWNED | {"version": "v2"}]})),
        upgrade(version(customresourcedefinitions={"owned": [OWNED | {"version": "v2"}, OWNED]})),
    ),
    "api-missing: a native API": (
        upgrade(version(nativeAPIs=[{"group": "route.openshift.io", "version": "v1", "kind": "Route"}])),
        upgrade(version(nativeAPIs=[{"group": "apps", "version": "v1", "kind": "Deployment"}])),
    ),
    "api-missing: a shipped kind": (upgrade(ships=[MONITOR]), upgrade(ships=[MONITOR], cluster=[MONITORS])),
    "api-missing: a v1beta1 CRD, but no v1beta1 Role": (
        upgrade(crds=[crd() | {"apiVersion": "apiextensions.k8s.io/v1beta1"}]),
        upgrade(ships=[other("rbac.authorization.k8s.io/v1beta1", "Role", "reader")]),
    ),
    "min-kube-version": (upgrade(version(minKubeVersion="1.99.0")), upgrade(version(minKubeVersion="v1.9.0"))),
    "not-upgradeable": (upgrade(cluster=[upgradeable("False")]), upgrade(cluster=[upgradeable("False", 1, ["True"])])),
    "not-upgradeable when outdated": (
        upgrade(cluster=[upgradeable("True", 0)]),
        upgrade(cluster=[upgradeable("True")]),
    ),
    "installed-csv-failed": (
        upgrade(cluster=[failed("ComponentUnhealthy")]),
        upgrade(cluster=[failed("RequirementsNotMet")]),
    ),
    "priority-class-missing": (
        upgrade(with_pod(priorityClassName="high")),
        upgrade(
            with_pod(priorityClassName="high"), cluster=[other("scheduling.k8s.io/v1", "PriorityClass", "high", "")]
        ),
    ),
    "service-account-missing": (
        upgrade(with_pod(serviceAccountName="new")),
        upgrade(with_pod(serviceAccountName="new"), ships=[other("v1", "ServiceAccount", "new")]),
    ),
    "service-account-owned: the bundle starts to ship it": (
        upgrade(ships=[other("v1", "ServiceAccount", "operator")], cluster=[OWNED_ACCOUNT]),
        upgrade(cluster=[OWNED_ACCOUNT]),
    ),
    "service-account-owned: but not if it has always shipped it": (
        upgrade(ships=[other("v1", "ServiceAccount", "operator")], cluster=[OWNED_ACCOUNT]),
        upgrade(ships=[other("v1", "ServiceAccount", "operator")]),
    ),
    "pod-security restricted": (
        upgrade(cluster=[enforcing("restricted")]),
        upgrade(with_pod(**LOCKED_DOWN), cluster=[enforcing("restricted")]),
    ),
    "pod-security baseline": (
        upgrade(with_pod(hostNetwork=True), cluster=[enforcing("baseline")]),
        upgrade(cluster=[enforcing("baseline")]),
    ),
    "pod-security on OpenShift, whose SCCs fill in the rest": (
        upgrade(
            with_pod(hostPID=True),
            cluster=[enforcing("restricted"), openshift("4.18.1")],
        ),
        upgrade(cluster=[enforcing("restricted"), openshift("4.18.1")]),
    ),
    "quota with no room to surge": (
        upgrade(cluster=[quota({"pods": "1"}, {"pods": "1"})]),
        upgrade(version(NEW, workload(strategy={"type": "Recreate"})), cluster=[quota({"pods": "1"}, {"pods": "1"})]),
    ),
    "quota for the last replica": (
        upgrade(memory("400Mi", replicas=3), cluster=[quota({"requests.memory": "1Gi"})]),
        upgrade(memory("400Mi", replicas=2), cluster=[quota({"requests.memory": "1Gi"})]),
    ),
    "quota that needs a limit": (
        upgrade(cluster=[quota({"limits.memory": "8Gi"})]),
        upgrade(cluster=[quota({"limits.memory": "8Gi"}), DEFAULT_MEMORY]),
    ),
    "quota against the Subscription's resources": (
        upgrade(
            memory("1Mi"),
            cluster=[quota({"memory": "1G"}), waiting(config={"resources": {"limits": {"memory": "1Gi"}}})],
        ),
        upgrade(
            memory("9Gi"),
            cluster=[quota({"memory": "1G"}), waiting(config={"resources": {"limits": {"memory": "1e9"}}})],
        ),
    ),
    "role-ref-changed": (
        upgrade(ships=[binding("b")], cluster=[binding("a")]),
        upgrade(ships=[binding("a")], cluster=[binding("a")]),
    ),
    "bundle-missing": (upgrade(cluster=[plan(reference("etcd.v3.0.0"))]), upgrade()),
    "invalid-bundle: a kind that OLM does not install": (
        upgrade(ships=[other("apps/v1", "DaemonSet", "agent")]),
        upgrade(ships=[other("v1", "Service", "agent")]),
    ),
    "invalid-bundle: an RBAC rule": (
        upgrade(version(rules=[{"nonResourceURLs": ["/metrics"], "verbs": ["get"]}])),
        upgrade(version(rules=[{"apiGroups": [""], "resources": ["*"], "verbs": ["*"]}])),
    ),
    "invalid-bundle: a webhook on every group": (
        upgrade(webhook(rules=[{"apiGroups": ["*"]}])),
        upgrade(webhook(rules=[{"apiGroups": ["etcd.example"]}])),
    ),
    "invalid-bundle: a conversion webhook in one namespace": (
        upgrade(webhook(**CONVERTING)),
        upgrade(
            merged(webhook(**CONVERTING), {"spec": {"installModes": [{"type": "AllNamespaces", "supported": True}]}}),
            cluster=[operator_group()],
        ),
    ),
    "invalid-bundle: an owned CRD that is not shipped": (
        upgrade(crds=[], cluster=[merged(crd(), ALONGSIDE)]),
        upgrade(crds=[]),
    ),
    "invalid-bundle: a protected group": (
        upgrade(ships=[PROTECTED]),
        upgrade(ships=[merged(PROTECTED, {"metadata": {"annotations": {"api-approved.kubernetes.io": "unapproved"}}})]),
    ),
    "invalid-bundle: minKubeVersion": (
        upgrade(version(minKubeVersion="1.16")),
        upgrade(version(minKubeVersion="1.16.0")),
    ),
}


def kind_of(case):
    return case.split()[0].rstrip(":")


@pytest.mark.parametrize("case", CASES)
def test_the_fault_is_the_one_blocker_and_its_look_alike_has_none(case):
    faulty, look_alike = CASES[case]
    (blocker,) = previewed(faulty, readonly=True).blockers
    assert blocker.kind == kind_of(case)
    assert blocker.message.endswith(".") and blocker.workaround.endswith(".")
    assert blocker_kinds(look_alike, readonly=True) == []


def test_every_kind_that_needs_no_server_has_a_case():
    of_olm_v1 = {"crd-preflight", "data-loss", "unsupported-bundle", "object-taken", "installer-permissions"}
    assert set(BlockerKind) - of_olm_v1 - set(map(kind_of, CASES)) == {
        "refused-by-server",
        "conversion-webhook-down",
        "image-missing",
    }


def test_only_the_operators_own_deployment_is_replaced_for_it():
    changed = version(NEW, workload(label="new"))
    (own,) = previewed(upgrade(changed)).blockers
    (strangers,) = previewed(upgrade(changed, cluster=[running(version("other.v1.0.0"))])).blockers
    assert isinstance(own.automatic, ReplaceDeployment)
    assert (strangers.automatic, strangers.commands) == (None, ())


@pytest.mark.parametrize(
    ("cluster", "automatic"),
    [
        ([], TrimStoredVersions((kinds.CRD, "", CRD), ("v2",))),
        ([custom_resource()], None),
        ([merged(version("fork.v1.0.0"), {"metadata": {"namespace": "far"}})], None),
        ([crd("v2", "v1", stored=["v2", "v1"])], None),
    ],
    ids=["no resources", "a resource", "another owner", "it is the storage version"],
)
def test_a_stored_version_is_taken_off_the_list_only_if_nothing_can_be_in_it(cluster, automatic):
    documents = upgrade(AT_V2, crds=[crd("v2")], cluster=[crd("v1", "v2", stored=["v1", "v2"]), *cluster])
    assert [blocker.automatic for blocker in previewed(documents).blockers] == [automatic]


def test_a_dependency_in_the_same_plan_provides_what_is_required_and_is_shown():
    vault = version("vault.v1.0.0", workload("vault"), customresourcedefinitions={"owned": [BACKUPS]})
    shared = plan(reference("vault.v1.0.0", ""), reference())
    bundle = unpacked("vault.v1.0.0", vault, crd(name=BACKUPS["name"], kind="Backup"))
    preview = previewed(upgrade(NEEDS_BACKUPS, cluster=[shared, bundle]))
    assert [(found.new_csv, found.old_csv) for found in preview.operators] == [(NEW, OLD), ("vault.v1.0.0", "")]
    assert not preview.fails


def not_checked(documents):
    preview = previewed(documents, readonly=True)
    assert not preview.fails
    return " ".join(f"{found.subject}: {found.reason}" for found in preview.operators[0].unchecked)


@pytest.mark.parametrize(("release", "doubtful"), [("4.14.0", True), ("4.19.9", True), ("4.20.0", False)])
def test_a_network_policy_is_not_checked_where_the_patch_release_decides(release, doubtful):
    assert ("August 2025" in not_checked(upgrade(ships=[POLICY], cluster=[POLICIES, openshift(release)]))) == doubtful


def test_a_resource_that_the_validator_cannot_judge_is_not_checked():
    documents = upgrade(crds=[crd(properties={"book": {"format": "isbn"}})], cluster=[custom_resource(book="1")])
    assert "operators/main: spec.book may or may not have the format isbn." in not_checked(documents)


def test_an_openshift_release_that_was_not_read_is_named_as_not_checked():
    session = session_on(upgrade())
    allowed = session.source.cluster.list

    def forbidding(kind, *arguments):
        if kind == kinds.CLUSTER_VERSION:
            raise ApiError(403, "Forbidden", "No.")
        return allowed(kind, *arguments)

    session.source.cluster.list = forbidding
    assert "Rules specific to this OpenShift release" in [
        found.subject for found in preview_plan(session, PLAN).operators[0].unchecked
    ]
    assert "OpenShift release" not in not_checked(upgrade()) + not_checked(upgrade(cluster=[openshift("4.18.1")]))


def listing_fails(documents, error):
    def refuse(resource, namespace=""):
        raise error

    session = session_on(documents)
    session.source.dynamic.list = refuse
    return preview_plan(session, PLAN)


@pytest.mark.parametrize("status", [403, 429, 503])
def test_resources_that_cannot_be_listed_are_not_checked_and_not_taken_for_none(status):
    documents = upgrade(AT_V2, crds=[crd("v2")], cluster=[crd("v1", "v2", stored=["v1", "v2"])])
    preview = listing_fails(documents, ApiError(status, "", "No list."))
    assert [blocker.automatic for blocker in preview.blockers] == [None]
    assert ("The existing Cluster resources", "No list.") in [
        (u.subject, u.reason) for u in preview.operators[0].unchecked
    ]


def test_a_dead_conversion_webhook_stops_the_plan():
    preview = listing_fails(upgrade(), ApiError(500, "", "conversion webhook for etcd.example/v1 failed"))
    assert [blocker.kind for blocker in preview.blockers] == ["conversion-webhook-down"]


def test_what_olm_allows_and_may_hurt_is_a_risk():
    mounting = with_pod(volumes=[{"name": "tls", "secret": {"secretName": "serving-cert"}}])
    far = merged(version("fork.v1.0.0"), {"metadata": {"namespace": "far"}})
    preview = previewed(upgrade(mounting, cluster=[far]))
    shared, secret = (risk.message for risk in preview.operators[0].risks)
    assert ("far/fork.v1.0.0" in shared, "Secret serving-cert" in secret, preview.fails) == (True, True, False)
