"""An operator that should run and does not, or that will never be upgraded, does not pass in silence."""

import pytest

from console.model import kinds
from tests.builders import HOME, condition, csv, deployment, merged, obj, operator_group
from tests.checks import faults as t
from tests.checks.faults import NEW, OLD
from tests.observed import Observed, dumped, found

WAITING = (t.subscribed(installed=OLD, current=NEW, plan="install-a"), t.install_plan("RequiresApproval", NEW))
RETRIES = [("Failed", "ComponentUnhealthy", "", 20), ("Pending", "NeedsReinstall", "certificate is invalid", 20)]
GENERATED = {"olm.generated-by": "install-a"}


def roots(*documents, **options):
    return [finding for finding in dumped(*documents, **options).active() if not finding.caused_by]


def test_a_csv_deleted_under_a_pending_plan_is_an_operator_that_is_down():
    (finding,) = roots(*WAITING, read=[kinds.CSV])
    assert (finding.code, finding.severity, finding.operator_down) == ("subscription-stalled", "error", True)
    assert finding.message.endswith("The operator is down.") and finding.facts.plan.name == "install-a"
    assert [finding.code for finding in roots(*WAITING, csv())] == ["approval-pending"]


def test_a_deployment_that_has_outlived_its_csv_shows_that_this_is_no_first_install():
    first = (t.subscribed(current=OLD, plan="install-a"), t.install_plan("RequiresApproval"))
    left = merged(deployment(csv(), labels={"olm.owner": OLD}), {"metadata": {"ownerReferences": None}})
    (finding,) = roots(*first, left, read=[kinds.CSV])
    assert (finding.code, finding.operator_down) == ("subscription-stalled", False)
    assert [finding.severity for finding in roots(*first, read=[kinds.CSV])] == ["info"]


def test_a_csv_in_olms_retry_loop_is_dated_by_its_history():
    looping = t.csv_in("InstallReady", "AllRequirementsMet", past=RETRIES, phase_age=2, deployments=["etcd-operator"])
    (finding,) = roots(looping, read=[kinds.DEPLOYMENT])
    assert finding.operator_down and "OLM keeps retrying the install" in finding.evidence[1]
    recent = [("Succeeded", "InstallSucceeded", "", 3000), *RETRIES]
    assert roots(t.csv_in("InstallReady", "AllRequirementsMet", past=recent, phase_age=2)) == []


def test_a_subscription_that_never_gets_a_plan():
    (finding,) = roots(t.subscribed(), read=[kinds.CSV])
    assert (finding.code, finding.operator_down) == ("operator-not-installed", True)
    assert roots(t.subscribed(age=200), read=[kinds.CSV]) == []


def test_a_plan_that_never_creates_the_csv():
    def installing(age):
        return roots(
            t.subscribed(current=OLD, plan="install-a"), t.install_plan("Installing", age=age), read=[kinds.CSV]
        )

    assert "install-a stays Installing" in installing(900)[0].message
    assert installing(100) == []


def test_a_replacing_csv_with_no_successor_must_be_deleted():
    old = t.csv_in("Replacing", "BeingReplaced", f"being replaced by csv: {NEW}", deployments=["etcd-operator"])
    old["metadata"]["labels"] = t.labelled()["metadata"]["labels"]
    (finding,) = roots(t.unresolved(t.UNREFERENCED), old, read=[kinds.DEPLOYMENT])
    assert (finding.code, finding.remedies, finding.operator_down) == ("upgrade-stuck", ("delete-replaced-csv",), True)


@pytest.mark.parametrize(("shipped", "errors"), [(1, 1), (0, 0)])
def test_a_deployment_with_no_replicas_is_down_unless_its_bundle_ships_it_so(shipped, errors):
    owner = csv(spec={"install": {"spec": {"deployments": [{"name": "etcd-operator", "spec": {"replicas": shipped}}]}}})
    stopped = merged(deployment(owner, ready=0, status={"replicas": 0}), {"spec": {"replicas": 0}})
    assert [finding.operator_down for finding in roots(owner, stopped)] == [True] * errors


def test_a_deployment_that_is_available_without_a_pod():
    owner = csv(deployments=["etcd-operator"])
    empty = deployment(owner, ready=0, status={"unavailableReplicas": 1, "conditions": [condition("Available")]})
    (finding,) = roots(owner, empty, t.pod("CrashLoopBackOff"))
    assert (finding.code, finding.operator_down) == ("deployment-not-ready", True)
    assert roots(owner, empty, t.pod("ContainerCreating", age=20)) == []


def test_a_deleted_deployment_that_olm_does_not_bring_back():
    owner = csv(deployments=["etcd-operator"])
    seen = Observed(owner, deployment(owner)).delete(deployment(owner))
    assert seen.wait(30).active() == []
    assert [finding.operator_down for finding in seen.wait(60).active("deployment-not-ready")] == [True]


class TestFrozenNamespace:
    def test_a_generated_by_that_names_no_plan_is_the_root_of_a_lost_link(self):
        restored = t.subscribed(annotations=GENERATED)
        root, unlinked = dumped(restored, t.labelled(), read=[kinds.INSTALL_PLAN]).active()
        assert (root.code, unlinked.code, unlinked.caused_by) == ("namespace-frozen", "csv-unreferenced", root.id)
        assert root.commands[0].arguments[-1] == "olm.generated-by-"

    def test_with_plans_unread_only_its_age_proves_it(self):
        assert found("namespace-frozen", t.subscribed(annotations=GENERATED))
        assert not found("namespace-frozen", t.subscribed(annotations=GENERATED, age=20))

    def test_a_dependency_whose_plan_exists_or_was_once_linked_is_fine(self):
        assert not found("namespace-frozen", t.subscribed(annotations=GENERATED), t.install_plan("Installing"))
        linked = t.subscribed(installed=OLD, plan="install-a", annotations=GENERATED)
        assert not found("namespace-frozen", linked, read=[kinds.INSTALL_PLAN])

    @pytest.mark.parametrize("setting", ["timeout", "min-retry-interval"])
    @pytest.mark.parametrize(
        ("value", "frozen"), [("30", True), ("10 min", True), ("", True), ("1d", True), ("1h30m", False), ("0", False)]
    )
    def test_an_unpack_setting_must_be_a_go_duration(self, setting, value, frozen):
        group = operator_group(annotations={f"operatorframework.io/bundle-unpack-{setting}": value})
        assert bool(found("namespace-frozen", t.subscribed(installed=OLD), group)) == frozen


class TestStranded:
    def test_at_latest_known_below_the_head(self):
        (finding,) = roots(t.subscribed(installed=OLD), csv(), t.manifest())
        assert (finding.code, finding.severity) == ("upgrade-stranded", "warning") and NEW in finding.message

    def test_a_version_that_the_catalog_has_pruned(self):
        pruned = t.manifest(stable=[NEW])
        pruned["status"]["channels"][0]["currentCSVDesc"] = {"version": "1.1.0"}
        assert found("upgrade-stranded", t.subscribed(installed=OLD), csv(), pruned)
        ahead = "etcd.v2.0.0"
        assert not found("upgrade-stranded", t.subscribed(installed=ahead), csv(ahead), pruned)

    def test_not_at_the_head_between_two_hops_or_with_an_upgrade_waiting(self):
        assert roots(t.subscribed(installed=NEW), csv(NEW), t.manifest()) == []
        assert roots(t.subscribed(installed=OLD), csv(phase_age=60), t.manifest()) == []
        assert not found("upgrade-stranded", *WAITING, csv(), t.manifest())


@pytest.mark.parametrize(("waiting", "codes"), [("ImagePullBackOff", ["catalog-frozen"]), ("ContainerCreating", [])])
def test_a_ready_catalog_whose_polling_pod_cannot_pull(waiting, codes):
    polling = t.pod(waiting, "olm", labels={"catalogsource.operators.coreos.com/update": "community"})
    assert [finding.code for finding in roots(t.catalog(), polling)] == codes


def test_a_csv_from_a_catalog_with_no_subscription_is_a_note():
    (note,) = roots(t.labelled(), read=[kinds.SUBSCRIPTION])
    assert (note.code, note.severity) == ("csv-without-subscription", "info")
    assert roots(t.labelled()) == roots(csv("packageserver"), read=[kinds.SUBSCRIPTION]) == []


@pytest.mark.parametrize(("observed", "says"), [(1, "outdated"), (3, "")])
def test_an_upgradeable_condition_of_an_earlier_generation_blocks(observed, says):
    reported = condition("Upgradeable") | {"observedGeneration": observed}
    holder = obj(kinds.OPERATOR_CONDITION, OLD, metadata={"generation": 3}, status={"conditions": [reported]})
    held = t.csv_in("Pending", "OperatorConditionNotUpgradeable", name=NEW)
    assert [finding.badge for finding in found("upgrade-blocked", *t.upgrade(held), holder)] == says.split()


def test_any_override_but_true_blocks_and_is_a_note_while_nothing_waits():
    holder = t.upgradeable("True", override="Unknown")
    held = t.csv_in("Pending", "OperatorConditionNotUpgradeable", name=NEW)
    assert [finding.severity for finding in found("upgrade-blocked", *t.upgrade(held), holder)] == ["error"]
    assert [finding.severity for finding in found("upgrade-blocked", csv(), holder)] == ["info"]


@pytest.mark.parametrize(
    ("limit", "cluster", "blocks"),
    [
        ('"4.18.1"', "4.16.9", True),
        ('""', "4.16.9", True),
        ('"4.19"}, {"type": "olm.maxOpenShiftVersion", "value": "4.19"', "4.16.9", True),
        ('"4.18.0"', "4.16.9", False),
        ('"4.23"', "5.0.1", True),
        ('"5.0"', "4.23.1", True),
        ('"4.23"', "4.22.1", False),
    ],
)
def test_max_openshift_version_as_olm_reads_it(limit, cluster, blocks):
    assert bool(found("blocks-cluster-upgrade", t.capped(limit), t.openshift(cluster))) == blocks


def test_the_bundles_own_properties_annotation_blocks_nothing():
    own = csv(annotations={"olm.properties": '[{"type": "olm.maxOpenShiftVersion", "value": "4.9"}]'})
    assert roots(own, t.openshift("4.16.9")) == []


def test_a_deprecated_extension():
    notice = condition("PackageDeprecated", message="It has ended.")
    (finding,) = roots(t.extension(condition("Installed"), notice))
    assert "ClusterExtension etcd: It has ended." in finding.message and HOME not in finding.message
