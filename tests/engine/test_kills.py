"""A dance is killed before and after each of its writes. Moment 2n is just before write n, and 2n + 1 just after."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import pytest

from console.model import kinds
from console.model.kinds import Key
from tests.apiserver.waiting import eventually
from tests.command import run
from tests.remedies.dancing import HOME, OPERATORS, assert_working, dance, hold_for, install
from tests.remedies.fixture import in_memory, on_server
from tests.remedies.observers import Killed, PermissionSampler, Writes

EVERY_MOMENT = bool(os.environ.get("OLMCONSOLE_TEST_EVERY_KILL"))
# Odd, so that kills fall both before and after a write. CI takes the moments between.
STRIDE = 1 if EVERY_MOMENT or os.environ.get("CI") else 3
WAYS = ("resume", "undo")


@pytest.fixture
def fresh(monkeypatch, tmp_path_factory):
    """Gives a new cluster, and an empty archive: listing the runs reads every journal there."""

    def start():
        monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        return in_memory()

    return start


def killed(repair, writes, moment, act):
    """False if the run ended before that moment."""
    writes.kill_at(moment)
    try:
        with suppress(Killed):
            assert act().ok
            return False
        return True
    finally:
        writes.revive()


def finish(repair, subscription, way):
    repairs = repair.repairs
    (journal,) = (each for each in repairs.journals() if each.plan.subject == subscription)
    if way == "resume" and not journal.unfinished:
        return None
    proposal = repairs.propose_resume(journal) if way == "resume" else repairs.propose_undo(journal)
    outcome = repair.execute(proposal, hold=hold_for(repair))
    assert outcome.ok, outcome.message
    return outcome


def survives(olm, repair, subscription, csv, moment, way, idle=0):
    spec, writes = olm.fields(subscription).at("spec").raw, Writes(repair.cluster)
    with PermissionSampler(olm.cluster, csv).sampled_throughout(repair) as rights:
        if not killed(repair, writes, moment, lambda: dance(repair, subscription)):
            return False
        olm.pause(idle)
        last_write_was_the_lease = all(each.plan.subject != subscription for each in repair.repairs.unfinished())
        finish(repair, subscription, way)
    assert rights.denied == [], f"at moment {moment}"
    # Killed with its ending written, a run leaves only its Lease, which lapses by itself.
    if last_write_was_the_lease and (lease := olm.cluster.get(Key(kinds.LEASE, csv.namespace, "olmconsole-repair"))):
        olm.cluster.delete(Key(kinds.LEASE, csv.namespace, "olmconsole-repair"), uid=lease["metadata"]["uid"])
    assert_working(olm, subscription, csv, spec)
    return True


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("operator", [*OPERATORS, "family"])
def test_from_every_moment_in_memory(operator, way, fresh):
    for moment in count(0, STRIDE * (1 if EVERY_MOMENT or operator in ("global", "webhook") else 5)):
        repair = fresh()
        olm = repair.admin
        subscription, csv = install(olm, operator)
        family = len(olm.cluster.list(kinds.CSV, HOME))
        # Half are picked up at once, and half after the cluster has gone on by itself.
        if not survives(olm, repair, subscription, csv, moment, way, idle=(moment // 2 + moment) % 2 * 90):
            break
        olm.pause(90)
        assert repair.errors() == [], f"at moment {moment}"
        assert [each["status"]["phase"] for each in olm.cluster.list(kinds.CSV, HOME)] == ["Succeeded"] * family
    assert moment > 20


@pytest.mark.parametrize("way", WAYS)
def test_an_undo_that_is_killed_can_itself_be_finished(way, fresh):
    for moment in count(0, STRIDE):
        repair = fresh()
        olm, writes = repair.admin, Writes(repair.cluster)
        subscription, csv = install(olm, "global")
        spec = olm.fields(subscription).at("spec").raw
        writes.kill_after("delete", csv)
        with pytest.raises(Killed):
            dance(repair, subscription)
        writes.revive()
        if not killed(repair, writes, moment, lambda: finish(repair, subscription, "undo")):  # noqa: B023
            break
        if repair.repairs.unfinished():
            finish(repair, subscription, way)
            assert_working(olm, subscription, csv, spec)
    assert moment > 20


_AT_ONCE = 6
_WRITES = 15  # Of a namespaced operator's dance. A slow one also renews its Lease.
_MOMENTS = (
    [range(first, first + _AT_ONCE) for first in range(0, 2 * _WRITES + _AT_ONCE, _AT_ONCE)]
    if EVERY_MOMENT
    else [(3, 13, 15, 17, 19, 23)]
)


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("moments", _MOMENTS, ids=str)
def test_on_the_real_server(olm, clean_apiserver, moments, way):
    def survives_at(moment, csv):
        with closing(on_server(clean_apiserver.kubeconfig, csv.namespace)) as repair:
            return survives(olm, repair, Key(kinds.SUBSCRIPTION, csv.namespace, "etcd"), csv, moment, way)

    with ThreadPoolExecutor(_AT_ONCE) as threads:
        csvs = list(threads.map(lambda moment: olm.install("etcd", f"team-{moment}"), moments))
        reached = list(threads.map(survives_at, moments, csvs))
    assert all(killed for killed, moment in zip(reached, moments, strict=True) if moment < 2 * _WRITES)


@pytest.mark.usefixtures("short_waits")
@pytest.mark.parametrize("way", WAYS)
def test_the_command_itself_is_killed_with_the_csv_gone(olm, clean_apiserver, way):
    subscription, csv = install(olm, "global")
    spec, old = olm.fields(subscription).at("spec").raw, olm.read(csv, "metadata.uid")
    where = ("--kubeconfig", str(clean_apiserver.kubeconfig))
    program = (sys.executable, "-c", "from console.cli.main import main; main()")
    with subprocess.Popen([*program, "dance", subscription.name, "-n", HOME, "--yes", *where]) as process:
        try:
            eventually(lambda: olm.read(csv, "metadata.uid") != old, "the CSV to go", seconds=90)
        finally:
            process.kill()
    assert "unfinished" in run("runs", "list").stdout
    result = run("runs", way, "--yes", *where)
    assert result.exit_code == 0, result.output
    assert_working(olm, subscription, csv, spec)
