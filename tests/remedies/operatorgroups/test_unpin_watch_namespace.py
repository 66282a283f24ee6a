from console.model import kinds, names
from console.model.kinds import Key
from tests.remedies.fixture import in_memory

SUBSCRIPTION = Key(kinds.SUBSCRIPTION, "cert-manager", "cert-manager")
CSV = Key(kinds.CSV, "cert-manager", "cert-manager.v1.15.0")
PIN = {"name": names.WATCH_NAMESPACE, "value": "cert-manager"}


def config(repair):
    return repair.admin.cluster.get(SUBSCRIPTION)["spec"]["config"]


def test_the_pin_is_dropped_and_the_rest_of_the_config_stays():
    repair = in_memory("target-not-watched")
    rest = {"env": [{"name": "HTTPS_PROXY", "value": "proxy.example:3128"}], "tolerations": [{"key": "infra"}]}
    repair.admin.cluster.patch(SUBSCRIPTION, {"spec": {"config": rest | {"env": [PIN, *rest["env"]]}}})

    plan = repair.fix("target-not-watched")

    assert config(repair) == rest
    assert not plan.questions


def test_a_pin_by_the_operators_author_is_overridden_only_after_a_question(repair):
    repair.admin.install("cert-manager", "cert-manager", targets=None)
    install = repair.admin.cluster.get(CSV)["spec"]["install"]
    container = install["spec"]["deployments"][0]["spec"]["template"]["spec"]["containers"][0]
    container["env"] = [PIN]
    repair.admin.cluster.patch(CSV, {"spec": {"install": install}})

    plan = repair.fix("target-not-watched")

    assert "to a fixed value itself" in plan.questions[0]
    assert names.TARGET_NAMESPACES in config(repair)["env"][0]["valueFrom"]["fieldRef"]["fieldPath"]


def test_without_a_subscription_there_is_only_advice():
    repair = in_memory("target-not-watched")
    finding = repair.finding("target-not-watched")
    repair.admin.delete(SUBSCRIPTION)
    assert "has no Subscription" in repair.refusal(finding)
