import pytest

from console.remedies.remedy import ChoiceNeeded
from tests import builders as b
from tests.remedies.fixture import refusal

GLOBAL_GROUP = b.operator_group()


def supporting(name, *modes, **rest):
    install_modes = [{"type": mode, "supported": True} for mode in modes]
    return b.merged(b.csv(name, **rest), {"spec": {"installModes": install_modes}})


FAILED = supporting("local.v1", "OwnNamespace", phase="Failed")


def test_targets_that_the_operator_never_had_are_for_the_user_to_choose(propose):
    with pytest.raises(ChoiceNeeded) as needed:
        propose("set-targets", FAILED, GLOBAL_GROUP)
    assert list(needed.value.options) == ["own"]


def test_a_neighbour_that_works_is_not_narrowed_unasked(propose):
    neighbour = supporting("either.v1", "OwnNamespace", "AllNamespaces")
    (question,) = propose("set-targets", FAILED, GLOBAL_GROUP, neighbour, choice="own").questions
    assert "either.v1 currently serves all namespaces" in question


def test_a_neighbour_that_would_fail_rules_it_out(propose):
    proposal = propose("set-targets", FAILED, GLOBAL_GROUP, supporting("global.v1", "AllNamespaces"), choice="own")
    assert "Install local.v1 in its own namespace" in refusal(proposal)
