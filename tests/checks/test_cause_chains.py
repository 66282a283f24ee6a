import pytest

from console.model import kinds
from tests.builders import HOME, csv, deployment, merged, operator_group, subscription, with_uid
from tests.checks import faults as t
from tests.checks.cases import CASES, MISSPELT, NEEDY, TWO_HEADS, UNPACK_FAILED
from tests.checks.faults import NEW, OLD
from tests.observed import Observed, dumped


def chain_of(finding, findings):
    """Its code, and those of its causes up to the root."""
    cause = next((each for each in findings if each.id == finding.via), None)
    return [finding.code, *(chain_of(cause, findings) if cause else [])]


def longest_chain(*documents, **options):
    findings = dumped(*documents, **options).active()
    assert sum(not each.caused_by for each in findings) == 1
    return max((chain_of(each, findings) for each in findings), key=len)


def test_a_dead_catalog_is_one_root_with_twelve_consequences():
    blocked = [t.unresolved(t.DEAD_CATALOG, namespace=f"team-{n}", spec={"source": "other"}) for n in range(12)]
    root, *rest = dumped(t.catalog("TRANSIENT_FAILURE"), t.catalog(name="other"), *blocked).active()
    assert root.code == "catalog-unreachable" and "12 Subscriptions" in " ".join(root.evidence)
    assert [(each.code, each.caused_by) for each in rest] == [("subscription-blocked", root.id)] * 12


def test_a_pod_that_cannot_pull_explains_the_upgrade_and_the_resolver_at_once():
    subscription, old, new = t.upgrade(age=30)
    rolling = deployment(new, status={"replicas": 2})
    documents = (subscription, old, new, rolling, t.pod("ErrImagePull", age=30))
    assert longest_chain(*documents) == ["subscription-blocked", "upgrade-stuck", "deployment-not-ready"]
    assert not any("dance" in each.remedies for each in dumped(*documents).active())


def test_a_failed_plan_explains_the_pending_csv_and_the_stuck_upgrade():
    subscription, old, new = t.upgrade(t.lacking((kinds.SERVICE_ACCOUNT, "operator"), name=NEW))
    subscription = merged(subscription, {"status": {"installPlanRef": {"name": "install-a"}}})
    assert longest_chain(subscription, old, new, t.install_plan("Failed", NEW, message="denied")) == [
        "subscription-blocked",
        "upgrade-stuck",
        "requirements-not-met",
        "installplan-failed",
    ]


@pytest.mark.parametrize(
    ("message", "code", "culprit"),
    [
        (MISSPELT, "operator-not-in-catalog", "etdc"),
        (NEEDY, "dependency-unmet", "etcd"),
        (TWO_HEADS, "upgrade-graph-broken", "etcd"),
        (t.UNREFERENCED, "csv-unreferenced", "etcd"),
        ("words that no release has written", "unexplained-failure", "etcd"),
    ],
)
def test_a_bystander_points_at_the_culprit_and_is_never_blamed(message, code, culprit):
    bystander = t.unresolved(message, "a-neighbour", installed="neighbour.v1.0.0")
    root, blocked = dumped(bystander, t.unresolved(message, culprit)).active()
    assert (root.code, root.object.key.name) == (code, culprit)
    assert (blocked.code, blocked.caused_by, blocked.severity) == ("subscription-blocked", root.id, "warning")
    assert [ref.key.name for ref in blocked.related] == [culprit] and not blocked.remedies


def test_a_bystander_pasted_alone_names_the_culprit():
    root, blocked = dumped(t.unresolved(MISSPELT), unread=[kinds.SUBSCRIPTION]).active()
    assert (root.object.key.name, blocked.object.key.name, blocked.caused_by) == ("etdc", "etcd", root.id)


def test_a_failed_unpack_is_laid_on_the_subscription_that_has_installed_nothing():
    neighbour = t.subscribed("a-neighbour", HOME, UNPACK_FAILED, installed="neighbour.v1.0.0")
    root, blocked = dumped(neighbour, t.subscribed("etcd", HOME, UNPACK_FAILED)).active()
    assert (root.object.key.name, blocked.caused_by) == ("etcd", root.id)


def test_old_olm_takes_a_dead_catalog_for_an_empty_one():
    empty = "no operators found from catalog community in namespace olm referenced by subscription etcd"
    documents = t.unresolved(t.unsatisfiable(empty)), t.catalog("TRANSIENT_FAILURE")
    assert longest_chain(*documents) == ["subscription-blocked", "catalog-unreachable"]


def test_a_cycle_explains_a_hung_olm_and_its_own_pending_csv():
    cycle, unserved = t.lacking((kinds.CRD, "a.example.com"), replaces=OLD), csv("b.v1.0.0", "elsewhere", phase=None)
    root, *rest = sorted(dumped(cycle, unserved).active(), key=lambda each: bool(each.caused_by))
    assert root.code == "replaces-cycle"
    assert {(each.code, each.caused_by) for each in rest} == {
        ("olm-stalled", root.id),
        ("requirements-not-met", root.id),
    }


def test_a_flapping_condition_name_explains_the_deployment_and_the_upgrade():
    subscription, old, new = t.upgrade()
    seen = Observed(subscription, old, new, t.unavailable(new))
    for name in (OLD, NEW, OLD, NEW):
        seen.wait(1).modify(merged(t.unavailable(new), {"spec": deployment(new, name)["spec"]}))
    findings = seen.wait(1).active()
    assert chain_of(seen.active("upgrade-stuck")[0], findings)[1:] == [
        "deployment-not-ready",
        "condition-name-flapping",
    ]


def test_a_looping_child_is_neither_stalled_nor_left_over():
    parent = t.subscribed("parent", installed="parent.v1.0.0")
    child = subscription(owners=[with_uid(parent, "old")])
    seen = Observed(parent, csv("parent.v1.0.0"), t.operator((kinds.CRD, "a.example.com")), child)
    for number in range(40):
        seen.wait(2).delete(child).add(child := with_uid(child, f"uid-{number}"))
    assert {each.code for each in seen.delete(child).wait(6).active()} == {"stale-owner-uid", "recreate-loop"}


def test_a_crashing_operator_explains_its_webhook_and_its_api():
    documents = t.waiting_csv(), t.unavailable(csv()), t.pod("CrashLoopBackOff"), t.endpoints(0)
    assert longest_chain(*documents, t.webhook()) == ["webhook-unreachable", "deployment-not-ready"]
    assert longest_chain(*documents, t.api_service("False")) == ["apiservice-unavailable", "deployment-not-ready"]


def test_a_second_group_explains_every_failed_csv_in_the_namespace():
    failed = [t.csv_in("Failed", "TooManyOperatorGroups", name=name) for name in ("a.v1.0.0", "b.v1.0.0")]
    assert longest_chain(operator_group(), operator_group("second"), *failed) == ["operatorgroup-multiple"]


def test_an_operator_that_forbids_upgrades_explains_the_stuck_one():
    documents = t.upgrade(t.csv_in("Pending", "OperatorConditionNotUpgradeable", "not upgradeable: Busy", NEW))
    for condition_if_read in ((), (t.upgradeable("False"),)):
        assert longest_chain(*documents, *condition_if_read)[1:] == ["upgrade-stuck", "upgrade-blocked"]


def test_a_cluster_catalog_explains_the_extension_that_finds_nothing():
    documents = *CASES["extension-not-installed"].faulty, *CASES["cluster-catalog-not-serving"].faulty
    assert longest_chain(*documents) == ["extension-not-installed", "cluster-catalog-not-serving"]


def test_a_finding_that_explains_nothing_does_not_silence_a_failure():
    failed = merged(t.capped("4.9"), {"status": {"phase": "Failed", "reason": "SomethingNew"}})
    codes = {each.code for each in dumped(failed, t.openshift("4.9.0")).active()}
    assert codes == {"unexplained-failure", "blocks-cluster-upgrade"}
