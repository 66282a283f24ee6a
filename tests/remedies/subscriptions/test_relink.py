import pytest

from console.engine.steps import Relink
from console.model import kinds
from console.model.kinds import Key
from tests import builders as b
from tests.remedies.fixture import in_memory, uids
from tests.remedies.observers import Writes

CODE = "csv-unreferenced"
ETCD = Key(kinds.SUBSCRIPTION, "etcd", "etcd")
CSV = Key(kinds.CSV, "etcd", "etcdoperator.v0.9.2")


def test_nothing_is_replaced_and_upgrades_go_on(any_repair):
    admin = any_repair.admin
    admin.run_scenario(CODE)
    kept = (kinds.SUBSCRIPTION, kinds.CSV, kinds.POD)
    before = [uids(any_repair, kind, "etcd") for kind in kept]

    plan = any_repair.fix(CODE)

    assert (plan.remedy, admin.read(ETCD, "status.installedCSV")) == ("relink", CSV.name)
    assert [uids(any_repair, kind, "etcd") for kind in kept] == before
    assert "upgrade to it next" in plan.warnings[0]
    assert admin.upgrade(ETCD, "stable-0.9.4").name == "etcdoperator.v0.9.4"


def test_a_link_that_a_late_sync_wipes_out_is_made_again():
    repair = in_memory(CODE)
    wipes = [{"status": {"installedCSV": None, "currentCSV": None}}]

    def as_a_late_sync(update):
        if wipes and update.state == "waiting":
            repair.admin.cluster.patch(ETCD, wipes.pop(), status=True)

    assert repair.repairs.run(repair.propose(CODE)).execute(as_a_late_sync).ok
    assert (wipes, repair.admin.read(ETCD, "status.installedCSV")) == ([], CSV.name)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda admin: admin.cluster.patch(CSV, {"status": {"phase": "Failed"}}, status=True),
        lambda admin: admin.cluster.patch(ETCD, {"status": {"currentCSV": "etcdoperator.v0.9.4"}}, status=True),
    ],
    ids=["the CSV has failed", "OLM has chosen a CSV"],
)
def test_it_is_refused_if_no_longer_safe_and_the_dance_is_not_taken_instead(spoil):
    repair = in_memory(CODE)
    finding, writes = repair.finding(CODE), Writes(repair.cluster)
    spoil(repair.admin)
    assert "not safe to relink" in repair.refusal(finding)
    assert writes.made == []


def test_the_server_takes_the_link_on_a_subscription_that_has_no_status(clean_apiserver):
    if clean_apiserver.real_olm:
        pytest.skip("real OLM would give it a status")
    clean_apiserver.apply(b.subscription("etcd", "etcd", installed=""))
    assert Relink("etcd", {"etcd": CSV.name}, why="").dry_run(clean_apiserver.cluster)
