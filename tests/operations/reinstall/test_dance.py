import pytest

from console.demo.packages import CHILDREN
from console.engine.steps import Restart
from console.model import kinds
from console.model.kinds import Key
from console.model.subscription import Subscription
from tests.remedies.dancing import OPERATORS, assert_working, dance, install, propose_dance, uids
from tests.remedies.fixture import in_memory, refusal
from tests.remedies.observers import PermissionSampler, Writes, leftovers

HOME = "team-a"
ETCD = Key(kinds.SUBSCRIPTION, HOME, "etcd")


@pytest.fixture
def etcd():
    """An Automatic Subscription at the head of a channel that ends at 0.9.2."""
    repair = in_memory()
    repair.admin.install("etcd", HOME, channel="stable-0.9.2")
    return repair


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.keeps_graces
def test_access_is_never_denied_and_nothing_that_runs_is_replaced(any_repair, operator):
    olm, repair = any_repair.admin, any_repair
    subscription, csv = install(olm, operator)
    package = subscription.name
    if operator != "webhook":
        olm.custom_resource(package, HOME, "main")
    resources, deployments, old = olm.custom_resources(package), uids(olm, kinds.DEPLOYMENT), uids(olm, kinds.CSV)
    spec = olm.fields(subscription).at("spec").raw
    with PermissionSampler(olm.cluster, csv).sampled_throughout(repair) as rights:
        assert dance(repair, subscription).ok
    assert rights.samples > 5
    assert rights.denied == []
    assert_working(olm, subscription, csv, spec)
    assert uids(olm, kinds.CSV).isdisjoint(old)
    assert uids(olm, kinds.DEPLOYMENT) == deployments
    assert olm.custom_resources(package) == resources


def test_the_runbooks_dance_does_deny_access():
    repair = in_memory()
    olm = repair.admin
    subscription, csv = install(olm, "global")
    with PermissionSampler(olm.cluster, csv).sampled_throughout(repair) as rights:
        olm.runbook_dance(subscription)
    assert rights.denied


@pytest.mark.keeps_graces
def test_a_parent_that_keeps_its_uid_ends_with_every_uid_matching(any_repair):
    olm, repair = any_repair.admin, any_repair
    parent = olm.install_family(HOME)
    old, pods = olm.read(parent, "metadata.uid"), {each: olm.pod(HOME, f"name={each}") for each in CHILDREN}
    assert dance(repair, parent).ok
    family = uids(olm, kinds.SUBSCRIPTION)
    olm.pause(15)
    live = olm.read(parent, "metadata.uid")
    assert live != old
    for child in CHILDREN:
        key = Key(kinds.SUBSCRIPTION, HOME, child)
        for owned in (key, olm.installed(key)):
            assert [each.text("uid") for each in olm.fields(owned).at("metadata").each("ownerReferences")] == [live]
        assert olm.cluster.get(pods[child])
    assert uids(olm, kinds.SUBSCRIPTION) == family
    assert repair.active() == []
    assert leftovers(olm.cluster) == []


@pytest.mark.keeps_graces
def test_the_runbooks_dance_on_that_parent_ends_in_the_loop(any_repair):
    olm, repair = any_repair.admin, any_repair
    olm.runbook_dance(olm.install_family(HOME))
    olm.wait(lambda: repair.active("recreate-loop"), "the loop")
    assert repair.active("stale-owner-uid")


def test_a_parent_whose_children_loop_is_sent_to_the_restart():
    repair = in_memory("recreate-loop")
    why = refusal(propose_dance(repair, Key(kinds.SUBSCRIPTION, "openshift-storage", "odf-operator")))
    assert f"olmconsole fix {repair.active('stale-owner-uid')[0].id}" in why


@pytest.mark.parametrize(("verb", "restarted"), [("*", True), ("get", False)])
def test_an_operator_that_may_create_subscriptions_is_restarted_though_it_has_no_child(etcd, verb, restarted):
    olm = etcd.admin
    rules = [{"apiGroups": ["*"], "resources": ["subscriptions"], "verbs": [verb]}]
    permissions = {"clusterPermissions": [{"serviceAccountName": "etcd-operator", "rules": rules}]}
    olm.cluster.patch(olm.installed(ETCD), {"spec": {"install": {"spec": permissions}}})
    assert any(isinstance(step, Restart) for step in propose_dance(etcd, ETCD).plan.steps) == restarted


@pytest.mark.parametrize(
    "code", ["csv-unreferenced", "installplan-failed", "requirements-not-met", "subscription-stalled"]
)
def test_it_cures_the_faults_that_name_it(code):
    repair = in_memory(code)
    assert repair.execute(repair.propose(code, "dance")).ok
    repair.session.source.clock.sleep(600)
    assert repair.errors() == []


def test_the_version_stays_although_the_channel_leads_on(etcd):
    olm = etcd.admin
    olm.delete(ETCD)
    olm.subscribe("etcd", HOME, channel="stable", config={"env": [{"name": "LEVEL", "value": "debug"}]})
    olm.pause(40)
    spec = olm.fields(ETCD).at("spec").raw
    assert dance(etcd, ETCD).ok
    olm.pause(60)
    assert_working(olm, ETCD, Key(kinds.CSV, HOME, "etcdoperator.v0.9.2"), spec)
    assert [each.code for each in etcd.active()] == ["approval-pending"]


def test_what_olm_and_kubectl_noted_on_the_old_subscription_is_dropped(etcd):
    olm = etcd.admin
    noted = {"olm.generated-by": "install-x", "kubectl.kubernetes.io/last-applied-configuration": "{}", "team": "a"}
    olm.cluster.patch(ETCD, {"metadata": {"annotations": noted}})
    assert dance(etcd, ETCD).ok
    assert olm.fields(ETCD).at("metadata").mapping("annotations") == {"team": "a"}


def test_a_subscription_that_its_manager_re_creates_is_pinned_and_not_fought_over(etcd):
    olm = etcd.admin
    olm.cluster.patch(ETCD, {"metadata": {"annotations": {"argocd.argoproj.io/tracking-id": "app"}}})
    proposal, theirs = propose_dance(etcd, ETCD), []
    assert any("Argo CD" in each.text for each in proposal.results)

    def as_argo(update):
        if not theirs and olm.cluster.get(ETCD) is None:
            theirs.append(olm.read(olm.subscribe("etcd", HOME, channel="stable"), "metadata.uid"))

    assert etcd.repairs.run(proposal).execute(as_argo).ok
    assert [olm.read(ETCD, "metadata.uid")] == theirs
    assert olm.read(ETCD, "status.installedCSV") == "etcdoperator.v0.9.2"


def test_a_status_that_olm_carries_over_from_the_old_subscription_does_not_stall_it(etcd):
    olm = etcd.admin
    late = [{"status": olm.fields(ETCD).at("status").raw | {"state": "UpgradePending"}}]

    def as_a_late_sync(update):
        if late and update.text.startswith("Approve"):
            olm.cluster.patch(ETCD, late.pop(), status=True)

    assert etcd.repairs.run(propose_dance(etcd, ETCD)).execute(as_a_late_sync).ok
    assert not late


def test_a_plan_that_carries_a_neighbours_upgrade_is_not_approved_and_undo_needs_none(etcd):
    olm = etcd.admin
    neighbour = olm.install("grafana-operator", HOME, channel="stable-5.8.0", installPlanApproval="Manual")
    spec, repairs = olm.fields(ETCD).at("spec").raw, etcd.repairs

    def release_an_upgrade(update):
        if update.text.startswith("Delete CSV"):
            olm.switch(Key(kinds.SUBSCRIPTION, HOME, "grafana-operator"), "stable")

    outcome = repairs.run(propose_dance(etcd, ETCD)).execute(release_an_upgrade)
    assert outcome.ending == "stopped"
    assert "would also install grafana-operator.v5.9.2" in outcome.message
    assert etcd.execute(repairs.propose_undo(outcome.journal)).ok
    assert_working(olm, ETCD, Key(kinds.CSV, HOME, "etcdoperator.v0.9.2"), spec)
    assert olm.read(neighbour, "status.phase") == "Succeeded"


def test_a_neighbours_waiting_upgrade_refuses_it_beforehand(etcd):
    olm = etcd.admin
    olm.install("grafana-operator", HOME, startingCSV="grafana-operator.v5.8.0", installPlanApproval="Manual")
    assert "waiting for grafana-operator.v5.9.2" in refusal(propose_dance(etcd, ETCD))


def test_of_an_upgrade_in_flight_both_csvs_go_and_the_running_one_comes_back():
    repair = in_memory()
    olm = repair.admin
    old = olm.install("etcd", HOME, channel="stable-0.9.2")
    new = olm.cluster.get(old)
    new["metadata"] = {"name": "etcdoperator.v0.9.4", "namespace": HOME, "labels": new["metadata"]["labels"]}
    new["spec"] |= {"version": "0.9.4", "replaces": old.name}
    new["spec"]["install"]["spec"]["permissions"][0]["rules"][0]["verbs"] = ["impersonate"]
    olm.cluster.create(new)
    olm.cluster.patch(ETCD, {"status": {"currentCSV": "etcdoperator.v0.9.4", "state": "UpgradePending"}}, status=True)
    olm.pause(400)
    assert dance(repair, ETCD).ok
    assert [each["metadata"]["name"] for each in olm.cluster.list(kinds.CSV, HOME)] == [old.name]


def _kill_catalog(olm):
    olm.break_pod(olm.pod("olm", "olm.catalogSource=community-operators"))
    state = "status.connectionState.lastObservedState"
    olm.wait_for(Key(kinds.CATALOG_SOURCE, "olm", "community-operators"), state, "TRANSIENT_FAILURE")


def _withdraw_version(olm):
    olm.registry.withdrawn.add("etcdoperator.v0.9.2")
    olm.delete(olm.pod("olm", "olm.catalogSource=community-operators"))
    olm.wait(lambda: "etcdoperator.v0.9.2" not in str(olm.cluster.list(kinds.PACKAGE_MANIFEST)), "the new catalog")
    state = "status.connectionState.lastObservedState"
    olm.wait_for(Key(kinds.CATALOG_SOURCE, "olm", "community-operators"), state, "READY")


def _withhold_image(olm):
    pod = olm.pod(HOME, "")
    olm.registry.withheld.update(each.text("image") for each in olm.fields(pod).at("spec").each("containers"))
    olm.delete(pod)
    olm.wait(lambda: "ImagePull" in str(olm.cluster.list(kinds.POD, HOME)), "the pull to fail")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (_kill_catalog, "CatalogSource olm/community-operators does not answer"),
        (_withdraw_version, "etcdoperator.v0.9.2 is no longer in channel stable"),
        (_withhold_image, "cannot pull its image"),
        (lambda olm: olm.group(HOME, [HOME], "second"), "has 2 OperatorGroups"),
    ],
    ids=["dead catalog", "version gone", "cannot pull", "two groups"],
)
@pytest.mark.keeps_graces
def test_a_dance_that_cannot_help_is_refused_with_the_real_cause(any_repair, spoil, cause):
    olm, repair = any_repair.admin, any_repair
    olm.install("etcd", HOME, startingCSV="etcdoperator.v0.9.2", installPlanApproval="Manual")
    assert propose_dance(repair, ETCD).runnable
    spoil(olm)
    writes = Writes(repair.cluster)
    assert cause in refusal(propose_dance(repair, ETCD))
    assert writes.made == []


@pytest.mark.parametrize("code", ["olm-stalled", "selector-immutable", "condition-name-flapping"])
def test_a_fault_that_has_another_cure_refuses_it(code):
    repair = in_memory(code)
    with repair.session.reading() as view:
        faulty = repair.active(code)[0].object.key.namespace
        key = (view.all(Subscription, faulty) or view.all(Subscription))[0].key
    assert code in refusal(propose_dance(repair, key))


@pytest.mark.parametrize("kind", [kinds.SUBSCRIPTION, kinds.CSV])
@pytest.mark.keeps_graces
def test_an_object_replaced_between_plan_and_run_is_not_touched(any_repair, kind):
    olm, repair = any_repair.admin, any_repair
    csv = olm.install("etcd", HOME)
    proposal, key = propose_dance(repair, ETCD), ETCD if kind == kinds.SUBSCRIPTION else csv
    document = olm.cluster.get(key)
    olm.delete(key, "Orphan")
    olm.cluster.create(document | {"metadata": {"name": key.name, "namespace": HOME}})
    writes = Writes(repair.cluster)
    outcome = repair.execute(proposal)
    assert outcome.ending == "refused"
    assert f"{key} was replaced" in outcome.message
    assert writes.made == []


def test_undo_restores_the_operator_after_the_catalog_has_died_midway(etcd):
    olm, repairs = etcd.admin, etcd.repairs
    csv, spec, pod = olm.installed(ETCD), olm.fields(ETCD).at("spec").raw, olm.pod(HOME, "")

    def break_catalog(update):
        if update.state == "done" and update.text.startswith("Delete CSV"):
            _kill_catalog(olm)

    with PermissionSampler(olm.cluster, csv).sampled_throughout(etcd) as rights:
        outcome = repairs.run(propose_dance(etcd, ETCD)).execute(break_catalog)
        assert "ResolutionFailed" in outcome.message
        assert [line.split()[2:4] for line in outcome.commands[:2]] == [
            [verb, outcome.journal.id] for verb in ("resume", "undo")
        ]
        assert etcd.execute(repairs.propose_undo(outcome.journal)).ok
    assert rights.denied == []
    assert_working(olm, ETCD, csv, spec)
    assert olm.cluster.get(pod)


def test_undo_of_a_finished_dance_takes_no_later_upgrade_back(etcd):
    outcome = dance(etcd, ETCD)
    etcd.admin.upgrade(ETCD)
    proposal = etcd.repairs.propose_undo(outcome.journal)
    assert proposal.plan.steps == ()


def test_what_cannot_be_bridged_is_asked_about(etcd):
    olm = etcd.admin
    hook = {"type": "ConversionWebhook", "generateName": "c.example", "conversionCRDs": ["clusters.etcd.example"]}
    assert propose_dance(etcd, ETCD).questions == []
    olm.cluster.patch(olm.installed(ETCD), {"spec": {"webhookdefinitions": [hook]}})
    assert "clusters.etcd.example" in propose_dance(etcd, ETCD).risks[0]
