import pytest

from console.model import kinds
from tests.builders import READ_PODS, obj
from tests.preview.plans import (
    MANAGER,
    NEW,
    OLD,
    crd,
    openshift,
    other,
    plan,
    previewed,
    reference,
    upgrade,
    version,
    workload,
)


def lines(documents):
    (operator,) = previewed(documents).operators
    return [f"{difference.sign} {difference.text}" for difference in operator.differences]


def test_a_bundle_that_changes_nothing_has_no_lines():
    assert lines(upgrade()) == []


def test_images_webhooks_and_dependencies():
    containers = [MANAGER | {"image": "registry.example/etcd:2"}, {"name": "proxy", "image": "registry.example/proxy"}]
    rules = [{"operations": ["CREATE"], "apiGroups": ["etcd.example"], "resources": ["clusters"]}]
    hook = {"type": "ValidatingAdmissionWebhook", "generateName": "v.etcd.example", "rules": rules}
    hook["deploymentName"] = "etcd-operator"
    needs = {"type": "olm.package.required", "value": {"packageName": "vault", "versionRange": ">=1.0.0"}}
    new = version(NEW, workload(pod={"containers": containers}), webhookdefinitions=[hook])
    assert lines(upgrade(new, cluster=[plan(reference(properties=[needs]))])) == [
        "~ etcd-operator/manager: registry.example/etcd:1 → registry.example/etcd:2",
        "+ etcd-operator/proxy: registry.example/proxy",
        "+ ValidatingAdmissionWebhook v.etcd.example: CREATE of clusters (failurePolicy Fail)",
        "+ requires package vault: >=1.0.0",
    ]


def test_permissions_are_what_the_rules_grant_however_they_are_written():
    split = [READ_PODS | {"verbs": ["list"]}, READ_PODS | {"verbs": ["get"]}]
    assert lines(upgrade(version(rules=split))) == []
    secrets = {"apiGroups": [""], "resources": ["secrets", "nodes"], "verbs": ["get"]}
    wide = {"clusterPermissions": [{"serviceAccountName": "operator", "rules": [secrets]}]}
    assert lines(upgrade(version(rules=split[:1], install=wide))) == [
        "+ operator, cluster-wide: get on nodes, secrets",
        "- operator, in its target namespaces: get on pods",
    ]


def test_a_renamed_service_account_gains_and_loses_nothing():
    renamed = {"permissions": [{"serviceAccountName": "manager", "rules": [READ_PODS]}]}
    assert lines(upgrade(version(install=renamed))) == ["~ ServiceAccount operator → manager"]


def with_accounts(name, **resources):
    """Each Deployment runs as an account that may read one resource."""
    accounts = {deployment: f"{deployment}-{name[-5]}" for deployment in resources}
    workloads = [workload(each, pod={"serviceAccountName": account}) for each, account in accounts.items()]
    permissions = [
        {"serviceAccountName": account, "rules": [READ_PODS | {"resources": [resources[each]]}]}
        for each, account in accounts.items()
    ]
    return version(name, *workloads, install={"permissions": permissions})


def permission_lines(old, new):
    (operator,) = previewed(upgrade(new, cluster=[old])).operators
    return [f"{found.sign} {found.text}" for found in operator.differences if found.section == "Permissions"]


def test_each_new_service_account_is_shown_with_its_own_permissions_alone():
    assert permission_lines(version(OLD), with_accounts(NEW, api="secrets", hook="events")) == [
        "+ api-2, in its target namespaces: get, list on secrets",
        "+ hook-2, in its target namespaces: get, list on events",
        "- operator, in its target namespaces: get, list on pods",
    ]


def test_renamed_service_accounts_are_paired_by_their_deployments():
    old, new = with_accounts(OLD, api="secrets", hook="events"), with_accounts(NEW, api="secrets", hook="secrets")
    assert permission_lines(old, new) == [
        "~ ServiceAccount api-1 → api-2",
        "~ ServiceAccount hook-1 → hook-2",
        "+ hook-2, in its target namespaces: get, list on secrets",
        "- hook-2, in its target namespaces: get, list on events",
    ]


@pytest.mark.parametrize("image", ["https://me:hunter2@registry.example/a:2", "me:hunter2@registry.example/a:2"])
def test_a_password_in_an_image_is_masked(image):
    pod = {"containers": [MANAGER | {"image": image}]}
    shown = lines(upgrade(version(NEW, workload(pod=pod), relatedImages=[{"image": f"{image}0"}])))
    assert [("hunter2" in line, "(masked)@" in line) for line in shown] == [(False, True)] * 2


def test_a_service_account_loses_its_annotations_on_openshift_before_4_20():
    annotations = {"cloud.example/role": "a", "shipped": "b", "openshift.io/internal-registry-pull-secret-ref": "c"}
    secrets = [{"name": "shipped"}]
    live = obj(kinds.SERVICE_ACCOUNT, "operator", annotations=annotations, imagePullSecrets=secrets)
    shipped = obj(kinds.SERVICE_ACCOUNT, "operator", annotations={"shipped": "b"}, imagePullSecrets=secrets)
    old, recent, upstream = (
        lines(upgrade(ships=[shipped], cluster=[live, *platform]))
        for platform in ([openshift("4.19.3")], [openshift("4.20.0")], [])
    )
    assert (old, recent, upstream) == (["! ServiceAccount operator: loses its annotations cloud.example/role"], [], [])


def test_a_binding_that_the_bundle_ships_is_a_permission_too():
    subjects = [{"kind": "ServiceAccount", "name": "operator", "namespace": "operators"}]
    binding = obj(
        kinds.CLUSTER_ROLE_BINDING, "all", roleRef={"kind": "ClusterRole", "name": "admin"}, subjects=subjects
    )
    assert lines(upgrade(ships=[binding])) == [
        "+ ClusterRoleBinding all: grants ClusterRole admin to ServiceAccount operator"
    ]


def test_crd_versions_and_fields():
    before = {"size": {"type": "string"}, "gone": {"type": "object", "properties": {"inner": {"type": "string"}}}}
    after = {"size": {"type": "integer", "description": "Members"}, "zones": {"type": "array"}}
    assert lines(
        upgrade(crds=[crd("v1", "v2", properties=after, required=["size"])], cluster=[crd(properties=before)])
    ) == [
        "~ clusters.etcd.example v1: served, stored → served",
        "+ clusters.etcd.example v2: served, stored",
        "- clusters.etcd.example v1 .spec.gone: removed, and will be pruned from existing resources",
        "~ clusters.etcd.example v1 .spec.size: string → integer, required",
        "+ clusters.etcd.example v1 .spec.zones: array",
    ]


def test_what_a_plan_resets_is_named_and_no_value_is_shown():
    def settings(name, **data):
        return other("v1", "ConfigMap", name, data=data)

    ships = [settings("edited", level="info", port="1"), settings("same", a="b"), other("v1", "Secret", "token")]
    account = obj(
        kinds.SERVICE_ACCOUNT, "operator", imagePullSecrets=[{"name": "mirror"}, {"name": "operator-dockercfg-x"}]
    )
    cluster = [settings("edited", level="debug", port="1", password="hunter2"), settings("same", a="b"), account]
    assert lines(upgrade(ships=ships, cluster=cluster)) == [
        "! ConfigMap edited: overwritten with the bundle's content, which changes level and password",
        "! Secret token: created, or overwritten with the bundle's content",
        "! ServiceAccount operator: loses its imagePullSecrets mirror",
    ]
