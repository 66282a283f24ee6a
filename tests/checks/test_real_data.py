import pytest

from tests.command import run_json


@pytest.mark.parametrize(
    ("name", "codes", "says"),
    [
        ("healthy", [], ""),
        ("first_update_with_status", [], ""),
        ("install_plan_pending", [], ""),
        ("install_plan_missing", [], ""),
        ("install_plan_manual_upgrade_pending", ["approval-pending"], "camel-k-operator.v2.6.0"),
        ("install_plan_manual_upgrade_pending_not_installed_yet", ["approval-pending"], "install-2k2t8"),
        ("install_plan_failed", ["installplan-failed"], "apiextensions.k8s.io/v1beta1"),
        ("catalog_sources_unhealthy", ["operator-not-in-catalog"], "redhat-op, which does not exist"),
        ("resolution_failed", ["operator-not-in-catalog"], "redhat-operators66, which does not exist"),
    ],
)
def test_a_pasted_subscription_gets_what_its_status_proves(shared_data, name, codes, says):
    findings = run_json("check", "--from", shared_data / "subscriptions" / f"{name}.yaml")["findings"]
    assert [each["code"] for each in findings] == codes
    assert all(says in each["message"] for each in findings)


@pytest.mark.parametrize("name", ["healthy-2021.tar.gz", "healthy-4.18.zip"])
def test_a_healthy_must_gather_has_no_finding(shared_data, name):
    assert run_json("check", "--from", shared_data / "must-gather" / name)["findings"] == []


def test_a_failed_plan_is_the_root_and_the_pending_csv_its_consequence(shared_data):
    root, consequence = run_json("check", "--from", shared_data / "must-gather/failed-plan-2021.tar.xz")["findings"]
    assert root["code"] == "installplan-failed" and "install-bfnbn" in root["message"]
    assert (consequence["code"], consequence["causedBy"]) == ("requirements-not-met", root["id"])
