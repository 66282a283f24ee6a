from console.engine.steps import Patch, SetEnv
from console.engine.steps.set_env import env_values
from console.model import kinds, names
from console.model.kinds import Key
from tests.remedies.fixture import in_memory

DEPLOYMENT = Key(kinds.DEPLOYMENT, "etcd", "etcd-operator")
OLD = Key(kinds.CSV, "etcd", "etcdoperator.v0.9.2")
NEW = Key(kinds.CSV, "etcd", "etcdoperator.v0.9.4")


def values(repair):
    return list(env_values(repair.admin.cluster.get(DEPLOYMENT), names.CONDITION_NAME).values())


def test_the_rival_lets_go_first_and_the_upgrade_ends():
    repair = in_memory("condition-name-flapping")

    plan = repair.fix("condition-name-flapping")

    assert [(type(step), step.target.key) for step in plan.steps if step.WRITES] == [
        (Patch, OLD),
        (Patch, OLD._replace(kind=kinds.OPERATOR_CONDITION)),
        (Patch, NEW),
        (SetEnv, DEPLOYMENT),
    ]
    assert values(repair) == [NEW.name] * 3
    assert repair.admin.wait_for(NEW, "status.phase", "Succeeded")


def test_a_missing_value_is_set_in_every_container_but_the_init_containers():
    repair = in_memory("condition-name-wrong")
    init = [{"name": "migrate", "image": "registry.example/migrate:1"}]
    install = repair.admin.cluster.get(NEW)["spec"]["install"]
    install["spec"]["deployments"][0]["spec"]["template"]["spec"]["initContainers"] = init
    repair.admin.cluster.patch(NEW, {"spec": {"install": install}})

    repair.fix("condition-name-wrong")

    assert values(repair) == [NEW.name] * 3
    assert repair.admin.cluster.get(DEPLOYMENT)["spec"]["template"]["spec"]["initContainers"] == init


def test_it_is_refused_once_no_csv_owns_the_deployment():
    repair = in_memory("condition-name-wrong")
    finding = repair.finding("condition-name-wrong")
    repair.admin.cluster.patch(DEPLOYMENT, {"metadata": {"ownerReferences": None}})
    assert "No CSV owns" in repair.refusal(finding)


def test_a_csv_that_has_yet_to_take_over_keeps_its_deployments():
    repair = in_memory("condition-name-flapping")
    finding, cluster = repair.finding("condition-name-flapping"), repair.admin.cluster
    owner = cluster.get(DEPLOYMENT)["metadata"]["ownerReferences"][0]
    old_owner = owner | {"name": OLD.name, "uid": repair.admin.read(OLD, "metadata.uid")}
    cluster.patch(DEPLOYMENT, {"metadata": {"ownerReferences": [old_owner]}})

    plan = repair.repairs.propose(finding).plan

    assert [step.target.key.kind for step in plan.steps if step.WRITES] == [kinds.OPERATOR_CONDITION, kinds.DEPLOYMENT]
    assert f"{NEW.name} has not taken over the Deployment" in plan.warnings[0]
