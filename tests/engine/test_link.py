"""Links are written until OLM has read them, whatever it writes over them meanwhile."""

from console.engine.steps import Relink
from console.model import kinds
from console.model.kinds import Key
from tests.engine.test_steps import HOME, proposal

PACKAGES = ("etcd", "grafana-operator", "keycloak-operator")


def made_again(admin):
    csvs = {package: admin.install(package, HOME).name for package in PACKAGES}
    for package in PACKAGES:
        admin.delete(Key(kinds.SUBSCRIPTION, HOME, package))
    for package in PACKAGES:
        admin.subscribe(package, HOME)
    admin.pause(10)
    return csvs


def installed(admin):
    return {name: admin.read(Key(kinds.SUBSCRIPTION, HOME, name), "status.installedCSV") for name in PACKAGES}


def test_links_that_are_overwritten_are_written_again(repair):
    csvs, overwrites = made_again(repair.admin), list(PACKAGES * 2)
    assert set(installed(repair.admin).values()) == {""}

    def overwrite(update):
        if update.state == "waiting" and overwrites:
            unlinked = {"status": {"installedCSV": None, "currentCSV": None, "state": None}}
            repair.admin.cluster.patch(Key(kinds.SUBSCRIPTION, HOME, overwrites.pop()), unlinked, status=True)

    outcome = repair.repairs.run(proposal(repair, Relink(HOME, csvs, why=""))).execute(overwrite)

    assert (outcome.ok, overwrites, installed(repair.admin)) == (True, [], csvs)


def test_a_subscription_that_has_moved_on_is_not_taken_back(repair):
    csv = repair.admin.install("etcd", HOME)
    assert repair.execute(proposal(repair, Relink(HOME, {"etcd": "etcdoperator.v0.9.2"}, why=""))).ok
    assert installed(repair.admin)["etcd"] == csv.name


def test_a_subscription_that_was_replaced_is_not_linked(repair):
    csvs = made_again(repair.admin)
    outcome = repair.execute(proposal(repair, Relink(HOME, csvs, {"etcd": "another-uid"}, why="")))
    assert (outcome.ending, installed(repair.admin)["etcd"]) == ("refused", "")
