from console.model import kinds, names
from console.model.kinds import Key
from console.remedies.steps import Patch, SetEnv, env_values
from tests.remedies.clinic import in_memory

DEPLOYMENT = Key(kinds.DEPLOYMENT, "etcd", "etcd-operator")
NEW = Key(kinds.CSV, "etcd", "etcdoperator.v0.9.4")


def values(clinic):
    return list(env_values(clinic.stage.cluster.get(DEPLOYMENT), names.CONDITION_NAME).values())


def test_the_rival_lets_go_first_and_the_upgrade_ends():
    clinic = in_memory("condition-name-flapping")

    plan = clinic.cure("condition-name-flapping")

    assert [(type(step), step.target.key.name) for step in plan.steps] == [
        (Patch, "etcdoperator.v0.9.2"),
        (SetEnv, "etcd-operator"),
    ]
    assert values(clinic) == [NEW.name] * 3
    assert clinic.stage.wait_for(NEW, "status.phase", "Succeeded")


def test_a_missing_value_is_set_in_every_container_but_the_init_containers():
    clinic = in_memory("condition-name-wrong")
    init = [{"name": "migrate", "image": "registry.example/migrate:1"}]
    clinic.stage.cluster.patch(DEPLOYMENT, {"spec": {"template": {"spec": {"initContainers": init}}}})

    clinic.cure("condition-name-wrong")

    assert values(clinic) == [NEW.name] * 3
    assert clinic.stage.cluster.get(DEPLOYMENT)["spec"]["template"]["spec"]["initContainers"] == init


def test_it_is_refused_once_no_csv_owns_the_deployment():
    clinic = in_memory("condition-name-wrong")
    finding = clinic.finding("condition-name-wrong")
    clinic.stage.cluster.patch(DEPLOYMENT, {"metadata": {"ownerReferences": None}})
    assert "No CSV owns" in clinic.refusal(finding)
