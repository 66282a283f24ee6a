from console.model import kinds
from console.model.cluster import Access
from console.model.kinds import Key
from console.model.parsing import key_of
from tests.remedies.fixture import in_memory

CSV = Key(kinds.CSV, "cert-manager", "cert-manager.v1.15.0")


def declared(repair, csv):
    return repair.admin.cluster.get(csv)["spec"]["install"]["spec"]["permissions"][0]["rules"]


def test_exactly_the_declared_rules_are_shown_and_granted():
    repair = in_memory("target-rbac-missing")

    plan = repair.fix("target-rbac-missing")

    rules = declared(repair, CSV)
    assert repair.admin.cluster.get(plan.steps[0].target.key)["rules"] == rules
    assert all(resource in plan.summary for rule in rules for resource in rule["resources"])
    wanted = Access(rules[0]["verbs"][0], rules[0]["apiGroups"][0], rules[0]["resources"][0], "web")
    assert repair.admin.cluster.allowed(wanted, Key(kinds.SERVICE_ACCOUNT, "cert-manager", "cert-manager"))


def test_the_grant_goes_when_the_operator_is_uninstalled():
    repair = in_memory("target-rbac-missing")
    plan = repair.fix("target-rbac-missing")
    repair.admin.uninstall(Key(kinds.SUBSCRIPTION, "cert-manager", "cert-manager"))
    assert [repair.admin.cluster.get(step.target.key) for step in plan.steps] == [None, None]


def test_a_listed_target_gets_a_role_that_belongs_to_the_copy_there(repair):
    admin = repair.admin
    csv = admin.install("grafana-operator", "observability", targets=["observability", "payments", "search"])
    admin.break_pod(admin.pod("olm", "app=olm-operator"))
    for binding in admin.cluster.list(kinds.ROLE_BINDING, "search"):
        admin.delete(key_of(binding))

    plan = repair.fix("target-rbac-missing")

    role, binding = (admin.cluster.get(step.target.key) for step in plan.steps)
    assert (role["kind"], role["metadata"]["namespace"], role["rules"]) == (kinds.ROLE, "search", declared(repair, csv))
    assert binding["subjects"][0]["namespace"] == "observability"
    assert role["metadata"]["ownerReferences"][0]["uid"] == admin.read(csv._replace(namespace="search"), "metadata.uid")


def test_an_earlier_grant_that_was_narrowed_is_put_right():
    repair = in_memory("target-rbac-missing")
    role = repair.fix("target-rbac-missing").steps[0].target.key
    repair.admin.break_pod(repair.admin.pod("olm", "app=olm-operator"))
    repair.admin.cluster.patch(role, {"rules": []})

    assert len(repair.fix("target-rbac-missing").steps) == 1
    assert repair.admin.cluster.get(role)["rules"] == declared(repair, CSV)
