import pytest

from console.model import kinds
from console.model.kinds import Key

CODE = "operatorgroup-missing"


def specs(repair, namespace):
    return [each["spec"] for each in repair.admin.cluster.list(kinds.OPERATOR_GROUP, namespace)]


def subscribe(repair, *packages):
    repair.admin.namespace("team")
    return [repair.admin.subscribe(package, "team") for package in packages]


def test_the_narrowest_group_lets_the_operator_install(any_repair):
    any_repair.admin.run_scenario(CODE)
    plan = any_repair.fix(CODE)
    assert [each["targetNamespaces"] for each in specs(any_repair, "etcd")] == [["etcd"]]
    assert not plan.questions
    assert any_repair.admin.installed(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))


@pytest.mark.parametrize(("package", "choice"), [("cert-manager", ""), ("grafana-operator", "all")])
def test_the_group_is_global_when_nothing_else_fits_or_that_is_chosen(repair, package, choice):
    (subscription,) = subscribe(repair, package)
    plan = repair.fix(CODE, choice=choice)
    assert specs(repair, "team") == [{}]
    assert "all namespaces" in plan.warnings[0]
    assert repair.admin.installed(subscription)


def test_an_installed_operator_gets_back_the_targets_that_it_had(repair):
    csv = repair.admin.install("grafana-operator", "team", targets=["payments", "search"])
    repair.admin.delete(Key(kinds.OPERATOR_GROUP, "team", "team"))
    repair.fix(CODE)
    assert specs(repair, "team") == [{"targetNamespaces": ["payments", "search"]}]
    assert repair.admin.wait_for(csv, "status.phase", "Succeeded")


def test_operators_that_no_one_group_fits_are_named(repair):
    subscribe(repair, "etcd", "cert-manager")
    assert "cert-manager supports AllNamespaces" in repair.refusal(repair.finding(CODE))
