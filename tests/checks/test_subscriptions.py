import pytest

from console.model import kinds
from tests.builders import HOME, condition, csv, namespace, obj, subscription
from tests.checks import faults as t
from tests.checks.cases import NEEDY
from tests.checks.faults import NEW, OLD
from tests.observed import Observed, dumped, found


def only(code, *documents, **options):
    (finding,) = found(code, *documents, **options)
    return finding


class TestUnreferenced:
    def test_relink_is_offered_first_and_olms_words_are_kept(self):
        finding = only("csv-unreferenced", t.unresolved(t.UNREFERENCED), t.labelled())
        assert (finding.remedies, finding.original) == (("relink", "dance"), t.UNREFERENCED)

    def test_old_olm_writes_no_condition(self):
        assert found("csv-unreferenced", t.subscribed(age=0), t.labelled())

    @pytest.mark.parametrize(("installed", "remedies"), [(csv(), ()), (t.labelled(phase="Installing"), ("dance",))])
    def test_no_relink_without_proof_of_the_package_or_of_health(self, installed, remedies):
        assert only("csv-unreferenced", t.unresolved(t.UNREFERENCED), installed).remedies == remedies

    @pytest.mark.parametrize(("age", "count"), [(40, 0), (200, 1)])
    def test_a_dependencys_subscription_may_come_after_its_csv(self, age, count):
        made = t.unresolved(t.UNREFERENCED, age=age, annotations={"olm.generated-by": "install-a"})
        assert len(found("csv-unreferenced", made, t.labelled(age=age + 5), t.install_plan("Installing"))) == count

    @pytest.mark.parametrize(("named", "reported"), [(True, {"etcd", "vault"}), (False, set())])
    def test_the_resolvers_word_on_one_subscription_settles_it_for_its_neighbour(self, named, reported):
        etcd = t.unresolved(t.UNREFERENCED, age=10) if named else t.subscribed(age=10)
        observed = Observed(etcd, t.labelled(), t.subscribed("vault", age=10), t.labelled("vault.v1.0.0", "vault"))
        assert {finding.object.key.name for finding in observed.active("csv-unreferenced")} == reported

    def test_a_name_alone_proves_no_package(self):
        assert not found("csv-unreferenced", t.subscribed(), csv())

    def test_a_plan_makes_the_csv_before_the_subscription_names_it(self):
        fresh = t.labelled(phase="Pending", age=0, phase_age=0)
        assert dumped(t.subscribed(age=2), fresh, t.install_plan("Installing", age=1)).active() == []

    def test_the_same_words_in_a_pasted_upgrade_are_a_stuck_upgrade(self):
        root, _ = dumped(t.upgrade()[0], unread=[kinds.SUBSCRIPTION]).active()
        assert (root.code, root.object.key.name, root.remedies) == ("upgrade-stuck", NEW, ())

    def test_the_words_linger_for_a_moment_after_a_healthy_upgrade(self):
        (note,) = dumped(t.unresolved(t.MID_UPGRADE, installed=NEW, age=0), csv(NEW)).active()
        assert (note.code, note.severity) == ("stale-condition", "info")


class TestNotInCatalog:
    @pytest.mark.parametrize(
        ("spec", "wrong", "exists"),
        [
            ({"source": "comunity"}, "catalog olm/comunity, which does not exist", "olm/community"),
            ({"name": "etdc"}, "package etdc", "Packages in that catalog: etcd"),
            ({"channel": "beta"}, "channel beta", "Channels of the package: stable"),
            ({"startingCSV": "etcd.v0.1.0"}, "startingCSV etcd.v0.1.0", NEW),
        ],
    )
    def test_it_says_which_field_is_wrong_and_what_exists(self, spec, wrong, exists):
        finding = only("operator-not-in-catalog", t.subscribed(spec=spec), t.catalog(), t.manifest())
        assert wrong in finding.message and exists in " ".join(finding.evidence)

    def test_a_catalog_in_another_team_s_namespace_is_out_of_sight(self):
        missing = condition("CatalogSourcesUnhealthy", message="targeted catalogsource team-b/community missing")
        asking = subscription(installed=None, spec={"sourceNamespace": "team-b"}, status={"conditions": [missing]})
        assert "cannot see" in only("operator-not-in-catalog", asking, t.catalog(namespace="team-b")).message

    def test_catalogs_or_packages_that_were_not_read_are_not_missing(self):
        assert not found("operator-not-in-catalog", t.subscribed(), t.catalog(name="x"), unread=[kinds.CATALOG_SOURCE])
        assert not found("operator-not-in-catalog", t.subscribed(), t.catalog(), read=[kinds.PACKAGE_MANIFEST])


class TestStalled:
    def test_the_plan_that_it_waits_for_is_gone(self):
        waiting = t.subscribed("etcd", HOME, condition("InstallPlanMissing"), installed=OLD, current=NEW, plan="gone")
        assert "waits for InstallPlan gone" in only("subscription-stalled", waiting).message

    def test_its_own_status_shows_a_deleted_csv(self):
        assert found("subscription-stalled", t.subscribed(installed=OLD, status={"state": "UpgradePending"}))

    def test_a_csv_that_was_not_read_is_not_gone(self):
        assert not found("subscription-stalled", t.subscribed(installed=OLD))

    @pytest.mark.parametrize("phase", ["Installing", "RequiresApproval", "Failed"])
    def test_a_csv_that_its_plan_has_yet_to_make_is_not_gone(self, phase):
        documents = t.subscribed(current=OLD, plan="install-a"), t.install_plan(phase)
        assert not found("subscription-stalled", *documents, read=[kinds.CSV])

    def test_an_uninstall_that_deletes_the_csv_first_has_half_a_minute(self):
        seen = Observed(t.subscribed(installed=OLD), csv()).wait(100).delete(csv())
        assert not seen.wait(29).ever()
        assert seen.wait(2).active("subscription-stalled")


class TestResolver:
    def test_a_twin_that_was_not_read_is_known_from_the_message(self):
        message = t.unsatisfiable(
            f"@existing/{HOME}//{OLD} and community/olm/stable/{OLD} originate from package etcd",
            f"subscription etcd requires @existing/{HOME}//{OLD}",
            f"subscription again requires community/olm/stable/{OLD}",
        )
        assert only("subscription-duplicate", t.unresolved(message, installed=OLD)).object.key.name == "again"

    def test_two_packages_that_provide_one_api_conflict(self):
        message = t.unsatisfiable(
            f"@existing/{HOME}//{OLD} and community/olm/stable/fork.v1.0.0 provide Cluster (example.com/v1)",
            f"subscription etcd requires @existing/{HOME}//{OLD}",
            "subscription fork requires community/olm/stable/fork.v1.0.0",
        )
        finding = only("api-owner-conflict", t.unresolved(message, installed=OLD), t.unresolved(message, "fork"))
        assert finding.object.key.name == "fork" and "Cluster (example.com/v1)" in finding.message

    def test_two_versions_of_one_package_that_provide_one_api_do_not(self):
        message = t.UNREFERENCED.replace("originate from package etcd", "provide Cluster (example.com/v1)")
        assert [each.code for each in dumped(t.unresolved(message), t.labelled()).active()] == ["csv-unreferenced"]

    def test_old_olm_tells_only_in_an_event_which_counts_until_the_subscription_resolves(self):
        about = {"kind": "Namespace", "name": HOME}
        event = obj(
            kinds.EVENT, "e", "default", age=600, involvedObject=about, reason="ResolutionFailed", message=NEEDY
        )
        assert found("dependency-unmet", t.subscribed(), event)
        assert not dumped(t.subscribed(installed=OLD), event).active()
        assert not dumped(t.subscribed(age=200), event).active()

    def test_a_namespace_that_is_being_deleted_is_left_alone(self):
        assert not dumped(t.unresolved(NEEDY), namespace(HOME, status={"phase": "Terminating"})).active()
