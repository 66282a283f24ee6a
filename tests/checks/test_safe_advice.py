"""No advice deletes what will come back, removes what another operator needs, or repeats a step that was tried."""

import pytest

from console.model import kinds, names
from console.reports.json_report import check_document
from tests.builders import HOME, copy_of, csv, deployment, merged, operator_group, subscription
from tests.checks import faults as t
from tests.checks.faults import NEW, OLD
from tests.observed import dumped, found

ARGO = {"annotations": {"argocd.argoproj.io/tracking-id": "platform"}}
CRD = [{"name": "clusters.example.com", "version": "v1", "kind": "Cluster"}]
OWNS, NEEDS = ({"customresourcedefinitions": {how: CRD}} for how in ("owned", "required"))


class TestManagedObjects:
    def test_any_finding_says_who_manages_its_object(self):
        seen = dumped(subscription(**ARGO), read=[kinds.OPERATOR_GROUP])
        (finding,) = check_document(seen.snapshot())["findings"]
        assert "is managed by Argo CD (Application platform)" in finding["evidence"][-1]
        assert [(found["tool"], found["name"]) for found in finding["managedBy"]] == [("argo-cd", "platform")]

    @pytest.mark.parametrize(("managed", "deleted"), [({}, "new"), (ARGO, "old")])
    def test_of_two_subscriptions_the_managed_one_is_kept(self, managed, deleted):
        spec = {"name": "etcd"}
        both = subscription("old", spec=spec), subscription("new", spec=spec, installed="", age=60, **managed)
        (finding,) = found("subscription-duplicate", *both)
        assert (finding.object.key.name, finding.remedies) == (deleted, ("delete-subscription",))

    def test_if_both_are_managed_neither_is_deleted_on_the_cluster(self):
        both = (subscription(name, spec={"name": "etcd"}, **ARGO) for name in "ab")
        (finding,) = found("subscription-duplicate", *both)
        assert finding.remedies == () and "Remove it there instead" in finding.advice

    @pytest.mark.parametrize(
        ("targets", "deleted", "remedies"), [(None, "old", ("delete-operatorgroup",)), ([HOME], "new", ())]
    )
    def test_a_managed_operatorgroup_is_kept_unless_it_changes_the_targets(self, targets, deleted, remedies):
        ran = merged(
            deployment(csv()), {"spec": {"template": {"metadata": {"annotations": {names.OPERATOR_GROUP: "old"}}}}}
        )
        groups = operator_group("old"), operator_group("new", targets=targets, age=60, **ARGO)
        (finding,) = found("operatorgroup-multiple", *groups, csv(), ran)
        assert (finding.object.key.name, finding.remedies) == (deleted, remedies)
        assert "Argo CD" in finding.advice

    def test_a_managed_subscription_to_a_copy_is_removed_at_its_source(self):
        (finding,) = found("subscription-bound-to-copy", subscription(**ARGO), copy_of(csv(namespace="global"), HOME))
        assert finding.remedies == () and "Argo CD" in finding.advice


@pytest.mark.parametrize("required", [True, False])
class TestRequiredOperators:
    def user(self, required):
        return csv("backup.v1.0.0", spec=NEEDS if required else None)

    def test_a_csv_without_a_subscription(self, required):
        documents = t.labelled(spec=OWNS), self.user(required)
        (finding,) = found("csv-without-subscription", *documents, read=[kinds.SUBSCRIPTION])
        assert ("Do not delete the CSV, because backup.v1.0.0" in finding.advice) == required

    def test_two_owners_of_one_api(self, required):
        failed = t.csv_in("Failed", "InterOperatorGroupOwnerConflict", spec=OWNS)
        (finding,) = found("api-owner-conflict", failed, csv(namespace="team", spec=OWNS), self.user(required))
        assert finding.advice.startswith(f"Uninstall CSV team/{OLD}" if required else "Keep one of the two")


@pytest.mark.parametrize(("pod_age", "tried"), [(600, True), (7200, False), (30, False)])
class TestRestarts:
    """The fault is an hour old. A restart 30 seconds ago may still help."""

    def test_olm_that_hangs(self, pod_age, tried):
        pod = t.pod("", "olm", of="olm-operator", ready=True, age=pod_age)
        (finding,) = found("olm-stalled", t.olm_deployment("olm-operator"), pod, csv(phase=None))
        assert finding.remedies == (() if tried else ("restart-olm",))

    def test_an_api_that_is_unavailable(self, pod_age, tried):
        served = {"apiservicedefinitions": {"owned": [{"group": "packages.operators.coreos.com", "version": "v1"}]}}
        server = csv(deployments=["etcd-operator"], spec=served)
        documents = server, deployment(server), t.pod(ready=True, age=pod_age), t.api_service("False", "500")
        (finding,) = found("apiservice-unavailable", *documents)
        assert finding.remedies == (() if tried else ("restart-apiservice",))


class TestWhyAPlanIsManual:
    WAITING = t.subscribed(installed=OLD, current=NEW, plan="install-a"), csv(), t.install_plan("RequiresApproval", NEW)

    def test_the_subscription_was_manual_when_it_was_made(self):
        (finding,) = found("approval-pending", *self.WAITING)
        assert "while it was Manual" in finding.message

    def test_another_subscription_is_manual(self):
        other = t.subscribed("vault", installed="vault.v1", spec={"installPlanApproval": "Manual"})
        assert "from Subscription vault" in found("approval-pending", *self.WAITING, other)[0].message

    def test_the_other_subscriptions_were_not_read(self):
        (finding,) = found("approval-pending", *self.WAITING, unread=[kinds.SUBSCRIPTION])
        assert "which was not read" in finding.message


@pytest.mark.parametrize(("channel", "suspected"), [("old", True), ("stable", False)])
def test_a_possible_dependency_on_an_older_channel_is_named_and_no_reinstall_is_offered(channel, suspected):
    vault = t.manifest("vault", old=["vault.v1.0.0"], stable=["vault.v2.0.0"])
    for entry in vault["status"]["channels"]:
        entry["currentCSVDesc"] = {"version": entry["currentCSV"].partition(".v")[2]}
    head = "vault.v1.0.0" if channel == "old" else "vault.v2.0.0"
    other = t.subscribed("vault", installed=head, spec={"channel": channel}), csv(head), vault
    (finding,) = found("upgrade-stranded", t.subscribed(installed=OLD), csv(), t.catalog(), t.manifest(), *other)
    assert any("That dependency may be vault" in line for line in finding.evidence) == suspected
    assert finding.remedies == () and "reinstall" not in finding.advice
