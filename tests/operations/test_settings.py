"""`set` says what OLM will do next, and refuses what would not resolve."""

import pytest

from console.engine.refusal import NothingToDo
from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import SettingsGoal
from tests.operations.test_upgrade import ALPHA, BETA, HOME, csvs, held_at_first, plan_of, publish
from tests.remedies.fixture import refusal


def propose(repair, **change):
    return repair.repairs.propose_goal(SettingsGoal(ALPHA, **change))


def test_with_automatic_approval_it_says_that_olm_goes_to_the_head(repair):
    publish(repair.admin)
    repair.admin.install("alpha", HOME, channel="stable-1.0.0")
    proposal = propose(repair, channel="stable-2.0.0")
    assert "is alpha.v2.0.0. OLM will install 2.0.0. OLM installs each upgrade automatically" in proposal.plan.summary
    assert repair.execute(proposal).ok
    assert csvs(repair) == {"alpha.v2.0.0": "Succeeded"}


def test_the_plan_of_the_old_channel_is_withdrawn(repair):
    held_at_first(repair.admin, ALPHA)
    old = plan_of(repair, ALPHA)
    assert repair.execute(propose(repair, channel="stable-1.0.0")).ok
    assert (repair.cluster.get(old), repair.admin.read(ALPHA, "status.currentCSV")) == (None, "alpha.v1.0.0")
    assert repair.active() == []


def test_a_plan_that_waits_goes_on_waiting_and_that_is_said(repair):
    held_at_first(repair.admin, ALPHA)
    outcome = repair.execute(propose(repair, manual=False))
    assert f"{plan_of(repair, ALPHA).name} still needs approval" in outcome.message
    assert list(csvs(repair)) == ["alpha.v1.0.0"]


def test_it_names_the_neighbours_whose_mode_changes_too(repair):
    publish(repair.admin)
    for key in (ALPHA, BETA):
        repair.admin.install(key.name, HOME, channel="stable-1.0.0")
    proposal = propose(repair, manual=True)
    assert proposal.plan.warnings[0].startswith("Upgrades of beta will also need approval")
    journal = repair.execute(proposal).journal
    assert repair.execute(repair.repairs.propose_undo(journal)).ok
    assert repair.admin.read(ALPHA, "spec.installPlanApproval") == "Automatic"


def test_a_channel_without_the_installed_version_needs_a_yes(repair):
    publish(repair.admin)
    repair.admin.install("alpha", HOME)
    assert "OLM will therefore not upgrade alpha.v5.0.0" in propose(repair, channel="stable-2.0.0").questions[0]
    repair.session.source.catalogs = None
    assert "does not contain alpha.v5.0.0" in propose(repair, channel="stable-2.0.0").questions[0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"channel": "fast"}, "has no channel fast"),
        ({"catalog": Key(kinds.CATALOG_SOURCE, "olm", "community-operators")}, "is available from olm/ours."),
        ({"catalog": Key(kinds.CATALOG_SOURCE, "olm", "nowhere")}, "CatalogSource olm/nowhere does not exist"),
    ],
)
def test_what_would_not_resolve_is_refused(repair, change, words):
    held_at_first(repair.admin, ALPHA)
    assert words in refusal(propose(repair, **change))


def test_no_change_is_no_run(repair):
    held_at_first(repair.admin, ALPHA)
    with pytest.raises(NothingToDo):
        propose(repair, channel="stable", manual=True)
