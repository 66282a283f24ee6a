import pytest

from console.model import kinds
from console.model.kinds import Key

CODE = "operatorgroup-missing"


def specs(clinic, namespace):
    return [each["spec"] for each in clinic.stage.cluster.list(kinds.OPERATOR_GROUP, namespace)]


def subscribe(clinic, *packages):
    clinic.stage.namespace("team")
    return [clinic.stage.subscribe(package, "team") for package in packages]


def test_the_narrowest_group_lets_the_operator_install(any_clinic):
    any_clinic.stage.play(CODE)
    plan = any_clinic.cure(CODE)
    assert [each["targetNamespaces"] for each in specs(any_clinic, "etcd")] == [["etcd"]]
    assert not plan.questions
    assert any_clinic.stage.installed(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))


@pytest.mark.parametrize(("package", "choice"), [("cert-manager", ""), ("grafana-operator", "all")])
def test_the_group_is_global_when_nothing_else_fits_or_that_is_chosen(clinic, package, choice):
    (subscription,) = subscribe(clinic, package)
    plan = clinic.cure(CODE, choice=choice)
    assert specs(clinic, "team") == [{}]
    assert "every namespace" in plan.warnings[0]
    assert clinic.stage.installed(subscription)


def test_an_installed_operator_gets_back_the_targets_that_it_had(clinic):
    csv = clinic.stage.install("grafana-operator", "team", targets=["payments", "search"])
    clinic.stage.delete(Key(kinds.OPERATOR_GROUP, "team", "team"))
    clinic.cure(CODE)
    assert specs(clinic, "team") == [{"targetNamespaces": ["payments", "search"]}]
    assert clinic.stage.wait_for(csv, "status.phase", "Succeeded")


def test_operators_that_no_one_group_fits_are_named(clinic):
    subscribe(clinic, "etcd", "cert-manager")
    assert "cert-manager supports AllNamespaces" in clinic.refusal(clinic.finding(CODE))
