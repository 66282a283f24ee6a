"""The preview of a route, beside what the run then does."""

import pytest

from console.demo.bundle import IMAGES
from console.model import kinds
from console.operations.goals import RollbackGoal, UpgradeGoal
from tests.operations.test_upgrade import ALPHA, HOME, csvs, held_at_first, hops, publish
from tests.remedies.fixture import refusal, versions

TOO_NEW = {"csv_patch": {"spec": {"minKubeVersion": "9.0.0"}}}


def test_a_route_that_breaks_later_is_refused_before_the_first_write(repair):
    held_at_first(repair.admin, ALPHA, alpha4=TOO_NEW)
    outcomes, said = hops(repair, to="5.0.0")
    assert (outcomes, "to alpha.v4.0.0 (hop 3 of 4)" in said, list(csvs(repair))) == ([], True, ["alpha.v1.0.0"])
    assert hops(repair, to="3.0.0")[0][-1].ok


@pytest.mark.parametrize(("changed", "fails"), [({}, [False, False]), ({"alpha3": TOO_NEW}, [False, True])])
def test_another_channel_of_an_automatic_subscription_is_previewed_with_no_change(repair, changed, fails):
    publish(repair.admin, **changed)
    repair.admin.install("alpha", HOME, channel="stable-1.0.0")
    before = versions(repair, kinds.SUBSCRIPTION)
    proposal = repair.repairs.propose_goal(UpgradeGoal(ALPHA, "3.0.0", "stable"))
    assert ([bool(hop.blockers) for hop in proposal.preview.hops], proposal.refused) == (fails, any(fails))
    assert versions(repair, kinds.SUBSCRIPTION) == before


def test_an_image_that_is_missing_on_a_later_hop_refuses_it(repair):
    held_at_first(repair.admin, ALPHA)
    repair.session.source.catalogs.withheld.add(f"{IMAGES}/alpha/operator:v3.0.0")
    assert "needs the image" in hops(repair, to="4.0.0")[1]


@pytest.mark.parametrize(("changed", "refused"), [({}, False), ({"alpha4": TOO_NEW}, True)])
def test_a_rollback_asks_the_rules_of_the_preview(repair, changed, refused):
    publish(repair.admin, **changed)
    repair.admin.install("alpha", HOME)
    proposal = repair.repairs.propose_goal(RollbackGoal(ALPHA, "4.0.0"))
    assert proposal.refused == refused
    assert not refused or "needs Kubernetes 9.0.0" in refusal(proposal)
