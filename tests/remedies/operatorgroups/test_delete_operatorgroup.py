from console.model import kinds
from console.model.kinds import Key
from tests.remedies.fixture import versions

CODE = "operatorgroup-multiple"


def groups(repair):
    return [name for _, name in versions(repair, kinds.OPERATOR_GROUP, "etcd")]


def test_the_chosen_group_goes_and_the_operator_recovers(any_repair):
    any_repair.admin.run_scenario(CODE)
    assert set(any_repair.options(CODE)) == {"etcd", "etcd-x7k2p"}

    plan = any_repair.fix(CODE, choice="etcd-x7k2p")

    assert plan.name_to_type == "etcd-x7k2p"
    assert groups(any_repair) == ["etcd"]
    assert any_repair.admin.installed(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))


def test_among_three_an_answer_names_all_that_go_and_the_spare_ones_come_first(repair):
    repair.admin.run_scenario(CODE)
    repair.admin.pause(5)
    repair.admin.group("etcd", ["etcd"], "third")
    assert next(iter(repair.options(CODE))) == "etcd-x7k2p,third"
    repair.fix(CODE, choice="etcd-x7k2p,third")
    assert groups(repair) == ["etcd"]


def test_keeping_a_group_that_the_operator_does_not_support_is_warned_of(repair):
    repair.admin.install("etcd", "etcd")
    repair.admin.group("etcd", None, "global")
    assert "does not support all namespaces" in repair.propose(CODE, choice="etcd").plan.warnings[0]
    assert not repair.propose(CODE, choice="global").plan.warnings
