import itertools

import pytest

from console.demo.registry import OLM_NAMESPACE
from console.engine.steps.set_env import env_values
from console.model import kinds, names
from console.model.kinds import Key
from tests.real_olm.recording import fixes

pytestmark = [pytest.mark.exclusive, pytest.mark.not_simulated("has no old olm-operator")]

CODE = "condition-name-flapping"
CONTAINERS = ("manager", "backup", "restore")
_REPORTS = itertools.count()


def report(scenario, csv):
    """As an operator does to its OperatorCondition. Old OLM answers each write by injecting that name."""
    annotations = {"test.example/report": str(next(_REPORTS))}
    if scenario.admin.cluster.get(key := csv._replace(kind=kinds.OPERATOR_CONDITION)):
        scenario.admin.cluster.patch(key, {"metadata": {"annotations": annotations}})
    scenario.admin.pause(4)


def values(scenario):
    deployment = scenario.admin.cluster.get(Key(kinds.DEPLOYMENT, scenario.namespace, scenario.name("app")))
    return set(env_values(deployment, names.CONDITION_NAME).values())


def assert_it_lasts(scenario, right, *csvs):
    admin = scenario.admin
    for csv in (*csvs, *csvs):
        report(scenario, csv)
        assert values(scenario) == {right.name}
    admin.delete(admin.pod(OLM_NAMESPACE, f"app={names.OLM_OPERATOR}"))
    admin.delete(admin.pod(scenario.namespace, f"name={scenario.name('app')}"))
    admin.pause(30)
    assert values(scenario) == {right.name}


@fixes(CODE, "settle-condition-name")
def test_old_olm_wipes_the_condition_name(scenario):
    scenario.use_old_olm()
    scenario.publish(*(scenario.bundle("app", version, containers=CONTAINERS) for version in ("1.0.0", "1.1.0")))
    subscription = scenario.install()
    csv = scenario.admin.upgrade(subscription)
    scenario.admin.wait(lambda: report(scenario, csv) or scenario.active(CODE), "the value to swing")

    scenario.fix(CODE, "settle-condition-name")

    assert_it_lasts(scenario, csv, csv)
    scenario.assert_working(subscription)


@fixes(CODE, "settle-condition-name")
def test_old_olm_swings_the_condition_name_in_an_upgrade(scenario):
    admin = scenario.admin
    scenario.use_old_olm()
    slow = scenario.bundle("app", "1.1.0", containers=CONTAINERS, ready_after=40)
    scenario.publish(scenario.bundle(containers=CONTAINERS), slow)
    subscription = scenario.install()
    old, new = scenario.csv(subscription), admin.switch(subscription, "stable")
    admin.wait_for(new, "status.phase", "Installing")
    admin.wait(lambda: report(scenario, new) or report(scenario, old) or scenario.active(CODE), "the value to swing")

    def keep_reporting(update):
        if update.state == "waiting":
            report(scenario, old)

    outcome = scenario.repairs.run(scenario.propose(CODE, "settle-condition-name")).execute(keep_reporting)

    assert outcome.ok, outcome.message
    assert_it_lasts(scenario, new, new, old)
    scenario.assert_working(subscription)
