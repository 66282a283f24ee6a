from console.model import kinds
from console.model.kinds import Key
from tests.remedies.clinic import versions

CODE = "operatorgroup-multiple"


def groups(clinic):
    return [name for _, name in versions(clinic, kinds.OPERATOR_GROUP, "etcd")]


def test_the_chosen_group_goes_and_the_operator_recovers(any_clinic):
    any_clinic.stage.play(CODE)
    assert set(any_clinic.options(CODE)) == {"etcd", "etcd-x7k2p"}

    plan = any_clinic.cure(CODE, choice="etcd-x7k2p")

    assert plan.name_to_type == "etcd-x7k2p"
    assert groups(any_clinic) == ["etcd"]
    assert any_clinic.stage.installed(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))


def test_among_three_an_answer_names_all_that_go_and_the_spare_ones_come_first(clinic):
    clinic.stage.play(CODE)
    clinic.stage.pause(5)
    clinic.stage.group("etcd", ["etcd"], "third")
    assert next(iter(clinic.options(CODE))) == "etcd-x7k2p,third"
    clinic.cure(CODE, choice="etcd-x7k2p,third")
    assert groups(clinic) == ["etcd"]


def test_keeping_a_group_that_the_operator_does_not_support_is_warned_of(clinic):
    clinic.stage.install("etcd", "etcd")
    clinic.stage.group("etcd", None, "global")
    assert "does not support all namespaces" in clinic.propose(CODE, choice="etcd").plan.warnings[0]
    assert not clinic.propose(CODE, choice="global").plan.warnings
