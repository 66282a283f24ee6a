"""`apply` lands on exactly the wanted versions, stops at a failure, and can be killed at any write."""

from contextlib import suppress
from functools import partial

import pytest
import yaml

from console.desired.apply import ApplyOptions, ApplyRun, State
from console.desired.planner import plan_cluster
from console.model import kinds
from console.model.kinds import Key
from tests.command import run
from tests.desired.manifests import state_of, wanted
from tests.operations.test_upgrade import ALPHA, BETA, GATE, HOME, held_at_first, publish
from tests.remedies.fixture import in_memory, versions
from tests.remedies.observers import Killed, Writes

ours = partial(wanted, namespace=HOME, source="ours")
SKIPS_ALL = {"alpha5": {"skip_range": "<5.0.0"}}


def apply(repair, *manifests, **options):
    plan = plan_cluster(repair.repairs, state_of(*manifests), GATE)
    assert plan.can_apply, [(change.blockers, change.unknown) for change in plan.operators]
    return ApplyRun(plan, repair.repairs, ApplyOptions(**{"parallel": 1} | options)).execute()


def assert_done(results):
    assert [result.text for result in results if result.state is not State.DONE] == []


def installed(repair):
    found = repair.admin.cluster.list(kinds.SUBSCRIPTION)
    return {each["metadata"]["name"]: each["status"].get("installedCSV", "").partition(".v")[2] for each in found}


def test_it_installs_upgrades_past_no_target_and_then_changes_nothing(any_repair):
    repair = any_repair
    publish(repair.admin, **SKIPS_ALL)
    repair.serve_catalog(Key(kinds.CATALOG_SOURCE, "olm", "ours"))
    assert_done(apply(repair, ours("alpha", "1.0.0")))
    manifests = ours("alpha", "2.0.0"), ours("beta", "1.0.0")
    assert_done(apply(repair, *manifests))
    assert installed(repair) == {"alpha": "2.0.0", "beta": "1.0.0"}
    assert repair.admin.read(ALPHA, "spec.startingCSV") == "alpha.v2.0.0"
    assert (apply(repair, *manifests), repair.errors()) == ([], [])


def test_an_automatic_operator_is_held_only_while_it_moves(repair):
    publish(repair.admin)
    repair.admin.install("alpha", HOME, channel="stable-3.0.0")
    results = apply(repair, ours("alpha"), ours("beta", namespace="new"))
    assert_done(results)
    assert (installed(repair), sorted(result.hops_done for result in results)) == (
        {"alpha": "5.0.0", "beta": "5.0.0"},
        [1, 2],
    )
    assert {each["spec"]["installPlanApproval"] for each in repair.cluster.list(kinds.SUBSCRIPTION)} == {"Automatic"}


@pytest.mark.parametrize("is_new", [True, False])
def test_a_run_that_is_killed_before_it_sets_automatic_back_is_finished_by_the_next(repair, is_new):
    publish(repair.admin)
    if not is_new:
        repair.admin.install("alpha", HOME, channel="stable-4.0.0")
    plan = plan_cluster(repair.repairs, state_of(ours("alpha")), GATE)
    assert repair.pursue(plan.lanes[0][0]).ok
    assert repair.admin.read(ALPHA, "spec.installPlanApproval") == "Manual"
    assert_done(apply(repair, ours("alpha")))
    assert (repair.admin.read(ALPHA, "spec.installPlanApproval"), apply(repair, ours("alpha"))) == ("Automatic", [])
    assert "was-automatic" not in str(repair.cluster.get(ALPHA)["metadata"]["labels"])


def test_a_run_for_earlier_manifests_is_closed_once_the_new_ones_are_met(repair):
    held_at_first(repair.admin, ALPHA)
    (goal,) = plan_cluster(repair.repairs, state_of(ours("alpha", "4.0.0")), GATE).lanes[0]
    assert repair.execute(repair.repairs.propose_goal(goal)).following
    assert_done(apply(repair, ours("alpha", "2.0.0")))
    assert (installed(repair), apply(repair, ours("alpha", "2.0.0"))) == ({"alpha": "2.0.0"}, [])


def test_config_is_replaced_by_that_of_the_manifest(repair):
    publish(repair.admin)
    repair.admin.install("alpha", HOME, config={"annotations": {"old": "1"}})
    config = {"env": [{"name": "LEVEL", "value": "debug"}]}
    assert_done(apply(repair, ours("alpha", config=config)))
    assert repair.cluster.get(ALPHA)["spec"]["config"] == config


@pytest.mark.parametrize(
    ("rolls_back", "state", "version"), [(False, "failed", "3.0.0"), (True, "rolled back", "2.0.0")]
)
def test_after_a_failed_hop_nothing_new_starts(repair, rolls_back, state, version):
    held_at_first(repair.admin, ALPHA, BETA, alpha3={"crashes": True})
    alpha, beta = apply(repair, ours("alpha", "4.0.0"), ours("beta", "2.0.0"), rollback_on_failure=rolls_back)
    assert (alpha.state, beta.state) == (state, State.SKIPPED), alpha.text
    assert installed(repair) == {"alpha": version, "beta": "1.0.0"}
    assert rolls_back or any("rollback alpha" in command for command in alpha.outcome.commands)


def test_it_installs_nothing_that_the_plan_did_not_show(repair):
    held_at_first(repair.admin, ALPHA)
    plan = plan_cluster(repair.repairs, state_of(ours("alpha", "3.0.0")), GATE)
    publish(repair.admin, alpha2={"version": "2.5.0"})
    (result,) = ApplyRun(plan, repair.repairs, ApplyOptions(1)).execute()
    assert (result.state, "did not show" in result.text, installed(repair)) == (State.FAILED, True, {"alpha": "1.0.0"})


def reapplied(repair, *manifests):
    """As GitOps does, every three seconds. Returns the list of what it had to correct."""
    corrected, clock, due = [], repair.admin.clock, [0.0]
    heartbeat = clock.after_sleep

    def sync():
        if clock.now() >= due[0]:
            due[0] = clock.now() + 3
            for manifest in manifests:
                key = Key(kinds.SUBSCRIPTION, HOME, manifest["metadata"]["name"])
                if (present := repair.admin.cluster.get(key)) is None:
                    repair.admin.cluster.create(manifest)
                elif present["spec"] | manifest["spec"] != present["spec"]:
                    corrected.append(repair.admin.cluster.patch(key, {"spec": manifest["spec"]}))
        heartbeat()

    sync()
    clock.after_sleep = sync
    return corrected


def test_beside_gitops_it_only_approves(repair):
    publish(repair.admin, **SKIPS_ALL)
    repair.admin.install("alpha", HOME, channel="stable-1.0.0", installPlanApproval="Manual")
    manifests = ours("alpha", "3.0.0"), ours("beta", "2.0.0")
    corrected = reapplied(repair, *manifests)
    corrected.clear()
    assert_done(apply(repair, *manifests))
    assert (installed(repair), corrected) == ({"alpha": "3.0.0", "beta": "2.0.0"}, [])


def test_beside_gitops_it_can_roll_back(repair):
    held_at_first(repair.admin, ALPHA, BETA, alpha2={"crashes": True})
    reapplied(repair, ours("alpha", "2.0.0"))
    (result,) = apply(repair, ours("alpha", "2.0.0"), rollback_on_failure=True)
    assert (result.state, installed(repair)) == (State.ROLLED_BACK, {"alpha": "1.0.0", "beta": "1.0.0"}), result.text


def test_it_does_not_fight_gitops_that_has_other_manifests(repair):
    publish(repair.admin)
    repair.admin.install("alpha", HOME, channel="stable-1.0.0", installPlanApproval="Manual")
    reapplied(repair, ours("alpha", "1.0.0", channel="stable-1.0.0"))
    (result,) = apply(repair, ours("alpha", "2.0.0"))
    assert (result.state, "reverted" in result.text) == (State.FAILED, True), result.text


@pytest.mark.parametrize("keeps_journal", [True, False], ids=["journal", "new pod"])
def test_killed_at_any_write_it_ends_at_the_same_versions(monkeypatch, tmp_path_factory, keeps_journal):
    """One cluster, on which each attempt is killed a little later in its own course."""
    repair, manifests = in_memory(), (ours("alpha", "3.0.0"), ours("beta", "2.0.0"))
    publish(repair.admin, **SKIPS_ALL)
    repair.admin.install("alpha", HOME, startingCSV="alpha.v1.0.0", installPlanApproval="Manual")
    writes, kills = Writes(repair.cluster), 0
    for moment in (3, 2, 5, 4) * 30:
        writes.kill_at(moment)
        if not keeps_journal:
            monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        with suppress(Killed):
            assert_done(apply(repair, *manifests))
            break
        writes.revive()
        kills += 1
    writes.revive()
    assert (installed(repair), kills >= 8, apply(repair, *manifests)) == ({"alpha": "3.0.0", "beta": "2.0.0"}, True, [])


def command(*arguments, manifests=()):
    return run(*arguments, "--demo", "--stable-for", "8s", input=yaml.safe_dump_all(manifests))


@pytest.mark.parametrize(
    ("version", "arguments", "status", "said"),
    [
        ("4.0.0", ("--yes",), 1, "needs the image"),
        ("1.0.0", ("--yes",), 1, "--allow-rollback"),
        ("3.0.0", (), 2, "needs --yes"),
        ("3.0.0", ("--dry-run",), 0, "1 to install, 1 to upgrade (1 hop)"),
        ("3.0.0", ("--yes", "--readonly"), 1, "--readonly"),
    ],
)
def test_what_is_refused_writes_nothing(one_demo, version, arguments, status, said):
    publish(one_demo.admin)
    one_demo.admin.install("alpha", HOME, startingCSV="alpha.v2.0.0", installPlanApproval="Manual")
    one_demo.admin.registry.withheld.add("registry.example/alpha/operator:v4.0.0")
    one_demo.admin.pause(30)
    before = versions(one_demo, kinds.SUBSCRIPTION)
    result = command("apply", "-f", "-", *arguments, manifests=[ours("alpha", version), ours("beta", namespace="new")])
    assert (result.exit_code, said in result.output, versions(one_demo, kinds.SUBSCRIPTION)) == (status, True, before)


def test_the_commands_install_upgrade_all_and_go_back(one_demo):
    publish(one_demo.admin)
    for arguments, version in (
        (("install", "alpha", "-n", HOME, "--to", "3.0.0"), "3.0.0"),
        (("install", "alpha", "-n", HOME), "3.0.0"),
        (("upgrade", "--all"), "5.0.0"),
        (("apply", "-f", "-", "--allow-rollback"), "4.0.0"),
    ):
        result = command(*arguments, "--yes", manifests=[ours("alpha", "4.0.0")])
        assert (result.exit_code, installed(one_demo)) == (0, {"alpha": version}), result.output


@pytest.mark.parametrize(("labels", "printed"), [({"argocd.argoproj.io/instance": "platform"}, True), ({}, False)])
def test_another_command_prints_the_lines_to_change_in_git(one_demo, labels, printed):
    publish(one_demo.admin)
    one_demo.admin.install("alpha", HOME, channel="stable-1.0.0", installPlanApproval="Manual")
    one_demo.admin.cluster.patch(ALPHA, {"metadata": {"labels": labels}})
    output = command("upgrade", "alpha", "--channel", "stable", "--to", "2.0.0", "--yes").stdout
    lines = ("-  channel: stable-1.0.0", "+  channel: stable", "+  startingCSV: alpha.v2.0.0")
    assert [line in output for line in lines] == [printed] * 3, output


def test_two_subscriptions_whose_channels_are_gone_are_both_changed_before_any_hop(repair):
    held_at_first(repair.admin, ALPHA, BETA)
    for key in (ALPHA, BETA):
        repair.admin.switch(key, "retired")
    repair.admin.pause(5)
    assert_done(apply(repair, ours("alpha", "2.0.0"), ours("beta", "3.0.0")))
    assert installed(repair) == {"alpha": "2.0.0", "beta": "3.0.0"}


def test_a_subscription_that_was_created_without_its_operatorgroup_gets_one(repair):
    publish(repair.admin)
    manifest = ours("alpha", "1.0.0", namespace="new")
    repair.cluster.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "new"}})
    repair.cluster.create(manifest)
    assert_done(apply(repair, manifest))
    assert installed(repair) == {"alpha": "1.0.0"}
