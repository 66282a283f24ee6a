import pytest

from console.demo.documents import manifest
from console.engine.documents import csv_reference
from console.model import kinds
from console.model.errors import ApiError
from console.model.kinds import Key
from console.model.parsing import key_of
from console.operations.goals import UninstallGoal
from console.session.fresh import FreshView
from tests.command import run
from tests.remedies.dancing import HOME
from tests.remedies.fixture import refusal

GATEKEEPER, ETCD = (Key(kinds.SUBSCRIPTION, HOME, name) for name in ("gatekeeper", "etcd"))
CRD = Key(kinds.CRD, "", "constraints.policy.example")
OPERATORS_OWN = (
    kinds.DEPLOYMENT, kinds.REPLICA_SET, kinds.POD, kinds.SERVICE, kinds.ENDPOINT_SLICE, kinds.SERVICE_ACCOUNT,
    kinds.ROLE, kinds.ROLE_BINDING, kinds.OPERATOR_CONDITION,
)  # fmt: skip


@pytest.fixture
def csv(repair):
    return repair.admin.install("gatekeeper", HOME)


def propose(repair, subscription=GATEKEEPER):
    return repair.repairs.propose_goal(UninstallGoal(subscription))


def create_resource(repair, **metadata):
    document = repair.admin.custom_document("gatekeeper", HOME, "main")
    return repair.admin.cluster.create(document | {"metadata": document["metadata"] | metadata})


def test_it_shows_what_remains_and_prints_the_command_for_the_crd(repair, csv):
    create_resource(repair, finalizers=["policy.example/cleanup"])
    proposal = propose(repair)
    assert "1 Constraint will remain: team-a/main." in proposal.plan.warnings
    assert any(f"kubectl delete crd {CRD.name}" in warning for warning in proposal.plan.warnings)
    assert "policy.example/cleanup" in proposal.questions[0]
    assert repair.execute(proposal).ok
    assert repair.admin.cluster.get(CRD)
    assert len(repair.admin.custom_resources("gatekeeper")) == 1


def test_custom_resources_that_cannot_be_listed_cost_one_warning(repair, csv, monkeypatch):
    def forbidden(self, resource, namespace=""):
        raise ApiError(403, "Forbidden", f"cannot list {resource.plural}")

    monkeypatch.setattr(type(FreshView(repair.session).dynamic), "list", forbidden)

    (warning,) = [text for text in propose(repair).plan.warnings if CRD.name in text]

    assert f"Could not list {CRD.name}" in warning
    assert warning.endswith(f"kubectl delete crd {CRD.name}")


def test_a_resource_that_the_csv_owns_is_kept_and_the_operator_is_gone(repair, csv):
    create_resource(repair, ownerReferences=[csv_reference(csv.name) | {"uid": repair.admin.read(csv, "metadata.uid")}])
    assert repair.execute(propose(repair)).ok
    repair.admin.pause(30)
    assert len(repair.admin.custom_resources("gatekeeper")) == 1
    left = [key_of(found) for kind in OPERATORS_OWN for found in repair.cluster.list(kind, HOME)]
    assert [key for key in left if key.name != "default"] == []


def test_a_webhook_configuration_that_also_calls_another_service_loses_only_the_operators_webhook(repair, csv):
    (own,) = repair.cluster.list(kinds.VALIDATING_WEBHOOKS)
    (hook,) = own["webhooks"]
    other = hook | {"name": "other.example", "clientConfig": {"service": {"namespace": HOME, "name": "other"}}}
    mixed = repair.admin.ensure(manifest(kinds.VALIDATING_WEBHOOKS, "", "mixed", webhooks=[hook, other]))
    assert repair.execute(propose(repair)).ok
    assert repair.cluster.get(mixed)["webhooks"] == [other]


def test_it_names_the_cluster_roles_that_olm_leaves_and_no_other(repair, csv):
    crd = repair.cluster.get(CRD)
    owner = {"apiVersion": crd["apiVersion"], "kind": kinds.CRD, "name": CRD.name, "uid": crd["metadata"]["uid"]}
    viewer = repair.admin.ensure(manifest(kinds.CLUSTER_ROLE, "", "constraints-view"))
    repair.cluster.patch(viewer, {"metadata": {"ownerReferences": [owner]}})
    repair.admin.ensure(manifest(kinds.CLUSTER_ROLE, "", "unrelated"))
    (warning,) = (warning for warning in propose(repair).plan.warnings if "cluster-wide RBAC" in warning)
    assert warning.endswith("kubectl delete clusterrole/constraints-view")


def test_what_the_operator_itself_registered_goes_and_anothers_webhook_stays(repair, csv):
    admin = repair.admin
    (own,) = admin.cluster.list(kinds.VALIDATING_WEBHOOKS)
    service = own["webhooks"][0]["clientConfig"]["service"]
    foreign = [own["webhooks"][0] | {"clientConfig": {"service": service | {"name": "other"}}}]
    admin.ensure(manifest(kinds.VALIDATING_WEBHOOKS, "", "self-made", webhooks=own["webhooks"]))
    kept = admin.ensure(manifest(kinds.VALIDATING_WEBHOOKS, "", "foreign", webhooks=foreign))
    api = admin.ensure(manifest(kinds.API_SERVICE, "", "v1.status.policy.example", spec={"service": service}))
    conversion = {"strategy": "Webhook", "webhook": {"clientConfig": {"service": service}}}
    admin.cluster.patch(CRD, {"spec": {"conversion": conversion}})
    assert repair.execute(propose(repair)).ok
    assert list(map(key_of, admin.cluster.list(kinds.VALIDATING_WEBHOOKS))) == [kept]
    assert (admin.cluster.get(api), admin.cluster.get(CRD)["spec"]["conversion"]) == (None, {"strategy": "None"})


def test_a_dependency_is_refused_and_named_when_it_is_left_behind(repair, csv):
    required = {"required": [{"name": CRD.name, "kind": "Constraint", "version": "v1"}]}
    repair.admin.cluster.patch(repair.admin.install("etcd", HOME), {"spec": {"customresourcedefinitions": required}})
    assert "requires gatekeeper, so OLM would install gatekeeper again" in refusal(propose(repair))
    assert "olmconsole uninstall gatekeeper -n team-a" in propose(repair, ETCD).plan.warnings[0]


def test_its_waiting_plan_cannot_install_it_again(repair):
    admin = repair.admin
    admin.install("etcd", HOME, startingCSV="etcdoperator.v0.9.2", installPlanApproval="Manual")
    admin.wait_for(ETCD, "status.state", "UpgradePending")
    assert repair.execute(propose(repair, ETCD)).ok
    assert [plan for plan in admin.cluster.list(kinds.INSTALL_PLAN, HOME) if not plan["spec"]["approved"]] == []


def test_stopped_before_the_csv_went_its_undo_only_relinks(repair, csv):
    uid, uninstall = repair.admin.read(csv, "metadata.uid"), repair.repairs.run(propose(repair))
    outcome = uninstall.execute(lambda update: update.text.startswith("Wait for OLM") and uninstall.abort())
    assert repair.execute(repair.repairs.propose_undo(outcome.journal)).ok
    assert repair.admin.read(repair.admin.installed(GATEKEEPER), "metadata.uid") == uid


def test_the_commands_script_deletes_no_crd():
    result = run("uninstall", "vault-operator", "-n", "secrets", "--scenario", "upgrades", "--dry-run")
    assert result.exit_code == 0, result.output
    deletions = [line.split()[2] for line in result.stdout.splitlines() if line.startswith("kubectl delete")]
    deleted = [kind.partition(".")[0] for kind in deletions]
    assert deleted[:4] == ["subscriptions", "installplans", "clusterserviceversions", "deployments"]
    assert "customresourcedefinitions" not in deleted
