import pytest

from console.model import kinds
from tests.builders import HOME, ago, condition, csv, obj
from tests.checks import faults as t
from tests.checks.cases import CASES
from tests.checks.faults import NEW, OLD
from tests.observed import dumped, found


def test_manual_approval_is_inherited_and_the_plan_lists_all_that_it_installs():
    manual = t.subscribed("vault", installed="vault.v1.0.0", spec={"installPlanApproval": "Manual"})
    waiting = t.subscribed(installed=OLD, current=NEW, plan="install-a")
    (finding,) = dumped(manual, waiting, t.install_plan("RequiresApproval", NEW, "extra.v3.0.0")).active()
    assert "inherits Manual approval from Subscription vault" in finding.message
    assert finding.evidence == (f"It upgrades {OLD} to {NEW}.", "It installs extra.v3.0.0.")
    assert finding.severity == "info"


def test_a_shared_plan_fails_once_on_the_subscription_whose_step_it_was():
    steps = [
        {"resolving": "a.v1.0.0", "resource": {"kind": "Role", "name": "first"}, "status": "Created"},
        {"resolving": OLD, "resource": {"kind": "Role", "name": "second"}, "status": "Unknown"},
    ]
    plan = t.install_plan("Failed", "a.v1.0.0", OLD, message="denied", status={"plan": steps})
    sharers = t.subscribed("a", installed="a.v1.0.0", plan="install-a"), t.subscribed(installed=OLD, plan="install-a")
    (finding,) = dumped(plan, *sharers).active()
    assert finding.object.key.name == "etcd" and "at Role second" in finding.message
    assert {"install-a", "a"} <= {ref.key.name for ref in finding.related}


def test_the_plans_phase_wins_over_the_subscriptions_memory():
    remembering = t.subscribed("etcd", HOME, condition("InstallPlanFailed"), installed=OLD, plan="install-a")
    assert found("installplan-failed", remembering)
    assert not dumped(remembering, t.install_plan("Complete")).active()


def moved_on(first_csv):
    """OLM has planned the next version, as it does once the CSV of the failed plan exists."""
    waiting = t.subscribed(installed=OLD, current=NEW, plan="install-b")
    next_plan = t.install_plan("RequiresApproval", NEW, name="install-b", generation=2)
    return dumped(waiting, first_csv, t.install_plan("Failed", OLD, message="denied"), next_plan)


def test_a_failed_plan_stays_the_cause_when_olm_has_planned_the_next_version():
    observed = moved_on(t.lacking((kinds.SERVICE_ACCOUNT, "operator")))
    (failed,), (pending,) = observed.active("installplan-failed"), observed.active("requirements-not-met")
    assert "install-a" in failed.message and pending.caused_by == failed.id


def test_a_failed_plan_is_history_once_its_csv_has_succeeded():
    assert not moved_on(csv(OLD)).active("installplan-failed")


@pytest.mark.parametrize(
    ("error", "seconds", "stuck"),
    [
        ('serviceaccounts "operator" is forbidden: exceeded quota: small, requested: 1', 600, True),
        ('serviceaccounts "operator" is forbidden: exceeded quota: small, requested: 1', 20, False),
        ("the object has been modified", 600, False),
    ],
)
def test_a_step_that_is_forbidden_keeps_its_plan_installing_for_ever(error, seconds, stuck):
    status = {"message": f"retrying execution due to error: {error}", "startTime": ago(seconds)}
    clock = obj(kinds.NAMESPACE, "other", "", age=0)
    documents = t.subscribed(current=OLD, plan="install-a"), t.install_plan("Installing", OLD, status=status), clock
    findings = found("installplan-failed", *documents)
    assert len(findings) == stuck
    for finding in findings:
        assert f"Raise ResourceQuota small in {HOME}" in finding.advice
        assert "OLM then continues by itself" in finding.advice
    assert all("keeps failing" in finding.message and not finding.remedies for finding in findings)


def test_with_no_subscription_read_only_the_newest_plan_counts():
    failed = t.install_plan("Failed", message="denied")
    assert found("installplan-failed", failed)[0].object.key.name == "install-a"
    assert not dumped(failed, t.install_plan("Complete", name="install-b", generation=2)).active()


def test_old_olm_words_a_rejected_resource_differently():
    message = (
        "error validating existing CRs against new CRD's schema: clusters.example.com: error validating custom "
        "resource against new schema for Cluster team/big: [].spec.tier: Required value"
    )
    (finding,) = dumped(*t.failed_plan(message)).active()
    assert "CRD clusters.example.com rejects Cluster team/big at spec.tier" in finding.message


@pytest.mark.parametrize("code", ["crd-schema-rejects-resources", "crd-stored-version-dropped"])
def test_what_could_lose_data_gets_advice_and_no_remedy(code):
    (finding,) = found(code, *CASES[code].faulty)
    assert finding.advice and not finding.remedies


def unpacking(phase, *conditions):
    lookup = {
        "identifier": OLD,
        "path": "registry.example/bundle:1",
        "catalogSourceRef": {"namespace": "olm", "name": "community"},
        "conditions": list(conditions),
    }
    return t.subscribed(current=OLD, plan="install-a"), t.install_plan(phase, status={"bundleLookups": [lookup]})


def job(name, image, *conditions):
    spec = {"template": {"spec": {"initContainers": [{"image": image}]}}}
    return obj(kinds.JOB, name * 63, "olm", spec=spec, status={"conditions": list(conditions)})


def test_a_failed_lookup_is_an_unpack_failure_and_names_only_its_own_job():
    failed = condition("Failed", reason="DeadlineExceeded")
    jobs = job("a", "registry.example/bundle:1", failed), job("b", "registry.example/other:1", failed)
    documents = unpacking("Failed", condition("BundleLookupFailed", reason="DeadlineExceeded"))
    (finding,) = dumped(*documents, *jobs).active()
    assert finding.code == "bundle-unpack-failed"
    assert [ref.key.name for ref in finding.related if ref.key.kind == kinds.JOB] == ["a" * 63]


def test_old_olm_leaves_the_plan_installing_after_its_job_has_failed():
    documents = unpacking("Installing", condition("BundleLookupPending", message="unpack job not completed"))
    assert not dumped(*documents, job("a", "registry.example/bundle:1")).active()
    assert found("bundle-unpack-failed", *documents, job("a", "registry.example/bundle:1", condition("Failed")))


def test_a_bundle_that_cannot_be_pulled_is_told_before_the_deadline():
    documents = unpacking("Installing", condition("BundleLookupPending", message="Reason: ImagePullBackOff"))
    assert "cannot be pulled" in found("bundle-unpack-failed", *documents)[0].message


def test_a_plan_that_could_not_be_written_is_no_unpack_failure():
    conflict = condition("BundleUnpackFailed", reason="EnsureInstallPlanFailed", message="the object has been modified")
    (finding,) = dumped(t.subscribed("etcd", HOME, conflict)).active()
    assert (finding.code, finding.original) == ("unexplained-failure", "the object has been modified")


def test_a_plan_that_cannot_start_is_not_passed_over():
    blocked = condition("InstallPlanPending", reason="InstallCheckFailed", message="service account not found")
    (finding,) = dumped(t.subscribed("etcd", HOME, blocked, current=OLD, plan="install-a")).active()
    assert (finding.code, finding.original) == ("unexplained-failure", "service account not found")
