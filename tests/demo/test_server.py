"""The same cases run on the in-memory API server and on the real one."""

import pytest

from console.demo.admin import ClusterAdmin
from console.demo.bundle import deployment_spec
from console.demo.documents import grant, manifest, pointer, rule
from console.demo.sandbox import Sandbox
from console.demo.server.client import MemoryCluster
from console.demo.source import MANUAL_START
from console.demo.world import World
from console.model import kinds
from console.model.clock import SystemClock
from console.model.cluster import Access
from console.model.errors import ApiError, ReadOnly
from console.model.kinds import Key
from console.model.parsing import key_of

PARENT, CHILD, OTHER = (Key(kinds.SUBSCRIPTION, "team", name) for name in ("parent", "child", "other"))
DEPLOYMENT = Key(kinds.DEPLOYMENT, "team", "web")
NO_SUCH_UID = "00000000-0000-4000-8000-000000000000"


@pytest.fixture
def admin(request, on_real_server):
    """No OLM runs here."""
    if not on_real_server:
        sandbox = Sandbox(MANUAL_START)
        admin = ClusterAdmin(MemoryCluster(sandbox.storage, "olmconsole"), sandbox.world, None)
    else:
        admin = ClusterAdmin(request.getfixturevalue("clean_apiserver").cluster, World(SystemClock(), pace=0.05), None)
    admin.namespace("team")
    return admin


def make(admin, key, *owners, **metadata):
    document = manifest(*key, owners=owners, spec={"name": key.name, "source": "x", "sourceNamespace": "x"})
    document["metadata"] |= metadata
    return admin.cluster.create(document)


def reference(document, **changes):
    return pointer(key_of(document), uid=document["metadata"]["uid"], namespace="") | changes


def refusal(call, *arguments, **options):
    with pytest.raises(ApiError) as caught:
        call(*arguments, **options)
    return caught.value.status, caught.value.reason


def owner_names(admin, key):
    return [owner.text("name") for owner in admin.fields(key).at("metadata").each("ownerReferences")]


def web(label="app", image="registry.example/web:1"):
    return deployment_spec({label: "web"}, "default", [{"name": "web", "image": image}])


def test_a_recreated_object_has_a_new_uid_whatever_its_document_says(admin):
    uid = make(admin, PARENT)["metadata"]["uid"]
    admin.delete(PARENT)
    assert make(admin, PARENT, uid=uid)["metadata"]["uid"] != uid


def test_refusals_have_the_same_status_and_reason(admin):
    cluster, made = admin.cluster, make(admin, PARENT)["metadata"]
    cluster.patch(PARENT, {"spec": {"channel": "a"}})
    old_version = made["resourceVersion"]
    assert refusal(make, admin, PARENT) == (409, "AlreadyExists")
    assert refusal(make, admin, PARENT._replace(namespace="nowhere")) == (404, "NotFound")
    assert refusal(make, admin, CHILD, resourceVersion="7")[0] == 500
    assert refusal(make, admin, CHILD, pointer(PARENT, namespace="")) == (422, "Invalid")
    assert refusal(cluster.patch, CHILD, {"spec": {}}) == (404, "NotFound")
    assert refusal(cluster.patch, PARENT, {"metadata": {"resourceVersion": old_version}}) == (409, "Conflict")
    assert refusal(cluster.patch, PARENT, {"metadata": {"uid": NO_SUCH_UID}}) == (422, "Invalid")
    assert refusal(cluster.delete, CHILD, uid=NO_SUCH_UID) == (404, "NotFound")
    assert refusal(cluster.delete, PARENT, uid=NO_SUCH_UID) == (409, "Conflict")
    assert refusal(cluster.delete, PARENT, uid=made["uid"], resource_version=old_version) == (409, "Conflict")
    assert refusal(cluster.list, kinds.SUBSCRIPTION, "team", "a in b") == (400, "BadRequest")


def state(name):
    return {"state": name, "lastUpdated": "2026-03-01T10:00:00Z"}


def test_a_status_write_is_guarded_by_a_resource_version_and_not_by_a_uid(admin):
    version = make(admin, PARENT)["metadata"]["resourceVersion"]
    admin.cluster.patch(PARENT, {"metadata": {"uid": NO_SUCH_UID}, "status": state("A")}, status=True)
    late = {"metadata": {"resourceVersion": version}, "status": state("B")}
    assert refusal(admin.cluster.patch, PARENT, late, status=True) == (409, "Conflict")
    assert admin.read(PARENT, "status.state") == "A"


def test_status_and_spec_are_written_apart_and_only_the_spec_counts_as_a_generation(admin):
    made = admin.cluster.create(manifest(*PARENT, spec={"name": "a"}, status={"state": "New"}))
    assert "status" not in made
    both = {"spec": {"name": "b"}, "status": state("Patched")}
    after_status = admin.cluster.patch(PARENT, both, status=True)
    assert (after_status["spec"], after_status["status"]) == ({"name": "a"}, state("Patched"))
    assert admin.cluster.patch(PARENT, {"metadata": {"labels": {"a": "b"}}})["metadata"]["generation"] == 1
    after_spec = admin.cluster.patch(PARENT, both | {"status": None})
    assert (after_spec["metadata"]["generation"], after_spec["status"]) == (2, state("Patched"))


def test_a_merge_patch_removes_nulls_and_replaces_lists(admin):
    admin.cluster.create(manifest(*PARENT, labels={"a": "1"}, spec={"x": 1, "config": {"env": [1, 2], "y": 2}}))
    patched = admin.cluster.patch(
        PARENT, {"metadata": {"labels": {"a": None}}, "spec": {"x": None, "config": {"env": [3]}}}
    )
    assert patched["spec"] == {"config": {"env": [3], "y": 2}}
    assert "labels" not in patched["metadata"]


def test_a_dry_run_and_a_patch_that_changes_nothing_store_nothing(admin):
    before = make(admin, PARENT)
    assert admin.cluster.patch(PARENT, {"spec": {"name": "new"}}, dry_run=True)["spec"]["name"] == "new"
    admin.cluster.patch(PARENT, {"spec": {"name": "parent"}})
    admin.cluster.delete(PARENT, uid=before["metadata"]["uid"], dry_run=True)
    admin.cluster.create(manifest(*CHILD, spec={}), dry_run=True)
    assert admin.cluster.list(kinds.SUBSCRIPTION, "team") == [before]


def test_managed_fields_name_the_writer_of_the_spec_and_of_the_status(admin):
    make(admin, PARENT)
    entries = admin.cluster.patch(PARENT, {"status": state("New")}, status=True)["metadata"]["managedFields"]
    assert {(entry["manager"], entry.get("subresource"), *entry["fieldsV1"]) for entry in entries if entry["time"]} == {
        ("olmconsole", None, "f:spec"),
        ("olmconsole", "status", "f:status"),
    }


def test_label_selectors(admin):
    for key, labels in ((PARENT, {"tier": "a", "x/y": ""}), (CHILD, {"tier": "b"}), (OTHER, {})):
        make(admin, key, labels=labels)
    expected = {
        "tier=a": "parent",
        "tier!=a": "child other",
        "!tier": "other",
        "x/y": "parent",
        "x/y=": "parent",
        "tier in (a, b),!x/y": "child",
        "tier notin (b)": "other parent",
    }
    listed = {asked: admin.cluster.list(kinds.SUBSCRIPTION, "team", asked) for asked in expected}
    assert {asked: " ".join(key_of(item).name for item in items) for asked, items in listed.items()} == expected


def test_a_finalizer_holds_an_object_until_it_is_removed(admin):
    admin.cluster.delete(PARENT, uid=make(admin, PARENT, finalizers=["a.example/b"])["metadata"]["uid"])
    assert admin.read(PARENT, "metadata.deletionTimestamp")
    admin.cluster.patch(PARENT, {"metadata": {"finalizers": []}})
    assert admin.cluster.get(PARENT) is None


@pytest.mark.parametrize("propagation", ["Background", "Foreground"])
def test_dependents_go_with_their_owner(admin, propagation):
    make(admin, CHILD, reference(make(admin, PARENT), blockOwnerDeletion=True))
    admin.delete(PARENT, propagation)
    admin.wait_until_gone(CHILD)


def test_orphans_stay_without_their_reference(admin):
    make(admin, CHILD, reference(make(admin, PARENT)))
    admin.pause(2)
    admin.delete(PARENT, "Orphan")
    assert admin.cluster.get(CHILD) and owner_names(admin, CHILD) == []


def test_an_owner_with_another_uid_is_absent(admin):
    stale, living = reference(make(admin, PARENT), uid=NO_SUCH_UID), reference(make(admin, OTHER))
    make(admin, CHILD, stale)
    admin.wait_until_gone(CHILD)
    make(admin, CHILD, stale, living)
    admin.wait(lambda: owner_names(admin, CHILD) == ["other"], "the stale reference to be dropped")


def test_an_owner_of_a_kind_that_is_not_served_stops_the_collector(admin):
    stale = reference(make(admin, PARENT), uid=NO_SUCH_UID)
    make(admin, CHILD, stale | {"apiVersion": "gone.example/v1", "kind": "Gone", "uid": "1"}, stale)
    make(admin, OTHER, stale)
    admin.wait_until_gone(OTHER)
    assert len(owner_names(admin, CHILD)) == 2


def test_a_terminating_namespace_takes_nothing_new(admin):
    place = Key(kinds.NAMESPACE, "", "team")
    admin.cluster.delete(place, uid=admin.read(place, "metadata.uid"))
    assert admin.read(place, "status.phase") == "Terminating"
    admin.pause(2 * (admin.world.pace < 1))  # The real server's admission cache lags.
    assert refusal(make, admin, PARENT) == (403, "Forbidden")


def test_a_selector_and_a_role_reference_are_immutable(admin):
    admin.cluster.create(manifest(*DEPLOYMENT, spec=web()))
    with pytest.raises(ApiError, match=r'Deployment.apps "web" is invalid: spec.selector: .* field is immutable'):
        admin.cluster.patch(DEPLOYMENT, {"spec": web("name")})
    binding = admin.ensure(grant(Key(kinds.ROLE, "team", "a"), [], Key(kinds.SERVICE_ACCOUNT, "team", "b"))[1])
    assert refusal(admin.cluster.patch, binding, {"roleRef": {"name": "c"}}) == (422, "Invalid")


def test_a_template_that_comes_back_takes_its_old_replica_set_under_a_new_revision(admin):
    def revisions():
        annotations = (
            document["metadata"]["annotations"] for document in admin.cluster.list(kinds.REPLICA_SET, "team")
        )
        name = "deployment.kubernetes.io/revision"
        return {noted[name]: noted.get(f"{name}-history") for noted in annotations}

    admin.cluster.create(manifest(*DEPLOYMENT, spec=web(image="unknown.example/web:1")))
    for revision, tag in enumerate("1212", 1):
        admin.cluster.patch(DEPLOYMENT, {"spec": web(image=f"unknown.example/web:{tag}")})
        admin.wait(lambda revision=revision: str(revision) in revisions(), "the revision")
    assert revisions() == {"3": "1", "4": "2"}


def test_rights_follow_the_bindings(admin):
    account = Key(kinds.SERVICE_ACCOUNT, "team", "robot")
    for role, granted in (
        (Key(kinds.ROLE, "team", "local"), rule("", "pods pods/log", "get")),
        (Key(kinds.CLUSTER_ROLE, "", "wide"), rule("apps", "*", "list")),
    ):
        for document in grant(role, [granted], account):
            admin.cluster.create(document)
    expected = {
        Access("get", "", "pods", "team"): True,
        Access("get", "", "pods", "team", "web", "log"): True,
        Access("get", "", "pods", "team", "web", "exec"): False,
        Access("delete", "", "pods", "team"): False,
        Access("get", "", "pods", "elsewhere"): False,
        Access("get", "", "pods"): False,
        Access("list", "apps", "deployments"): True,
    }
    admin.wait(lambda: {asked: admin.cluster.allowed(asked, account) for asked in expected} == expected, "rights", 10)
    assert not admin.cluster.allowed(Access("get", "", "pods", "team"), account._replace(name="stranger"))


def test_a_deleted_namespace_goes_with_all_in_it(memory_olm):
    memory_olm.install("etcd", "team")
    memory_olm.delete(Key(kinds.NAMESPACE, "", "team"))
    assert not [
        document
        for kind in kinds.KINDS
        for document in memory_olm.cluster.list(kind)
        if key_of(document).namespace == "team"
    ]


def test_a_read_only_client_refuses_even_a_dry_run():
    cluster = MemoryCluster(Sandbox(MANUAL_START).storage, "olmconsole", readonly=True)
    with pytest.raises(ReadOnly):
        cluster.create(manifest(kinds.NAMESPACE, "", "team"), dry_run=True)
    with pytest.raises(ReadOnly):
        cluster.patch(PARENT, {})
    with pytest.raises(ReadOnly):
        cluster.delete(PARENT, uid=NO_SUCH_UID)
