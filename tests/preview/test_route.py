import json

import pytest

from console.model import kinds
from console.operations.goals import HealthGate
from tests.builders import HOME, obj
from tests.catalog_files import rendered
from tests.command import as_dump, run
from tests.files import saved
from tests.olm.catalogs import line, needs
from tests.preview.plans import CRD, MANAGER, OWNED, crd, custom_resource, other, upgrade, version, workload
from tests.preview.routes import blockers_by_hop, proposed, published

V3, V4 = "etcd.v3.0.0", "etcd.v4.0.0"
SIZE = {"type": "integer"}


def binding(role):
    return obj(kinds.ROLE_BINDING, "reader", roleRef={"kind": "Role", "name": role})


def using(image, name):
    return version(name, workload(pod={"containers": [MANAGER | {"image": image}]}))


def cpu(name, amount):
    return version(name, workload(pod={"containers": [MANAGER | {"resources": {"requests": {"cpu": amount}}}]}))


QUOTA = other("v1", "ResourceQuota", "cpu", spec={"hard": {"cpu": "3"}}, status={"used": {"cpu": "0"}})

# Each has the manifests of 3.0.0 and 4.0.0, further objects on the cluster, and the blockers of 4.0.0.
ROUTES = {
    "nothing changes": ([version(V3), crd()], [version(V4), crd()], [], []),
    "a version that an earlier hop stores is dropped": (
        [version(V3), crd("v1", "v2")], [version(V4), crd("v1")], [], ["stored-version-dropped"],
    ),
    "a version that was only served is dropped": ([version(V3), crd("v2", "v1")], [version(V4), crd("v1")], [], []),
    "the selector of a Deployment that an earlier hop makes changes": (
        [version(V3, workload("other", label="a")), crd()], [version(V4, workload("other", label="b")), crd()],
        [], ["selector-changed"],
    ),
    "a name returns with a new selector after its Deployment has gone": (
        [version(V3, workload("other")), crd()], [version(V4, workload(label="b")), crd()], [], [],
    ),
    "a binding that an earlier hop ships changes its role": (
        [version(V3), crd(), binding("a")], [version(V4), crd(), binding("b")], [], ["role-ref-changed"],
    ),
    "a field becomes required": (
        [version(V3), crd(properties={"size": SIZE})], [version(V4), crd(properties={"size": SIZE}, required=["size"])],
        [custom_resource()], ["schema-rejects-resources"],
    ),
    "a field becomes required after an earlier hop gave it a default": (
        [version(V3), crd(properties={"size": SIZE | {"default": 3}})],
        [version(V4), crd(properties={"size": SIZE}, required=["size"])], [custom_resource()], [],
    ),
    "a field returns with another type after an earlier hop pruned it": (
        [version(V3), crd(properties={"other": SIZE})], [version(V4), crd(properties={"size": SIZE})],
        [custom_resource(size="large")], [],
    ),
    "an earlier hop has taken the quota": (
        [cpu(V3, "2"), crd()], [cpu(V4, "2"), crd()], [QUOTA], ["quota"],
    ),
    "an earlier hop leaves enough of the quota": ([cpu(V3, "1"), crd()], [cpu(V4, "2"), crd()], [QUOTA], []),
    "its image is missing": (
        [version(V3), crd()], [using("registry.example/etcd:4", V4), crd()], [], ["image-missing"],
    ),
    "its image is in a registry that cannot be reached": (
        [version(V3), crd()], [using("elsewhere.example/etcd:4", V4), crd()], [], [],
    ),
    "an operand's image is missing": (
        [version(V3), crd()], [version(V4, relatedImages=[{"image": "registry.example/backup:4"}]), crd()], [], [],
    ),
    "its bundle image is missing": ([version(V3), crd()], None, [], ["image-missing"]),
}  # fmt: skip


@pytest.mark.parametrize(("third", "fourth", "cluster", "blockers"), ROUTES.values(), ids=ROUTES)
def test_each_hop_is_judged_against_what_the_hops_before_it_leave(image_registry, third, fourth, cluster, blockers):
    proposal = proposed(published(image_registry, [third, fourth]), upgrade(cpu("etcd.v2.0.0", "0"), cluster=cluster))
    assert blockers_by_hop(proposal) == [[], [], blockers]
    assert ("hop 3 of 3" in proposal.refusal) == (blockers not in ([], ["selector-changed"]))


def failing_last(registry):
    return published(registry, [[version(V3), crd()], [version(V4, minKubeVersion="9.0.0"), crd()]])


def test_a_later_blocker_refuses_the_first_hop_and_names_the_last_version_that_works(image_registry):
    blobs = failing_last(image_registry)
    assert "--to 3.0.0" in proposed(blobs).refusal
    assert not proposed(blobs, to="3.0.0").refused
    assert "hop 3 of 3" in proposed(blobs, gate=HealthGate(ignore_blockers=True)).questions[0]


def test_a_version_that_olm_will_skip_on_a_later_hop_is_refused_before_the_first(image_registry):
    blobs = published(image_registry, [[version(V3), crd()], [version(V4), crd()]])
    blobs[1]["entries"][-1]["skipRange"] = ">=2.0.0 <4.0.0"
    assert "OLM's upgrade from 2.0.0 goes to etcd.v4.0.0, which skips 3.0.0" in proposed(blobs, to="3.0.0").refusal


def test_a_missing_image_of_the_plan_that_waits_refuses_it(image_registry):
    documents = upgrade(using("registry.example/etcd:2", "etcd.v2.0.0"))
    assert "registry.example/etcd:2" in proposed(published(image_registry, []), documents, to="").refusal


def test_offline_nothing_is_asked_and_no_upgrade_is_stopped(image_registry):
    proposal = proposed(failing_last(image_registry), offline=True)
    assert [hop.was_read for hop in proposal.preview.hops] == [True, False, False]
    assert (proposal.refused, image_registry.requests) == (False, [])


def test_after_a_bundle_that_was_not_read_nothing_is_predicted(image_registry):
    blobs = published(image_registry, [[crd()], [version(V4, minKubeVersion="9.0.0"), crd()]])
    third, fourth = proposed(blobs).preview.later_hops
    assert (third.was_read, fourth.was_read, fourth.blockers) == (False, False, [])
    assert V3 in fourth.operators[0].unchecked[0].reason


def test_a_dependency_of_a_later_hop_is_previewed_with_it(image_registry):
    required = {"name": "stores.db.example", "version": "v1", "kind": "Store"}
    third = version(V3, customresourcedefinitions={"owned": [OWNED], "required": [required]})
    blobs = published(image_registry, [[third, crd()]], {"3.0.0": needs("db", "1.0.0")})
    database = version("db.v1.0.0", workload("db"), customresourcedefinitions={"owned": [required]})
    image_registry.add_bundle("registry.example/db.v1.0.0", [database, crd(name=required["name"], kind="Store")])
    (hop,) = proposed([*blobs, *line("db", "1.0.0")]).preview.later_hops
    assert ([operator.new_csv for operator in hop.operators], hop.blockers) == ([V3, "db.v1.0.0"], [])
    assert "only as far as 2.0.0" in (refusal := proposed(blobs).refusal) and "requires package db 1.0.0" in refusal


def test_the_dry_run_gives_every_hop_and_its_exit_status_covers_them_all(image_registry, tmp_path):
    blobs = published(image_registry, [[version(V3), crd()], [version(V4), crd(scope="Cluster")]])
    catalog = f"docker://{image_registry.add_catalog('registry.example/catalog:1', blobs)}"
    dump = saved(tmp_path / "dump.yaml", as_dump(*upgrade()))

    def dry_run(to, *options):
        result = run("upgrade", "etcd", "--to", to, "--dry-run", "-o", "json", "--from", dump, *options)
        return result.exit_code, json.loads(result.stdout)["hops"]

    status, hops = dry_run("4.0.0", "--catalog", catalog)
    assert (status, [(hop["from"]["csv"], hop["to"]["csv"]) for hop in hops[1:]]) == (
        1,
        [("etcd.v2.0.0", V3), (V3, V4)],
    )
    assert [[blocker["object"]["name"] for blocker in hop["blockers"]] for hop in hops] == [[], [], [CRD]]
    assert all(hop.keys() >= {"changes", "risks", "notChecked"} for hop in hops)
    assert dry_run("3.0.0", "--catalog", catalog)[0] == 0
    asked = len(image_registry.requests)
    assert dry_run("3.0.0", "--catalog", saved(tmp_path / "index.json", rendered(blobs)), "--offline")[0] == 2
    status, hops = dry_run("3.0.0")
    assert (status, len(hops)) == (2, 1)
    assert run("check", "--from", dump, "--catalog", tmp_path / "index.json").exit_code == 0
    assert len(image_registry.requests) == asked


def test_a_real_run_takes_no_catalog():
    result = run("upgrade", "etcd", "-n", HOME, "--demo", "--catalog", "index.json", "--yes")
    assert (result.exit_code, "is for --dry-run" in result.stderr) == (2, True)
