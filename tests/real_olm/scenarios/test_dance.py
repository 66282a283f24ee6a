import pytest

from console.demo.documents import manifest
from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import DanceGoal
from console.remedies.repairs import Repairs
from tests.real_olm.recording import fixes
from tests.remedies.fixture import refusal
from tests.remedies.observers import PermissionSampler, leftovers


def stopped_after(repairs, subscription, headline):
    run = repairs.run(repairs.propose_goal(DanceGoal(subscription)))
    outcome = run.execute(lambda update: update.state == "done" and update.text.startswith(headline) and run.abort())
    assert outcome.ending == "stopped"
    return outcome.journal


@fixes("subscription-stalled", "dance")
def test_installed_csv_is_deleted(scenario):
    admin, subscription = scenario.admin, scenario.install()
    csv = scenario.csv(subscription)
    admin.delete(csv)
    admin.wait_for(subscription, "status.state", "UpgradePending")

    scenario.fix("subscription-stalled", "dance")

    scenario.assert_working(subscription)
    assert scenario.csv(subscription) == csv


def test_users_changes_are_kept(scenario):
    admin, namespace = scenario.admin, scenario.namespace
    settings, password = Key(kinds.CONFIG_MAP, namespace, "settings"), Key(kinds.SECRET, namespace, "password")
    shipped = (manifest(*settings, data={"level": "info"}), manifest(*password, data={"value": "c2hpcHBlZA=="}))
    scenario.publish(scenario.bundle(objects=shipped))
    subscription = scenario.install()
    csv, account = scenario.csv(subscription), Key(kinds.SERVICE_ACCOUNT, namespace, subscription.name)
    changes = {
        settings: {"data": {"level": "debug"}},
        password: {"data": {"value": "aHVudGVyMg=="}},
        account: {"imagePullSecrets": [{"name": "mirror"}]},
    }
    for key, change in changes.items():
        admin.cluster.patch(key, change)
    proposal = scenario.repairs.propose_goal(DanceGoal(subscription))
    assert all(str(key) in " ".join(proposal.plan.warnings) for key in changes)

    outcome = scenario.execute(proposal)

    assert outcome.ok, outcome.message
    for key, change in changes.items():
        document = admin.cluster.get(key)
        assert {field: document[field] for field in change} == change
        # The roles in deploy/, which a run on real OLM has, may not touch a Secret.
        owners = [admin.read(csv, "metadata.uid")] if key != password or scenario.in_memory else []
        assert [owner["uid"] for owner in document["metadata"].get("ownerReferences", [])] == owners
    assert all("aHVudGVyMg" not in path.read_text() for path in outcome.journal.folder.iterdir())


def test_a_neighbour_whose_channel_is_gone_refuses_it(scenario):
    subscription, neighbour = scenario.install(), scenario.install("second")
    scenario.admin.cluster.patch(neighbour, {"spec": {"channel": "gone"}})

    assert "names the channel gone" in refusal(scenario.repairs.propose_goal(DanceGoal(subscription)))


def test_a_namespace_that_stops_resolving_midway_is_said_at_once_and_undone(scenario):
    admin, subscription, neighbour = scenario.admin, scenario.install(), scenario.install("second")
    channel, updates = admin.read(neighbour, "spec.channel"), []

    def break_the_neighbour(update):
        updates.append(update)
        if update.state == "done" and update.text.startswith("Delete CSV"):
            admin.cluster.patch(neighbour, {"spec": {"channel": "gone"}})

    outcome = scenario.repairs.run(scenario.repairs.propose_goal(DanceGoal(subscription))).execute(break_the_neighbour)

    assert "no operators found in channel gone" in outcome.message
    assert updates[-1].waited < updates[-1].timeout / 10
    undone = scenario.execute(scenario.repairs.propose_undo(outcome.journal))
    assert undone.ok, undone.message
    admin.cluster.patch(neighbour, {"spec": {"channel": channel}})
    scenario.assert_working(subscription, neighbour)


@pytest.mark.parametrize("headline", ["Delete Subscription", "Delete CSV", "Approve"])
def test_an_interrupted_dance_is_undone(scenario, headline):
    subscription = scenario.install(targets=None)
    with PermissionSampler(scenario.admin.cluster, scenario.csv(subscription)).sampled_throughout(scenario) as access:
        journal = stopped_after(scenario.repairs, subscription, headline)
        undone = scenario.execute(scenario.repairs.propose_undo(journal))

    assert undone.ok, undone.message
    assert access.denied == []
    scenario.assert_working(subscription)
    assert leftovers(scenario.admin.cluster, scenario.namespace) == []


@fixes("dance-unfinished", "finish-dance")
def test_another_machine_finishes_it(scenario, tmp_path):
    admin, subscription = scenario.admin, scenario.install(targets=None)
    csv, spec = scenario.csv(subscription), admin.fields(subscription).at("spec").raw
    with PermissionSampler(admin.cluster, csv).sampled_throughout(scenario) as access:
        stopped_after(Repairs(scenario.session, tmp_path / "first machine"), subscription, "Delete CSV")

        scenario.fix("dance-unfinished", "finish-dance")

    assert access.denied == []
    scenario.assert_working(subscription)
    assert (scenario.csv(subscription), admin.fields(subscription).at("spec").raw) == (csv, spec)
    assert leftovers(admin.cluster, scenario.namespace) == []
