"""What holds for every step type, and the harm that each must be unable to do."""

import shutil
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

import console
from console.demo.documents import manifest
from console.engine.documents import ref_of
from console.engine.plan import Plan, decode_hook
from console.engine.proposal import Proposal
from console.engine.steps import Adopt, Approve, Create, Delete, Patch, Relink, Restart, SetEnv, Subscribe
from console.model import kinds
from console.model.errors import ApiError
from console.model.kinds import Key
from console.model.parsing import parse_record
from tests.engine.test_dry_run import as_the_owner
from tests.remedies.fixture import uids

HOME = "team-a"
ETCD, DEPLOYMENT = Key(kinds.SUBSCRIPTION, HOME, "etcd"), Key(kinds.DEPLOYMENT, HOME, "etcd-operator")
ACCOUNT = Key(kinds.SERVICE_ACCOUNT, HOME, "wanted")


def proposal(repair, *steps):
    plan = Plan(summary="", steps=steps, remedy="test", subject=ETCD)
    return Proposal(title=plan.title, source=repair.repairs.source, plan=plan, results=(), writable=True)


def one_of_each(repair):
    csv = repair.admin.install("etcd", HOME)
    subscription, deployment = repair.cluster.get(ETCD), repair.cluster.get(DEPLOYMENT)
    again = manifest(kinds.SUBSCRIPTION, HOME, "again", spec=subscription["spec"])
    owner = {"apiVersion": subscription["apiVersion"], "kind": kinds.SUBSCRIPTION, "name": ETCD.name}
    return [
        Create(manifest(*ACCOUNT), why=""),
        Patch.of(subscription, {"spec": {"channel": "other"}}, ""),
        SetEnv.of(deployment, "NAME", "value", ""),
        Delete(subscription, why=""),
        Restart.of(parse_record(deployment), ""),
        Adopt(ref_of(deployment), owner, why=""),
        Subscribe(again, why=""),
        Approve(HOME, {ETCD.name: csv.name}, (), why=""),
        Relink(HOME, {ETCD.name: csv.name}, why=""),
    ]


def test_each_write_is_tried_on_the_server_and_changes_nothing(any_repair, monkeypatch):
    steps, cluster, sent = one_of_each(any_repair), any_repair.cluster, []
    for verb in ("create", "patch", "delete"):

        def noted(*arguments, write=getattr(cluster, verb), **options):  # noqa: B008
            sent.append(options.get("dry_run"))
            return write(*arguments, **options)

        monkeypatch.setattr(cluster, verb, noted)
    for step in steps:
        sent.clear()
        assert step.dry_run(cluster), step
        assert set(sent) == {True}, step


def test_a_plan_is_read_back_as_it_was_stored(repair):
    plan = Plan(summary="", steps=tuple(one_of_each(repair)))
    assert msgspec.json.decode(msgspec.json.encode(plan), type=Plan, dec_hook=decode_hook) == plan


def test_a_new_step_type_is_one_file(tmp_path):
    copy = shutil.copytree(Path(console.__file__).parent, tmp_path / "console")
    source = "from console.engine.steps.wait import Wait\nclass Nap(Wait, frozen=True):\n    pillows: int = 1\n"
    (copy / "engine" / "steps" / "nap.py").write_text(source)
    stored = '{"summary": "", "steps": [{"do": "nap", "why": "", "until": [], "pillows": 2}]}'
    program = (
        "import msgspec; from console.engine.plan import Plan, decode_hook\n"
        f"print(msgspec.json.decode({stored!r}, type=Plan, dec_hook=decode_hook).steps[0].pillows)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path) == b"2\n"


@pytest.mark.parametrize("status", [403, 0, 504])
def test_undo_leaves_what_someone_else_made_after_a_create_that_did_not_land(repair, monkeypatch, status):
    repair.admin.namespace(HOME)
    first, create = ACCOUNT._replace(name="first"), repair.cluster.create

    def refusing(document, **options):
        if document["metadata"]["name"] == ACCOUNT.name:
            raise ApiError(status, "", "No.")
        return create(document, **options)

    with monkeypatch.context() as patched:
        patched.setattr(repair.cluster, "create", refusing)
        stopped = repair.execute(proposal(repair, *(Create(manifest(*key), why="") for key in (first, ACCOUNT))))
    assert any("may have taken effect" in line for line in stopped.state) == (status != 403)
    theirs = repair.admin.cluster.create(manifest(*ACCOUNT))

    repair.execute(repair.repairs.propose_undo(stopped.journal))

    assert (repair.cluster.get(first), repair.cluster.get(ACCOUNT)) == (None, theirs)


def test_undo_deletes_what_the_run_created_though_the_answer_was_lost(repair, monkeypatch):
    repair.admin.namespace(HOME)
    create = repair.cluster.create

    def losing(document, **options):
        created = create(document, **options)
        if document["kind"] == ACCOUNT.kind:
            raise ApiError(0, "", "No answer.")
        return created

    with monkeypatch.context() as patched:
        patched.setattr(repair.cluster, "create", losing)
        stopped = repair.execute(proposal(repair, Create(manifest(*ACCOUNT), why="")))
    assert repair.execute(repair.repairs.propose_undo(stopped.journal)).ok
    assert repair.cluster.get(ACCOUNT) is None


def with_a_bare_pod(admin):
    """The step, the operator's pods, and a pod that was copied from one of them to debug it."""
    admin.install("etcd", HOME)
    (pod,) = admin.cluster.list(kinds.POD, HOME)
    labels = {name: value for name, value in pod["metadata"]["labels"].items() if name != "pod-template-hash"}
    bare = admin.cluster.create(manifest(kinds.POD, HOME, "debug", labels=labels, spec=pod["spec"]))
    return Restart.of(parse_record(admin.cluster.get(DEPLOYMENT)), ""), ref_of(pod).uid, ref_of(bare).uid


def test_a_restart_spares_a_bare_pod_with_the_operators_labels(any_repair):
    restart, own, bare = with_a_bare_pod(any_repair.admin)
    assert any_repair.execute(proposal(any_repair, restart)).ok
    assert uids(any_repair, kinds.POD, HOME) & {own, bare} == {bare}


def test_so_does_its_script(olm, clean_apiserver, tmp_path):
    restart, own, bare = with_a_bare_pod(olm)
    ran = as_the_owner(f"set -e\n{restart.commands()}", clean_apiserver, tmp_path)
    assert ran.returncode == 0, ran.stderr
    assert {ref_of(pod).uid for pod in olm.cluster.list(kinds.POD, HOME)} & {own, bare} == {bare}
