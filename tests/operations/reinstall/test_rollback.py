import os
from contextlib import suppress
from itertools import count

import pytest

from console.model import kinds
from console.model.kinds import Key
from console.operations.goals import RollbackGoal
from console.remedies.repairs import Repairs
from tests.command import run
from tests.remedies.dancing import HOME, MARKER_CREATED, assert_working, uids
from tests.remedies.fixture import in_memory, refusal
from tests.remedies.observers import Killed, PermissionSampler, Writes

ETCD = Key(kinds.SUBSCRIPTION, HOME, "etcd")
FIRST = Key(kinds.CSV, HOME, "etcdoperator.v0.9.2")


def upgraded(repair, package="etcd", first="0.9.2", to="stable-0.9.4", **options):
    """Returns the Subscription, and the CSV from before the upgrade."""
    old = repair.admin.install(package, HOME, channel=f"stable-{first}", **options)
    repair.admin.upgrade(subscription := ETCD._replace(name=package), to)
    return subscription, old


def held(admin, subscription, csv):
    return admin.fields(subscription).at("spec").raw | {"startingCSV": csv.name, "installPlanApproval": "Manual"}


def test_it_stays_there_and_says_what_may_have_been_migrated(repair):
    upgraded(repair)
    admin, proposal = repair.admin, repair.repairs.propose_goal(RollbackGoal(ETCD))
    spec, deployments = held(admin, ETCD, FIRST), uids(admin, kinds.DEPLOYMENT)
    assert (
        "has already run, and may have migrated its custom resources (etcdclusters.etcd.example)"
        in proposal.plan.warnings[0]
    )
    outcome = repair.execute(proposal)
    assert outcome.ok, outcome.message
    admin.pause(600)
    assert_working(admin, ETCD, FIRST, spec)
    assert uids(admin, kinds.DEPLOYMENT) == deployments
    assert [finding.code for finding in repair.active()] == ["approval-pending"]
    assert "cannot be undone" in refusal(repair.repairs.propose_undo(outcome.journal))


@pytest.mark.parametrize("to", ["0.9.2", "v0.9.2", "etcdoperator.v0.9.2"])
def test_a_version_or_a_name_chooses_the_target(repair, to):
    upgraded(repair, to="stable")
    assert f"to {FIRST.name}," in repair.repairs.propose_goal(RollbackGoal(ETCD, to)).plan.summary


@pytest.mark.parametrize(
    ("to", "cause"),
    [
        ("0.9.4", "is already at"),
        ("1.0.0", "olmconsole upgrade etcd"),
        ("0.1.0", "Cannot find a CSV of package etcd"),
        ("x", "not in any channel"),
    ],
)
def test_a_target_that_is_no_way_back_is_refused(repair, to, cause):
    upgraded(repair)
    assert cause in refusal(repair.repairs.propose_goal(RollbackGoal(ETCD, to)))


def test_a_first_install_has_no_version_before(repair):
    repair.admin.install("argocd-operator", HOME, targets=None)
    assert "--to" in refusal(repair.repairs.propose_goal(RollbackGoal(ETCD._replace(name="argocd-operator"))))


def test_a_version_that_never_ran_here_is_read_from_its_image_or_else_asked_about(repair):
    repair.admin.install("etcd", HOME)
    assert repair.repairs.propose_goal(RollbackGoal(ETCD, "0.9.2")).questions == []
    repair.session.open_images = None
    questions = repair.repairs.propose_goal(RollbackGoal(ETCD, "0.9.2")).questions
    assert "so that version was not checked" in questions[0]


def test_a_deployment_whose_selector_changed_is_replaced(repair):
    admin, subscription = repair.admin, ETCD._replace(name="jaeger")
    old = admin.install("jaeger", HOME, channel="stable-1.51.0")
    admin.switch(subscription, "stable")
    repair.fix("selector-immutable", "replace-deployment")
    admin.pause(30)
    spec = held(admin, subscription, old)
    outcome = repair.execute(repair.repairs.propose_goal(RollbackGoal(subscription)))
    assert outcome.ok, outcome.message
    assert_working(admin, subscription, old, spec)


@pytest.mark.parametrize("way", ["resume", "undo", "finish-dance"])
def test_killed_at_a_write_it_ends_on_a_version_that_works(way, tmp_path):
    for moment in count(MARKER_CREATED, 1 if os.environ.get("OLMCONSOLE_TEST_EVERY_KILL") else 5):
        repair = in_memory()
        admin, writes = repair.admin, Writes(repair.cluster)
        subscription, old = upgraded(repair, "cert-manager", "1.14.2", "stable", targets=None)
        new, repairs = admin.installed(subscription), Repairs(repair.session, tmp_path / str(moment))
        specs = {old: held(admin, subscription, old), new: admin.fields(subscription).at("spec").raw}
        writes.kill_at(moment)
        with PermissionSampler(admin.cluster, new).sampled_throughout(repair) as access:
            with suppress(Killed):
                repairs.run(repairs.propose_goal(RollbackGoal(subscription))).execute()
            writes.revive()
            admin.pause(60)
            if not repair.active("dance-unfinished"):
                break
            if way == "finish-dance":
                repair.fix("dance-unfinished")
            else:
                outcome = repairs.run(getattr(repairs, f"propose_{way}")(repairs.unfinished()[0])).execute()
                assert outcome.ok or (way, outcome.ending) == ("undo", "not-undone"), outcome.message
        (csv,) = (old._replace(name=csv["metadata"]["name"]) for csv in admin.cluster.list(kinds.CSV, HOME))
        assert (access.denied, csv if way == "resume" else old) == ([], old), f"at moment {moment}"
        assert_working(admin, subscription, csv, specs[new if way == "undo" else csv])
    assert moment > 30


def test_the_command_rolls_the_demos_crashing_upgrade_back():
    result = run("rollback", "kafka-operator", "-n", "streaming", "--scenario", "upgrades", "--dry-run")
    assert result.exit_code == 0, result.output
    assert "startingCSV: kafka-operator.v0.40.0" in result.stdout


def test_upgrade_reinstalls_only_when_asked_and_only_forwards():
    vault = ("upgrade", "vault-operator", "-n", "secrets", "--scenario", "upgrades", "--reinstall", "--dry-run")
    assert "Reinstall vault-operator as vault-operator.v1.10.0" in run(*vault, "--to", "1.10.0").stdout
    assert "is not newer" in run(*vault, "--to", "1.8.0").stdout
    assert run(*vault).exit_code == 2
