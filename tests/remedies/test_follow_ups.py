"""However a repair ends, what it offers next leads somewhere else."""

import subprocess
import sys

from msgspec import structs

from console.demo.documents import manifest
from console.engine.conditions import Equals, Exists, Raised
from console.engine.refusal import Refused
from console.engine.steps import Create, Wait
from console.model import kinds
from console.model.commands import olmconsole
from console.model.kinds import Key
from console.model.record import Ref
from console.remedies.registry import all_remedies
from tests.command import run_json
from tests.engine.test_steps import proposal
from tests.remedies.fixture import in_memory, refusal

FIRST, SECOND = (Create(manifest(kinds.SERVICE_ACCOUNT, "etcd", name), why="") for name in ("first", "second"))


def failed_plan():
    repair = in_memory("installplan-failed")
    (document,) = repair.cluster.list(kinds.INSTALL_PLAN, "etcd")
    plan = Key(kinds.INSTALL_PLAN, "etcd", document["metadata"]["name"])
    return repair, plan, Wait((Equals(Ref(plan), ("status", "phase"), ("Complete",)),), 600, why="the plan")


def about(subject, repair, *steps):
    made = proposal(repair, *steps)
    return structs.replace(made, plan=structs.replace(made.plan, subject=subject))


def test_a_run_that_ended_on_a_failed_plan_does_not_block_the_fix_for_it():
    repair, plan, wait = failed_plan()
    finding, began = repair.finding("installplan-failed"), repair.admin.clock.now()

    outcome = repair.execute(about(plan, repair, FIRST, wait))

    assert repair.admin.clock.now() - began < 60
    assert (outcome.ending, f"{plan} failed: " in outcome.message) == ("not-cured", True)
    assert [line.split()[1:3] for line in outcome.commands] == [["runs", "undo"], ["fix", finding.id]]
    repair.fix("installplan-failed", "retry-plan")


def test_a_resume_that_could_only_wait_again_is_refused_until_the_cause_is_fixed():
    repair, plan, wait = failed_plan()
    finding = repair.finding("installplan-failed")
    stopped = repair.execute(about(Key(kinds.SUBSCRIPTION, "etcd", "etcd"), repair, FIRST, wait, SECOND))
    assert stopped.ending == "stopped"

    said = refusal(repair.repairs.propose_resume(stopped.journal))

    assert all(words in said for words in (f"{plan} failed", f"runs undo {stopped.journal.id}", f"fix {finding.id}"))
    repair.fix("installplan-failed", "retry-plan")
    assert repair.execute(repair.repairs.propose_resume(stopped.journal)).ok


def test_a_wait_ends_within_seconds_of_olms_failure_and_offers_the_undo(repair):
    repair.admin.prepare("etcd")
    spec = {"name": "no-such-package", "source": "no-such-catalog", "sourceNamespace": "olm"}
    subscribe, began = Create(manifest(kinds.SUBSCRIPTION, "etcd", "etcd", spec=spec), why=""), repair.admin.clock.now()
    never = (Exists(Ref(Key(kinds.CSV, "etcd", "never"))),)
    wait = Wait(never, 600, fails_if=(Raised(subscribe.target, "ResolutionFailed"),), why="the CSV")

    outcome = repair.execute(about(subscribe.target.key, repair, subscribe, wait, SECOND))

    assert repair.admin.clock.now() - began < 15
    assert "ResolutionFailed of Subscription etcd/etcd is True" in outcome.message
    assert any("runs undo" in command for command in outcome.commands)


def test_an_approval_is_not_called_undone():
    repair = in_memory("approval-pending")
    (plan,) = (ref.key for ref in repair.finding("approval-pending").related if ref.key.kind == kinds.INSTALL_PLAN)
    outcome = repair.execute(repair.propose("approval-pending", choice=plan.name))
    assert (outcome.ok, outcome.undoable) == (True, False)

    assert "cannot be undone" in refusal(repair.repairs.propose_undo(outcome.journal))

    assert repair.cluster.get(plan)["spec"]["approved"]


def test_an_undo_that_reverses_only_a_part_says_what_stays(repair):
    repair.admin.namespace("etcd")
    repair.admin.namespace("team-a")
    journal = repair.execute(proposal(repair, FIRST, SECOND)).journal
    repair.admin.delete(SECOND.target.key)
    repair.admin.ensure(SECOND.document)

    outcome = repair.execute(repair.repairs.propose_undo(journal))

    assert (outcome.ending, str(SECOND.target.key) in outcome.message) == ("not-undone", True)
    assert repair.cluster.get(FIRST.target.key) is None


def test_a_refusal_never_names_the_fix_that_was_refused(monkeypatch):
    def circular(case):
        raise Refused("It would not help.", "To fix that cause instead, run:", olmconsole("fix", case.finding.id))

    monkeypatch.setitem(all_remedies(), "break-cycle", structs.replace(all_remedies()["break-cycle"], plan=circular))
    said = refusal(in_memory("replaces-cycle").propose("replaces-cycle"))
    assert "olmconsole fix" not in said
    assert "olmconsole explain replaces-cycle" in said


def test_a_closed_output_pipe_does_not_stop_a_run():
    hurried = (
        "import functools, console.demo.source as demo; from console.cli.main import main\n"
        "demo.DemoSource = functools.partial(demo.DemoSource, realtime=False); main()"
    )
    command = [sys.executable, "-c", hurried, "fix", "replaces-cycle", "--scenario", "replaces-cycle", "--yes"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert (process.returncode, [run["status"] for run in run_json("runs", "--demo")]) == (0, ["cured"])
