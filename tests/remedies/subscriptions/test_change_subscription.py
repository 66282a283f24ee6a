import pytest

from console.model import kinds
from console.model.kinds import Key
from console.remedies.remedy import ChoiceNeeded
from tests import builders as b

CODE = "operator-not-in-catalog"
ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")


def subscribe(repair, package="etcd", **spec):
    repair.admin.prepare("etcd")
    return repair.admin.subscribe(package, "etcd", **spec)


def test_the_channels_that_exist_are_offered_likeliest_first(any_repair):
    any_repair.admin.run_scenario(CODE)
    options = any_repair.options(CODE)
    assert next(iter(options)) == "stable"
    assert "the default" in options["stable"]

    any_repair.fix(CODE, choice="stable-0.9.2")

    assert any_repair.admin.installed(ETCD).name == "etcdoperator.v0.9.2"


def test_the_one_catalog_that_has_the_package_needs_no_choice(repair):
    subscribe(repair, source="certified-operators")
    plan = repair.fix(CODE)
    assert plan.steps[0].changes == {"spec": {"source": "community-operators", "sourceNamespace": "olm"}}
    assert repair.admin.installed(ETCD)


def test_a_starting_csv_that_is_gone_is_dropped_or_moved(repair):
    subscribe(repair, startingCSV="etcdoperator.v0.9.3", installPlanApproval="Manual")
    assert set(repair.options(CODE)) == {"latest", "etcdoperator.v0.9.2", "etcdoperator.v0.9.4"}
    outcome = repair.execute(repair.propose(CODE, choice="etcdoperator.v0.9.4"))
    assert (outcome.ending, "is approved" in outcome.message) == ("not-verified", True)
    assert repair.admin.wait_for(ETCD, "status.currentCSV") == "etcdoperator.v0.9.4"


def test_a_channel_that_lacks_the_installed_version_says_so(repair):
    repair.admin.install("etcd", "etcd")
    repair.admin.cluster.patch(ETCD, {"spec": {"channel": "retired"}})
    options = repair.options(CODE)
    assert "does not contain the installed" in options["stable-0.9.2"]
    assert "does not contain the installed" not in options["stable"]


def test_a_mistyped_package_is_never_changed_for_the_user(repair):
    subscribe(repair, "etdc")
    finding = repair.finding(CODE)
    assert "If you meant etcd" in finding.advice and "change-subscription" not in finding.remedies


def test_whoever_applies_the_subscription_is_named(repair):
    subscribe(repair, channel="beta")
    repair.admin.cluster.patch(ETCD, {"metadata": {"annotations": {"argocd.argoproj.io/tracking-id": "etcd"}}})
    assert "is managed by Argo CD" in repair.propose(CODE, choice="stable").plan.warnings[0]


@pytest.mark.parametrize(
    ("at_fault", "options"),
    [
        ("channel", ["default-channel"]),
        ("startingCSV", ["latest"]),
        ("catalog", ["olm/community"]),
        ("package", []),
        ("", []),
    ],
)
def test_without_the_packages_only_the_field_at_fault_is_changed(propose, at_fault, options):
    subscription = b.subscription(spec={"startingCSV": "etcd.v1.0.0", "sourceNamespace": "marketplace"})
    documents = subscription, *(b.obj(kinds.CATALOG_SOURCE, name, "olm") for name in ("community", "unrelated"))
    try:
        assert propose("change-subscription", *documents, not_in_catalog=at_fault).refused
        offered = []
    except ChoiceNeeded as needed:  # Even for one, as the operator is installed and might be upgraded.
        offered = list(needed.options)
    assert offered == options


@pytest.mark.parametrize(("managed_by", "named"), [("someone", "Argo CD"), ("Helm", "Helm, which")])
def test_the_instance_label_names_argo_cd_unless_another_tool_explains_it(propose, managed_by, named):
    labels = {"app.kubernetes.io/instance": "etcd", "app.kubernetes.io/managed-by": managed_by}
    subscription = b.subscription(labels=labels)
    proposal = propose("change-subscription", subscription, choice="default-channel", not_in_catalog="channel")
    assert f"is managed by {named}" in proposal.plan.warnings[0]
