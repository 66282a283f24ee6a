"""Whatever stops a run, the user learns how the cluster was left and how to go on."""

import errno
import os
import re
import shlex

import pytest

from console.engine import archive
from console.model import kinds
from console.model.errors import ApiError
from console.model.kinds import Key
from console.operations.goals import DanceGoal
from console.remedies.repairs import Repairs
from tests.apiserver.proxy import lose_answer, refuse
from tests.command import run, run_json
from tests.remedies.dancing import HOME, assert_working, install, propose_dance
from tests.remedies.fixture import in_memory, refusal
from tests.remedies.observers import Writes

READ_ALL = {"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list", "watch"]}


class Dance:
    def __init__(self):
        self.repair = in_memory()
        self.olm = self.repair.admin
        self.subscription, self.csv = install(self.olm, "global")
        self.spec = self.olm.fields(self.subscription).at("spec").raw
        self.repairs = self.repair.repairs
        self.writes = Writes(self.repair.cluster)

    def execute(self, tell=lambda update: None):
        return self.repairs.run(propose_dance(self.repair, self.subscription)).execute(tell)

    def assert_resumes(self, stopped):
        assert stopped.ending == "stopped"
        assert any(line.startswith("Done: ") for line in stopped.state)
        assert stopped.commands[0].startswith(f"olmconsole runs resume {stopped.journal.id} --scenario")
        assert self.repair.execute(self.repairs.propose_resume(self.repairs.unfinished()[0])).ok
        assert_working(self.olm, self.subscription, self.csv, self.spec)


@pytest.fixture
def dance():
    return Dance()


def raising(error):
    def act(*arguments):
        raise error

    return act


def fill_the_disk(monkeypatch):
    monkeypatch.setattr(archive, "_write_all", raising(OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))))


def test_no_backup_no_write(dance, monkeypatch):
    fill_the_disk(monkeypatch)
    outcome = dance.execute()
    assert (outcome.ending, outcome.state, dance.writes.made) == ("refused", ["Nothing was changed."], [])
    assert "No space left" in outcome.message
    assert list(dance.repairs.archive.folder.iterdir()) == []


def test_a_disk_that_fills_midway_stops_the_run_before_the_next_write(dance, monkeypatch):
    with monkeypatch.context() as patched:
        dance.writes.at(13, lambda: fill_the_disk(patched))
        outcome = dance.execute()
    assert "No space left" in outcome.message
    assert [verb for verb, key in dance.writes.made[7:] if key.kind != kinds.LEASE] == []
    dance.assert_resumes(outcome)


@pytest.mark.parametrize(
    ("error", "words"),
    [(KeyboardInterrupt(), "interrupted"), (ApiError(401, "Unauthorized", "The token has expired."), "Log in again")],
    ids=["ctrl-c", "expired login"],
)
def test_it_stops_with_the_state_and_the_way_on(dance, error, words):
    dance.writes.at(18, raising(error))
    outcome = dance.execute()
    assert words in outcome.message
    dance.assert_resumes(outcome)


def test_a_timeout_says_what_was_awaited_and_what_was_seen(dance):
    def stop_olm(update):
        if update.state == "done" and update.text.startswith("Approve"):
            dance.olm.break_pod(dance.olm.pod("olm", "app=olm-operator"))

    outcome = dance.execute(stop_olm)
    assert re.match(r"Timed out after \S+ waiting for cert-manager\S+ to reach phase Succeeded: ", outcome.message)
    dance.olm.delete(dance.olm.pod("olm", "app=olm-operator"))
    dance.olm.pause(30)
    dance.assert_resumes(outcome)


def test_an_object_that_is_edited_midway_is_not_deleted(dance):
    uid = dance.olm.read(dance.subscription, "metadata.uid")
    dance.writes.at(3, lambda: dance.olm.cluster.patch(dance.subscription, {"spec": {"config": {"env": []}}}))
    outcome = dance.execute()
    assert (outcome.ending, "was edited" in outcome.message) == ("stopped", True)
    assert dance.olm.read(dance.subscription, "metadata.uid") == uid


def test_a_second_repair_in_the_namespace_is_refused_while_the_first_runs(dance, tmp_path):
    refusals = []

    def try_another(update):
        if not refusals and update.text.startswith("Create temporary copies"):
            refusals.append(
                refusal(Repairs(dance.repair.session, tmp_path).propose_goal(DanceGoal(dance.subscription)))
            )

    assert dance.execute(try_another).ok
    assert "Another repair is running in namespace team-a" in refusals[0]


def test_a_run_is_never_carried_on_in_another_cluster(dance):
    dance.writes.at(14, raising(KeyboardInterrupt()))
    journal, other = dance.execute().journal, Dance()
    assert other.repairs.unfinished() == []
    for proposal in (other.repairs.propose_resume(journal), other.repairs.propose_undo(journal)):
        assert "belongs to another cluster" in refusal(proposal)


def test_a_repair_that_a_controller_undoes_is_not_called_a_cure():
    repair = in_memory("replaces-cycle")
    olm, csv = repair.admin, Key(kinds.CSV, "messaging", "broker-operator.v7.9.1")

    def put_it_back(update):
        if "confirming that" in update.text:
            olm.cluster.patch(csv, {"spec": {"replaces": csv.name}})

    outcome = repair.repairs.run(repair.propose("replaces-cycle")).execute(put_it_back)
    assert (outcome.ending, "returned after the repair" in outcome.message) == ("not-cured", True)


def test_missing_rights_are_found_before_the_first_write(olm, clean_apiserver):
    subscription, csv = install(olm, "global")
    uid = olm.read(csv, "metadata.uid")
    may_write = {"apiGroups": ["operators.coreos.com"], "resources": ["*"], "verbs": ["*"]}
    kubeconfig = clean_apiserver.limited_user([READ_ALL, may_write])
    result = run("dance", subscription.name, "-n", HOME, "--yes", "--kubeconfig", kubeconfig)
    assert result.exit_code == 1
    assert "You do not have permission to create" in result.stdout
    assert (olm.read(csv, "metadata.uid"), run_json("runs", "list")) == (uid, [])


@pytest.mark.usefixtures("short_waits")
@pytest.mark.parametrize("mishap", [refuse(401), lose_answer], ids=["expired login", "lost answer"])
def test_the_command_that_a_stopped_run_prints_finishes_it(olm, proxy, mishap):
    subscription, csv = install(olm, "namespaced")
    spec = olm.fields(subscription).at("spec").raw

    def only_the_real_one(exchange):
        (type(exchange).forward if "dryRun" in exchange.line else mishap)(exchange)

    rule = proxy.on("POST", "/subscriptions", do=only_the_real_one)
    stopped = run("dance", subscription.name, "-n", HOME, "--yes", "--kubeconfig", proxy.kubeconfig)
    rule.lift()
    assert stopped.exit_code == 2, stopped.output
    assert ("Started, and may have taken effect: Create Subscription" in stopped.stdout) == (mishap is lose_answer)
    _, *arguments = shlex.split(re.search("olmconsole runs resume .*", stopped.stdout)[0])
    resumed = run(*arguments, "--yes")
    assert resumed.exit_code == 0, resumed.output
    assert_working(olm, subscription, csv, spec)
