import pytest

from console.analysis.openshift import Minor, kubernetes_of, releases_between
from console.model import kinds
from tests import builders as b
from tests.catalog_files import entry
from tests.cluster_upgrade.clusters import causes, chain, kubernetes, moves, operator, package, problems, up_to
from tests.olm.catalogs import api, needs

LIMITS = {"1.0.0": up_to("4.16"), "1.1.0": up_to("4.16"), "1.2.0": up_to("4.17"), "1.3.0": up_to("4.18")}
ETCD = package("etcd", {"stable": "1.0.0 1.1.0 1.2.0 1.3.0 1.4.0"}, LIMITS)
OLD_ETCD = operator("etcd", "1.0.0", up_to("4.16"))


@pytest.mark.parametrize(
    ("current", "target", "expected"),
    [
        ((4, 16), (4, 18), "4.16 4.17 4.18"),
        ((4, 18), (4, 18), "4.18"),
        ((4, 22), (4, 23), "4.22 4.23"),
        ((4, 22), (5, 1), "4.22 5.0 5.1"),
        ((4, 18), (4, 16), ""),
        ((4, 16), (9, 0), ""),
    ],
)
def test_the_releases_on_the_way(current, target, expected):
    assert " ".join(map(str, releases_between(Minor(*current), Minor(*target)))) == expected


def test_the_kubernetes_version_of_a_release():
    assert [str(kubernetes_of(Minor(*release))) for release in ((4, 16), (4, 23), (5, 0))] == ["1.29", "1.36", "1.36"]


def test_an_operator_moves_no_sooner_and_no_further_than_its_limits_need(upgrade):
    plan = upgrade.catalogs(ETCD).cluster(OLD_ETCD).plan()
    assert moves(plan) == [("4.16", "etcd", "stable", "1.1.0 1.2.0"), ("4.17", "etcd", "stable", "1.3.0")]
    assert [stage["release"] for stage in plan["stages"]] == ["4.16", "4.17", "4.18"]
    (overall,) = plan["operators"]
    assert (overall["action"], overall["to"]["version"], len(overall["hops"])) == ("upgrade", "1.3.0", 3)


def test_a_limit_two_releases_ahead_is_met_on_the_release_between(upgrade):
    plan = upgrade.catalogs(ETCD).cluster(operator("etcd", "1.2.0", up_to("4.17"))).plan()
    assert (moves(plan), causes(plan)) == ([("4.17", "etcd", "stable", "1.3.0")], ["max-openshift-version"])


def test_an_operator_that_allows_the_target_stays(upgrade):
    plan = upgrade.catalogs(ETCD).cluster(operator("etcd", "1.3.0", up_to("4.18"))).plan()
    assert (moves(plan), plan["operators"][0]["action"]) == ([], "none")


def test_an_invalid_limit_blocks_every_release(upgrade):
    plan = upgrade.catalogs(ETCD).cluster(operator("etcd", "1.3.0", up_to("4.18.2"))).plan()
    assert moves(plan) == [("4.16", "etcd", "stable", "1.4.0")]


def test_the_hops_are_those_that_olm_takes(upgrade):
    entries = [*chain("etcd", "1.0.0", "1.1.0"), entry("1.2.0", "1.1.0", skip_range="<1.2.0")]
    plan = upgrade.catalogs(package("etcd", {"stable": entries})).cluster(OLD_ETCD).plan()
    assert moves(plan) == [("4.16", "etcd", "stable", "1.2.0")]


def test_it_stops_short_of_a_version_that_needs_a_newer_kubernetes(upgrade):
    entries = [*chain("etcd", "1.0.0", "1.1.0"), entry("1.2.0", "1.1.0", skip_range="<1.2.0")]
    etcd = package("etcd", {"stable": entries}, {"1.1.0": up_to("4.17"), "1.2.0": kubernetes("1.30.0")})
    plan = upgrade.catalogs(etcd).cluster(OLD_ETCD).plan()
    assert moves(plan) == [("4.16", "etcd", "stable", "1.1.0"), ("4.17", "etcd", "stable", "1.2.0")]


def test_it_is_blocked_if_the_only_way_needs_a_newer_kubernetes(upgrade):
    etcd = package("etcd", {"stable": "1.0.0 1.1.0"}, {"1.1.0": kubernetes("1.30.0")})
    plan = upgrade.catalogs(etcd).cluster(OLD_ETCD).plan(1)
    assert problems(plan) == [("etcd", "4.16", "blocks-upgrade")]
    assert "etcd.v1.1.0 needs Kubernetes 1.30.0, and OpenShift 4.16 has 1.29" in plan["problems"][0]["message"]


def test_it_moves_early_where_a_later_catalog_drops_its_edge(upgrade):
    pruned = package("etcd", {"stable": chain("etcd", "1.3.0", after="1.2.0")})
    whole = package("etcd", {"stable": "1.0.0 1.1.0 1.2.0 1.3.0"})
    plan = upgrade.catalogs(v4_16=[whole], v4_17=[whole], v4_18=[pruned]).cluster(operator("etcd", "1.0.0")).plan()
    assert (moves(plan), causes(plan)) == ([("4.17", "etcd", "stable", "1.1.0 1.2.0")], ["later-catalog"])


def test_a_channel_is_changed_when_it_goes_and_not_to_a_candidate(upgrade):
    newer = {"stable-2": [entry("2.1.0", skip_range="<2.1.0")], "candidate": [entry("2.0.0", skip_range="<2.0.0")]}
    both = package("etcd", {"stable-1": "1.0.0"} | newer)
    upgrade.catalogs(v4_16=[both], v4_17=[both], v4_18=[package("etcd", newer)])
    plan = upgrade.cluster(operator("etcd", "1.0.0", channel="stable-1")).plan()
    assert (moves(plan), causes(plan)) == ([("4.18", "etcd", "stable-2", "2.1.0")], ["this-catalog"])


def test_it_passes_through_two_channels_on_one_release(upgrade):
    channels = {"v3": chain("etcd", "3.0.0", after="2.0.0"), "v2": chain("etcd", "2.0.0", after="1.0.0"), "v1": "1.0.0"}
    upgrade.catalogs(package("etcd", channels, {"2.0.0": up_to("4.16")}))
    upgrade.cluster(operator("etcd", "1.0.0", up_to("4.16"), channel="v1"))
    assert moves(upgrade.plan()) == [("4.16", "etcd", "v3", "2.0.0 3.0.0")]
    lock = upgrade.run(command="lock")
    assert "startingCSV: etcd.v2.0.0" in lock.stdout
    assert "run `lock --openshift 4.18` again" in lock.stderr


def storage(name, release, requires=None):
    """Its catalog has a channel for the release and the one before, and each version allows one release more."""
    minors = (release - 1, release)
    channels = {
        f"stable-4.{n}": [entry(f"4.{n}.1", skip_range=f">=4.{n - 1}.0 <4.{n}.1", package=name)] for n in minors
    }
    return package(name, channels, {f"4.{n}.1": storage_properties(n, requires) for n in minors})


def storage_properties(minor, requires):
    return up_to(f"4.{minor + 1}") | (needs(requires, f">=4.{minor}.0 <4.{minor + 1}.0") if requires else {})


def test_operators_that_follow_the_release_move_together_after_each_upgrade(upgrade):
    upgrade.catalogs(**{f"v4_{n}": [storage("suite", n, "disks"), storage("disks", n)] for n in (16, 17, 18)})
    suite = operator("suite", "4.16.1", storage_properties(16, "disks"), channel="stable-4.16")
    plan = upgrade.cluster(suite, operator("disks", "4.16.1", up_to("4.17"), channel="stable-4.16")).plan()
    expected = [(f"4.{n}", name, f"stable-4.{n}", f"4.{n}.1") for n in (17, 18) for name in ("disks", "suite")]
    assert sorted(moves(plan)) == expected
    assert causes(plan)[-1] == "follows-release"


def test_a_version_that_only_looks_like_the_release_does_not_follow_it(upgrade):
    unrelated = package("charts", {"stable": "4.16.0 4.17.0 4.18.0 5.0.0"})
    assert moves(upgrade.catalogs(unrelated).cluster(operator("charts", "4.16.0")).plan()) == []


def test_a_dependency_moves_only_as_far_as_the_requirement(upgrade):
    etcd = package("etcd", {"stable": "1.0.0 1.1.0"}, {"1.1.0": needs("certs", ">=2.2.0")})
    upgrade.catalogs(
        etcd, package("certs", {"stable": "2.0.0 2.1.0 2.2.0 2.3.0"}), package("idle", {"stable": "1.0.0 1.1.0"})
    )
    plan = upgrade.cluster(
        operator("etcd", "1.0.0", up_to("4.17")), operator("certs", "2.0.0"), operator("idle", "1.0.0")
    ).plan()
    assert sorted(moves(plan)) == [("4.17", "certs", "stable", "2.1.0 2.2.0"), ("4.17", "etcd", "stable", "1.1.0")]


def test_a_dependent_moves_when_its_requirement_would_hold_the_upgrade(upgrade):
    pinning = needs("etcd", "<1.1.0")
    upgrade.catalogs(
        package("etcd", {"stable": "1.0.0 1.1.0"}), package("app", {"stable": "1.0.0 2.0.0"}, {"1.0.0": pinning})
    )
    plan = upgrade.cluster(OLD_ETCD, operator("app", "1.0.0", pinning)).plan()
    assert sorted(moves(plan)) == [("4.16", "app", "stable", "2.0.0"), ("4.16", "etcd", "stable", "1.1.0")]


def test_a_dependent_that_cannot_move_is_named(upgrade):
    pinning = needs("etcd", "<1.1.0")
    upgrade.catalogs(
        package("etcd", {"stable": "1.0.0 1.1.0"}), package("app", {"stable": "1.0.0"}, {"1.0.0": pinning})
    )
    plan = upgrade.cluster(OLD_ETCD, operator("app", "1.0.0", pinning)).plan(1)
    assert "app.v1.0.0 requires package etcd <1.1.0" in plan["problems"][0]["message"]


def test_a_new_dependency_is_installed_and_then_planned_too(upgrade):
    etcd = package("etcd", {"stable": "1.0.0 1.1.0"}, {"1.1.0": {"olm.gvk.required": api("Issuer")}})
    provides = {"2.0.0": {"olm.gvk": api("Issuer")} | up_to("4.17"), "2.1.0": {"olm.gvk": api("Issuer")}}
    old, new = (package("certs", {"stable": versions}, provides) for versions in ("2.0.0", "2.0.0 2.1.0"))
    plan = upgrade.catalogs(etcd, v4_16=[old], v4_17=[new], v4_18=[new]).cluster(OLD_ETCD).plan()
    expected = [
        ("4.16", "etcd", "stable", "1.1.0"),
        ("4.16", "certs", "stable", "2.0.0"),
        ("4.17", "certs", "stable", "2.1.0"),
    ]
    assert moves(plan) == expected
    assert {found["package"]: found["action"] for found in plan["operators"]} == {"etcd": "upgrade", "certs": "install"}


def test_a_missing_dependency_and_a_missing_version_are_named(upgrade):
    etcd = package("etcd", {"stable": "1.0.0 1.1.0"}, {"1.1.0": needs("certs", ">=2.0.0")})
    upgrade.catalogs(etcd, package("vault", {"stable": chain("vault", "1.2.0", after="1.1.0")}))
    plan = upgrade.cluster(OLD_ETCD, operator("vault", "1.0.0", up_to("4.16"))).plan(1)
    messages = " ".join(problem["message"] for problem in plan["problems"])
    assert "etcd.v1.1.0 requires package certs >=2.0.0, which no catalog for OpenShift 4.16 offers" in messages
    assert "The catalog lacks vault.v1.1.0" in messages


def test_an_operator_that_is_gone_has_options_and_its_neighbour_is_planned(upgrade):
    vault = package("vault", {"stable": "1.0.0"})
    plan = upgrade.catalogs(ETCD, v4_16=[vault], v4_18=[vault]).cluster(OLD_ETCD, operator("vault", "1.0.0")).plan(1)
    assert (problems(plan), len(moves(plan))) == ([("vault", "4.17", "gone")], 2)
    options = plan["problems"][0]["options"]
    assert "4.18, whose catalog has it again" in options[0]
    assert "olmconsole uninstall vault -n operators" in options[-1]


def test_an_operator_that_a_later_catalog_strands_is_offered_a_reinstall(upgrade):
    old, new = package("etcd", {"stable": "1.0.0"}), package("etcd", {"stable": "2.0.0"})
    plan = upgrade.catalogs(v4_16=[old], v4_17=[old], v4_18=[new]).cluster(operator("etcd", "1.0.0")).plan(1)
    assert (problems(plan), plan["operators"][0]["action"]) == ([("etcd", "4.18", "stranded")], "blocked")
    assert "--to 2.0.0 --reinstall" in plan["problems"][0]["options"][0]


def test_a_csv_without_a_subscription_can_block(upgrade):
    plan = (
        upgrade.catalogs(ETCD)
        .cluster(operator("etcd", "1.2.0", up_to("4.17"))[1:], operator("filler", "1.0.0"))
        .plan(1)
    )
    assert problems(plan) == [("etcd.v1.2.0", "4.17", "blocks-upgrade")]


def growing(**properties):
    versions = {"v4_16": "1.0.0", "v4_17": "1.0.0 1.1.0 1.2.0", "v4_18": "1.0.0 1.1.0 1.2.0"}
    return {release: [package("etcd", {"stable": listed}, properties)] for release, listed in versions.items()}


def test_an_automatic_subscription_goes_to_the_head_when_its_catalog_changes(upgrade):
    plan = upgrade.catalogs(**growing()).cluster(operator("etcd", "1.0.0", approval="Automatic")).plan()
    assert (moves(plan), moves(plan, "automatic")) == ([], [("4.17", "etcd", "stable", "1.1.0 1.2.0")])


def test_a_manual_neighbour_keeps_an_automatic_subscription_waiting(upgrade):
    upgrade.catalogs(**growing()).cluster(operator("etcd", "1.0.0", approval="Automatic"), operator("filler", "1.0.0"))
    assert moves(upgrade.plan(), "automatic") == []


def test_an_automatic_subscription_is_made_manual_where_olm_would_go_too_far(upgrade):
    upgrade.catalogs(**growing(**{"1.2.0": kubernetes("1.31.0")})).cluster(
        operator("etcd", "1.0.0", approval="Automatic")
    )
    plan = upgrade.plan()
    assert (causes(plan), moves(plan, "automatic")) == (["approval"], [])
    assert "installPlanApproval: Manual" in upgrade.run(command="lock").stdout


def test_an_automatic_subscription_goes_to_the_head_of_its_new_channel(upgrade):
    channels = {"stable": "1.0.0", "stable-2": chain("etcd", "2.0.0", "2.1.0", after="1.0.0")}
    upgrade.catalogs(package("etcd", channels)).cluster(operator("etcd", "1.0.0", up_to("4.17"), approval="Automatic"))
    assert moves(upgrade.plan()) == [("4.17", "etcd", "stable-2", "2.0.0 2.1.0")]


def test_deprecations_and_support_dates_are_warnings(upgrade):
    notice = {"reference": {"schema": "olm.channel", "name": "stable"}, "message": "Use stable-2."}
    compatible = [{"name": "openshift", "versions": ["4.16", "4.17"]}]
    version = {
        "name": "1.4",
        "phases": [{"name": "Full Support", "endDate": "2020-01-31"}],
        "platformCompatibility": compatible,
    }
    blobs = [
        {"schema": "olm.deprecations", "package": "etcd", "entries": [notice]},
        {"schema": "io.openshift.operators.lifecycles.v1alpha1", "package": "etcd", "versions": [version]},
    ]
    plan = upgrade.catalogs(ETCD, v4_18=[blobs]).cluster(operator("etcd", "1.4.0")).plan()
    assert [warning["message"] for warning in plan["warnings"]] == [
        "Channel stable is deprecated: Use stable-2.",
        "Version 1.4 is supported on OpenShift 4.16 and 4.17, and not on 4.18.",
        "Support for version 1.4 ended on 2020-01-31.",
    ]


def extension(version, wanted=None):
    source = {"sourceType": "Catalog", "catalog": {"packageName": "etcd", "version": wanted}}
    status = {"install": {"bundle": {"name": f"etcd.v{version}", "version": version}}}
    return (
        b.obj(kinds.CLUSTER_EXTENSION, "etcd", spec={"namespace": "etcd", "source": source}, status=status),
        *operator("filler", "1.0.0"),
    )


def test_a_pinned_cluster_extension_is_moved_and_locked(upgrade):
    upgrade.catalogs(ETCD).cluster(extension("1.0.0", "1.0.0"))
    assert moves(upgrade.plan()) == [("4.16", "etcd", None, "1.1.0 1.2.0"), ("4.17", "etcd", None, "1.3.0")]
    assert "version: '1.2.0'" in upgrade.run(command="lock").stdout


def test_a_cluster_extension_without_a_version_upgrades_by_itself(upgrade):
    plan = upgrade.catalogs(ETCD).cluster(extension("1.3.0")).plan()
    assert (moves(plan), moves(plan, "automatic")) == ([], [("4.16", "etcd", None, "1.4.0")])


def test_a_cluster_extension_whose_limit_is_not_known_is_no_pass(upgrade):
    plan = upgrade.catalogs(ETCD).cluster(extension("0.9.0", "0.9.0")).plan(2)
    assert problems(plan) == [("etcd", "4.16", "unknown")]


def test_an_automatic_namespace_that_does_not_resolve_is_not_hidden_by_making_it_manual(upgrade):
    lost = needs("certs", ">=1.0.0")
    upgrade.catalogs(package("app", {"stable": "1.0.0"}, {"1.0.0": lost}))
    plan = upgrade.cluster(operator("app", "1.0.0", lost, approval="Automatic")).plan(1)
    assert (problems(plan), moves(plan)) == ([("app", "4.16", "unresolvable")], [])


def test_an_operator_that_cannot_keep_up_with_the_release_is_a_warning(upgrade):
    versions = {"v4_16": "4.16.0", "v4_17": "4.16.0 4.17.0", "v4_18": "4.17.0"}
    upgrade.catalogs(**{release: [package("net", {"stable": listed})] for release, listed in versions.items()})
    plan = upgrade.cluster(operator("net", "4.16.0")).plan()
    assert moves(plan) == [("4.17", "net", "stable", "4.17.0")]
    assert [(warning["release"], warning["type"]) for warning in plan["warnings"]] == [("4.18", "behind-release")]
