from console.model import kinds
from console.model.cluster import Access
from console.model.kinds import Key
from console.model.parsing import key_of
from tests.remedies.clinic import in_memory

CSV = Key(kinds.CSV, "cert-manager", "cert-manager.v1.15.0")


def declared(clinic, csv):
    return clinic.stage.cluster.get(csv)["spec"]["install"]["spec"]["permissions"][0]["rules"]


def test_exactly_the_declared_rules_are_shown_and_granted():
    clinic = in_memory("target-rbac-missing")

    plan = clinic.cure("target-rbac-missing")

    rules = declared(clinic, CSV)
    assert clinic.stage.cluster.get(plan.steps[0].target.key)["rules"] == rules
    assert all(resource in plan.summary for rule in rules for resource in rule["resources"])
    wanted = Access(rules[0]["verbs"][0], rules[0]["apiGroups"][0], rules[0]["resources"][0], "web")
    assert clinic.stage.cluster.allowed(wanted, Key(kinds.SERVICE_ACCOUNT, "cert-manager", "cert-manager"))


def test_the_grant_goes_when_the_operator_is_uninstalled():
    clinic = in_memory("target-rbac-missing")
    plan = clinic.cure("target-rbac-missing")
    clinic.stage.uninstall(Key(kinds.SUBSCRIPTION, "cert-manager", "cert-manager"))
    assert [clinic.stage.cluster.get(step.target.key) for step in plan.steps] == [None, None]


def test_a_listed_target_gets_a_role_that_belongs_to_the_copy_there(clinic):
    stage = clinic.stage
    csv = stage.install("grafana-operator", "observability", targets=["observability", "payments", "search"])
    stage.break_pod(stage.pod("olm", "app=olm-operator"))
    for binding in stage.cluster.list(kinds.ROLE_BINDING, "search"):
        stage.delete(key_of(binding))

    plan = clinic.cure("target-rbac-missing")

    role, binding = (stage.cluster.get(step.target.key) for step in plan.steps)
    assert (role["kind"], role["metadata"]["namespace"], role["rules"]) == (kinds.ROLE, "search", declared(clinic, csv))
    assert binding["subjects"][0]["namespace"] == "observability"
    assert role["metadata"]["ownerReferences"][0]["uid"] == stage.read(csv._replace(namespace="search"), "metadata.uid")


def test_an_earlier_grant_that_was_narrowed_is_put_right():
    clinic = in_memory("target-rbac-missing")
    role = clinic.cure("target-rbac-missing").steps[0].target.key
    clinic.stage.break_pod(clinic.stage.pod("olm", "app=olm-operator"))
    clinic.stage.cluster.patch(role, {"rules": []})

    assert len(clinic.cure("target-rbac-missing").steps) == 1
    assert clinic.stage.cluster.get(role)["rules"] == declared(clinic, CSV)
