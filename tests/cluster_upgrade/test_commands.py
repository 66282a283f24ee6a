import json

import pytest
import yaml

from console.model import kinds
from tests import builders as b
from tests.catalog_files import entry
from tests.cluster_upgrade.clusters import INDEX, RELEASES, chain, moves, operator, package, problems, up_to
from tests.command import as_dump, run
from tests.files import saved
from tests.olm.catalogs import needs

LIMITS = {"1.0.0": up_to("4.16"), "1.1.0": up_to("4.16"), "1.2.0": up_to("4.17"), "1.3.0": up_to("4.18")}
ETCD = package("etcd", {"stable": "1.0.0 1.1.0 1.2.0 1.3.0 1.4.0"}, LIMITS)
OLD_ETCD, NEWER_ETCD = operator("etcd", "1.0.0", up_to("4.16")), operator("etcd", "1.2.0", up_to("4.17"))


def test_each_release_has_the_catalog_with_its_tag_and_a_fleet_pulls_it_once(upgrade, image_registry):
    for release, versions in zip(RELEASES, ("1.2.0", "1.2.0 1.3.0", "1.3.0"), strict=True):
        image_registry.add_catalog(f"{INDEX}:v{release}", package("etcd", {"stable": versions}, LIMITS))
    asked = []
    image_registry.intercept = lambda request: asked.append(request.path)
    plan = upgrade.cluster(NEWER_ETCD).cluster(NEWER_ETCD).plan(catalog=None, offline=False)
    assert moves(plan) == [("4.17", "etcd", "stable", "1.3.0")] * 2
    assert sum("/manifests/v4." in path for path in asked) == 3


def test_a_catalog_without_a_release_in_its_tag_stays_and_the_plan_says_so(upgrade, image_registry):
    image_registry.add_catalog(f"{INDEX}:latest", ETCD)
    plan = upgrade.cluster(NEWER_ETCD, image=f"{INDEX}:latest").plan(catalog=None, offline=False)
    assert moves(plan) == [("4.17", "etcd", "stable", "1.3.0")]
    assert any("has no release in the tag of its image" in notice for notice in plan["clusters"][0]["notices"])


def test_a_catalog_image_that_cannot_be_read_is_no_pass(upgrade, image_registry):
    for release in RELEASES[:2]:
        image_registry.add_catalog(f"{INDEX}:v{release}", ETCD)
    plan = upgrade.cluster(operator("etcd", "1.4.0")).plan(2, catalog=None, offline=False)
    assert "on OpenShift 4.18 was not read" in plan["problems"][0]["message"]
    for result in (upgrade.run("-o", "imageset", catalog=None), upgrade.run(command="lock", catalog=None)):
        assert (result.exit_code, result.stdout) == (2, "")


def test_a_catalog_file_that_is_missing_is_no_pass(upgrade):
    result = upgrade.catalogs(ETCD).cluster(OLD_ETCD).run(target="4.19")
    assert (result.exit_code, "4.19.json" in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("target", "message"),
    [("4.15", "cannot be upgraded to 4.15"), ("latest", "not an OpenShift release"), (None, "Give either -f PATH")],
)
def test_a_target_that_cannot_be_planned_for(upgrade, target, message):
    result = upgrade.catalogs(ETCD).cluster(OLD_ETCD).run(target=target)
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_dump_without_a_cluster_version():
    result = run("plan", "--openshift", "4.18", "--from", "-", input=as_dump(*OLD_ETCD))
    assert (result.exit_code, "ClusterVersion was not read" in result.stderr) == (2, True)


def test_files_with_one_cluster_version_between_them_are_one_cluster(upgrade, tmp_path):
    upgrade.catalogs(ETCD).cluster().dumps.append(saved(tmp_path / "operators.json", as_dump(*NEWER_ETCD)))
    plan = upgrade.plan()
    assert (len(plan["clusters"]), len(moves(plan))) == (1, 1)


def test_a_fleet_on_different_releases_with_a_file_that_cannot_be_read(upgrade, tmp_path):
    upgrade.catalogs(ETCD).cluster(OLD_ETCD).cluster(NEWER_ETCD, version="4.17.9", image=f"{INDEX}:v4.17")
    upgrade.dumps.append(tmp_path / "absent.json")
    plan = upgrade.plan(2)
    assert [bool(cluster["error"]) for cluster in plan["clusters"]] == [False, False, True]
    assert [len(stage["operators"]) for stage in plan["stages"]] == [1, 2, 0]


def test_the_text_and_the_markdown_have_one_table_of_operators_by_releases(upgrade):
    upgrade.catalogs(ETCD).cluster(OLD_ETCD, operator("filler", "1.0.0"))
    text, markdown = upgrade.run().stdout.splitlines(), upgrade.run("-o", "markdown").stdout
    assert text[2:5] == [
        "OPERATOR          NOW    ON 4.16  ON 4.17  ON 4.18",
        "operators/etcd    1.0.0  → 1.2.0  → 1.3.0  –",
        "operators/filler  1.0.0  –        –        –",
    ]
    assert text[-1] == "1 of 2 operators must move (3 hops)."
    assert "| operators/etcd | 1.0.0 | → 1.2.0 | → 1.3.0 | – |" in markdown


def locked(result):
    documents = (document for document in yaml.safe_load_all(result.stdout) if document["kind"] == kinds.SUBSCRIPTION)
    return {
        found["spec"]["name"]: (found["spec"].get("startingCSV"), found["spec"]["installPlanApproval"])
        for found in documents
    }


def test_lock_pins_the_present_stage_and_leaves_automatic_subscriptions_to_olm(upgrade):
    automatic = operator("vault", "1.0.0", approval="Automatic", namespace="secrets")
    upgrade.catalogs(ETCD, package("vault", {"stable": "1.0.0"})).cluster(
        OLD_ETCD, operator("filler", "1.0.0"), automatic
    )
    assert locked(upgrade.run(command="lock")) == {
        "etcd": ("etcd.v1.2.0", "Manual"),
        "filler": ("filler.v1.0.0", "Manual"),
        "vault": (None, "Automatic"),
    }


def test_lock_has_a_dependency_that_olm_installed_only_if_it_must_move(upgrade):
    generated = {"annotations": {"olm.generated-by": "install-abcde"}}
    upgrade.catalogs(ETCD).cluster(
        operator("etcd", "1.0.0", up_to("4.16"), **generated), operator("filler", "1.0.0", **generated)
    )
    assert list(locked(upgrade.run(command="lock"))) == ["etcd"]


def test_the_image_set_has_the_hops_of_every_cluster_and_one_entry_for_those_that_wait(upgrade):
    upgrade.catalogs(ETCD).cluster(OLD_ETCD).cluster(
        operator("etcd", "1.3.0", up_to("4.18")), operator("filler", "1.0.0")
    )
    filler = {"stable": ("1.0.0", "1.0.0")}
    assert upgrade.image_set() == {
        "4.16": {"etcd": {"stable": ("1.1.0", "1.3.0")}, "filler": filler},
        "4.17": {"etcd": {"stable": ("1.3.0", "1.3.0")}, "filler": filler},
        "4.18": {"etcd": {"stable": ("1.3.0", "1.3.0")}, "filler": filler},
    }


def test_the_image_set_names_a_default_channel_that_it_keeps(upgrade):
    upgrade.catalogs(package("etcd", {"fast": "2.0.0", "stable": "1.0.0"})).cluster(operator("etcd", "1.0.0"))
    document = yaml.safe_load(upgrade.run("-o", "imageset").stdout)
    assert (document["apiVersion"], document["kind"]) == ("mirror.openshift.io/v2alpha1", "ImageSetConfiguration")
    assert document["mirror"]["operators"][0]["packages"] == [
        {
            "name": "etcd",
            "defaultChannel": "stable",
            "channels": [{"name": "stable", "minVersion": "1.0.0", "maxVersion": "1.0.0"}],
        }
    ]


def manifests(tmp_path, **versions):
    wanted = (
        b.subscription(
            name, installed=None, spec={"startingCSV": f"{name}.v{version}", "installPlanApproval": "Manual"}
        )
        for name, version in versions.items()
    )
    return saved(tmp_path / "wanted.json", as_dump(*wanted))


def test_the_image_set_for_manifests_has_their_hops_and_dependencies(upgrade, tmp_path):
    app = package("app", {"stable": "1.0.0 2.0.0 3.0.0"}, {"2.0.0": needs("certs", ">=1.0.0")})
    upgrade.catalogs(ETCD, app, package("certs", {"stable": "1.0.0 1.1.0"})).cluster(OLD_ETCD)
    assert upgrade.image_set(
        "-f", manifests(tmp_path, etcd="1.2.0", app="2.0.0"), target=None, catalog="4.16.json"
    ) == {
        "4.16": {
            "etcd": {"stable": ("1.1.0", "1.2.0")},
            "app": {"stable": ("2.0.0", "2.0.0")},
            "certs": {"stable": ("1.1.0", "1.1.0")},
        }
    }


def test_each_version_that_a_mirror_lacks_is_listed(upgrade, tmp_path):
    upgrade.catalogs(ETCD).cluster(OLD_ETCD, operator("filler", "1.0.0"))
    result = upgrade.run("-f", manifests(tmp_path, etcd="9.0.0", filler="8.0.0"), target=None, catalog="4.16.json")
    assert result.exit_code == 2
    assert "no version etcd.v9.0.0" in result.stderr
    assert "no version filler.v8.0.0" in result.stderr


def by_digest(name, digit):
    return f"vendor.example/{name}@sha256:{digit * 64}"


@pytest.fixture
def mirrored(upgrade, image_registry):
    """The hop has an image that is mirrored, one that is only at its source, and one that is named by tag."""
    *others, bundle = package("etcd", {"stable": [*chain("etcd", "1.0.0"), entry("1.1.0", "1.0.0")]})
    related = (by_digest("operand", "2"), "vendor.example/helper:v1")
    bundle |= {"image": by_digest("bundle", "1"), "relatedImages": [{"image": image} for image in related]}
    for image in (bundle["image"].replace("vendor", "mirror"), *related):
        image_registry.add_image(image)
    mirror_set = {
        "apiVersion": "config.openshift.io/v1",
        "kind": "ImageDigestMirrorSet",
        "metadata": {"name": "operators"},
        "spec": {"imageDigestMirrors": [{"source": "vendor.example", "mirrors": ["mirror.example"]}]},
    }
    return upgrade.catalogs([*others, bundle]).cluster(OLD_ETCD, [mirror_set])


def test_a_mirror_is_proved_by_its_own_images_and_not_by_their_source(mirrored):
    plan = mirrored.plan(1, offline=False)
    assert problems(plan) == [("etcd", "4.16", "image-missing"), ("etcd", "4.16", "image-by-tag")]
    assert by_digest("operand", "2") in plan["problems"][0]["message"]


def test_offline_the_tags_are_still_listed_and_the_other_images_are_not_checked(mirrored):
    plan = mirrored.plan(1)
    assert problems(plan) == [("etcd", "4.16", "image-by-tag")]
    assert any("2 images were not checked" in notice for notice in plan["clusters"][0]["notices"])


def test_a_mirror_is_proved_for_manifests_too(mirrored, tmp_path):
    result = mirrored.run(
        "-f", manifests(tmp_path, etcd="1.1.0"), "-o", "json", target=None, catalog="4.16.json", offline=False
    )
    blockers = " ".join(json.loads(result.stdout)["operators"][0]["blockers"])
    assert result.exit_code == 1
    assert by_digest("operand", "2") in blockers
    assert "vendor.example/helper:v1 by tag" in blockers


def test_a_must_gather_with_no_operators_passes_and_says_what_it_may_lack(shared_data):
    result = run("plan", "--openshift", "4.20", "--offline", "--from", shared_data / "must-gather/healthy-4.18.zip")
    assert (result.exit_code, "Only the operators in it are planned" in result.stdout) == (0, True)


def test_the_image_set_for_manifests_has_the_hops_of_a_cluster_extension(upgrade, tmp_path):
    def extension(version, **rest):
        source = {"sourceType": "Catalog", "catalog": {"packageName": "etcd", "version": version}}
        return b.obj(kinds.CLUSTER_EXTENSION, "etcd", spec={"namespace": "etcd", "source": source}, **rest)

    installed = extension("1.0.0", status={"install": {"bundle": {"name": "etcd.v1.0.0", "version": "1.0.0"}}})
    catalog = b.obj(kinds.CLUSTER_CATALOG, "index", spec={"source": {"image": {"ref": f"{INDEX}:v4.16"}}})
    upgrade.catalogs(ETCD).cluster([installed, catalog])
    wanted = saved(tmp_path / "wanted.json", as_dump(extension("1.2.0")))
    image_set = upgrade.image_set("-f", wanted, target=None, catalog="4.16.json")
    assert image_set == {"4.16": {"etcd": {"stable": ("1.1.0", "1.2.0")}}}


def test_the_limit_of_a_csv_without_its_annotation_is_taken_from_the_catalog(upgrade):
    trimmed = NEWER_ETCD[0], b.csv("etcd.v1.2.0")
    assert moves(upgrade.catalogs(ETCD).cluster(trimmed).plan()) == [("4.17", "etcd", "stable", "1.3.0")]
