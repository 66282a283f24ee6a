from itertools import permutations

import pytest

from console.checks.chains import Candidate, Chains, anywhere
from console.checks.check import Cause, Check, Symptom
from console.checks.scopes import CLUSTER
from console.model import kinds
from console.model.findings import Severity
from console.model.kinds import Key
from console.model.record import Ref


def candidate(code, name, **links):
    check = Check(
        code=code,
        severity=Severity.ERROR,
        title="",
        meaning="",
        not_when="",
        fix="",
        needs=(),
        scope=CLUSTER,
        diagnose=list,
    )
    return Candidate(check, Symptom(Ref(key(name)), "", **links))


def linked(candidates):
    chains = Chains()
    chains.update(candidates)
    return chains


def key(name):
    return Key(kinds.CSV, "home", name)


def test_the_first_cause_that_matches_wins_and_ancestry_ends_at_the_root():
    chains = linked(
        {
            "leaf": candidate("x", "c", causes=(Cause(key("none")), Cause(key("b")), Cause(key("a")))),
            "middle": candidate("y", "b", causes=(Cause(anywhere(kinds.CSV), ("z",)),)),
            "root": candidate("z", "a"),
        }
    )
    assert chains.ancestry("leaf") == ["middle", "root"]


def test_two_that_blame_each_other_leave_one_root():
    chains = linked(
        {"a": candidate("x", "a", causes=(Cause(key("b")),)), "b": candidate("x", "b", causes=(Cause(key("a")),))}
    )
    assert sorted(map(chains.ancestry, "ab")) == [[], ["b"]]


@pytest.mark.parametrize("order", list(permutations("abc")))
def test_one_that_is_removed_removes_no_other_in_any_order(order):
    unless = {"a": (Cause(key("b")),), "b": (Cause(key("c")),), "c": ()}
    assert linked({name: candidate("x", name, unless=unless[name]) for name in order}).kept.keys() == {"a", "c"}


def test_of_two_that_remove_each_other_one_stays():
    pair = {"a": candidate("x", "a", unless=(Cause(key("b")),)), "b": candidate("x", "b", unless=(Cause(key("a")),))}
    assert len(linked(pair).kept) == 1


def test_a_change_relinks_what_it_explains_and_nothing_else():
    chains = linked({"effect": candidate("x", "a", causes=(Cause(key("b")),)), "bystander": candidate("x", "c")})
    assert sorted(chains.update({"cause": candidate("y", "b")})) == ["cause", "effect"]
    assert chains.ancestry("effect") == ["cause"]
    assert sorted(chains.update({"cause": None})) == ["cause", "effect"]
    assert chains.ancestry("effect") == []
