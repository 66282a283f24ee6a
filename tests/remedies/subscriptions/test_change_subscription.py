from console.model import kinds
from console.model.kinds import Key

CODE = "operator-not-in-catalog"
ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")


def subscribe(clinic, package="etcd", **spec):
    clinic.stage.prepare("etcd")
    return clinic.stage.subscribe(package, "etcd", **spec)


def test_the_channels_that_exist_are_offered_likeliest_first(any_clinic):
    any_clinic.stage.play(CODE)
    options = any_clinic.options(CODE)
    assert next(iter(options)) == "stable"
    assert "the default" in options["stable"]

    any_clinic.cure(CODE, choice="stable-0.9.2")

    assert any_clinic.stage.installed(ETCD).name == "etcdoperator.v0.9.2"


def test_the_one_catalog_that_has_the_package_needs_no_choice(clinic):
    subscribe(clinic, source="certified-operators")
    plan = clinic.cure(CODE)
    assert plan.steps[0].changes == {"spec": {"source": "community-operators", "sourceNamespace": "olm"}}
    assert clinic.stage.installed(ETCD)


def test_a_starting_csv_that_is_gone_is_dropped_or_moved(clinic):
    subscribe(clinic, startingCSV="etcdoperator.v0.9.3", installPlanApproval="Manual")
    assert set(clinic.options(CODE)) == {"latest", "etcdoperator.v0.9.2", "etcdoperator.v0.9.4"}
    clinic.cure(CODE, choice="etcdoperator.v0.9.4")
    assert clinic.stage.wait_for(ETCD, "status.currentCSV") == "etcdoperator.v0.9.4"


def test_a_channel_that_lacks_the_installed_version_says_so(clinic):
    clinic.stage.install("etcd", "etcd")
    clinic.stage.cluster.patch(ETCD, {"spec": {"channel": "retired"}})
    options = clinic.options(CODE)
    assert "lacks the installed" in options["stable-0.9.2"]
    assert "lacks the installed" not in options["stable"]


def test_a_mistyped_package_is_never_changed_for_the_user(clinic):
    subscribe(clinic, "etdc")
    assert "If you meant etcd" in clinic.refusal(clinic.finding(CODE))


def test_whoever_applies_the_subscription_is_named(clinic):
    subscribe(clinic, channel="beta")
    clinic.stage.cluster.patch(ETCD, {"metadata": {"annotations": {"argocd.argoproj.io/tracking-id": "etcd"}}})
    assert "comes from Argo CD" in clinic.propose(CODE, choice="stable").plan.warnings[0]
