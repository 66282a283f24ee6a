"""Advice follows from what the objects show, and a remedy is offered only where it can work."""

import pytest

from console.analysis.wording import excerpt
from console.model import kinds, names
from tests.builders import HOME, condition, csv, deployment, merged, namespace, obj, operator_group, pod_template
from tests.checks import faults as t
from tests.checks.cases import STORED
from tests.checks.faults import NEW, OLD
from tests.observed import dumped, found

PACKAGES = "v1.packages.operators.coreos.com"
HOSTED = merged(t.api_service("True"), {"spec": {"service": {"namespace": "default", "name": "packageserver"}}})
OWNS = {"customresourcedefinitions": {"owned": [{"name": "clusters.example.com"}]}}
SERVES = {"apiservicedefinitions": {"owned": [{"group": PACKAGES[3:], "version": "v1", "containerPort": 5443}]}}


def root(*documents, **options):
    (finding,) = [finding for finding in dumped(*documents, **options).active() if not finding.caused_by]
    return finding


def test_a_long_message_keeps_its_end_where_the_cause_is():
    quoted = excerpt(f"could not install: {'wrapped again: ' * 99}no space left on device")
    assert quoted.startswith("could not install") and quoted.endswith("no space left on device") and len(quoted) < 1210


class TestPods:
    @pytest.mark.parametrize(
        ("refusal", "says", "advises"),
        [
            ("no PriorityClass with name urgent was found", "PriorityClass urgent", "Create PriorityClass urgent"),
            ('violates PodSecurity "restricted:latest": runAsNonRoot', "Pod Security", "pod-security.kubernetes.io"),
            ("exceeded quota: small, requested: cpu=1", "Quota small", f"ResourceQuota small in {HOME}"),
            ("failed quota: small: must specify limits.cpu", "requires requests or limits", "LimitRange"),
            ("unable to validate against any security context constraint", "SecurityContextConstraints", "SCC"),
            ("the moon is full", "the moon is full", "API server"),
        ],
    )
    def test_a_refusal_is_named(self, refusal, says, advises):
        refused = condition("ReplicaFailure", message=f'pods "x" is forbidden: {refusal}')
        finding = root(t.waiting_csv(), t.unavailable(csv(), refused))
        assert says in finding.message and advises in finding.advice and finding.operator_down

    @pytest.mark.parametrize(("event", "probe"), [("Liveness probe failed: timeout", True), ("Back-off", False)])
    def test_a_probe_that_kills_is_told_from_a_crash(self, event, probe):
        pod = t.pod("CrashLoopBackOff", ended="Error")
        about = {"kind": "Pod", "namespace": HOME, "name": pod["metadata"]["name"]}
        said = obj(kinds.EVENT, "e", type="Warning", involvedObject=about, message=event)
        message = root(t.waiting_csv(), t.unavailable(csv()), pod, said).message
        assert ("by its liveness probe" in message, "crash" in message) == (probe, not probe)

    def test_a_missing_secret_is_named_from_the_kubelets_event(self):
        pod = t.pod("ContainerCreating")
        about = {"kind": "Pod", "namespace": HOME, "name": pod["metadata"]["name"]}
        said = obj(kinds.EVENT, "e", type="Warning", involvedObject=about, message='secret "cert" not found')
        finding = root(t.waiting_csv(), t.unavailable(csv()), pod, said)
        assert finding.advice.startswith("Create Secret cert") and HOME in finding.advice

    def test_olm_whose_image_may_not_run_is_not_restarted(self):
        pod = t.pod("CreateContainerConfigError", "olm", of="olm-operator")
        pod["status"]["containerStatuses"][0]["state"]["waiting"]["message"] = (
            "container has runAsNonRoot and image will run as root"
        )
        finding = root(t.olm_deployment("olm-operator", 0), pod)
        assert finding.remedies == () and "runAsUser" in finding.advice

    def test_an_upgrade_that_crashes_offers_the_way_back_and_a_first_install_does_not(self):
        crash = t.pod("CrashLoopBackOff", ended="Error")
        label = {"metadata": {"labels": {f"operators.coreos.com/etcd.{HOME}": ""}}}
        upgrade = [merged(document, label) for document in t.upgrade()]
        finding = root(*upgrade, t.unavailable(csv(NEW)), crash, operator_group(), t.catalog())
        assert finding.remedies == ("rollback",) and OLD in finding.advice
        assert root(t.waiting_csv(), t.unavailable(csv()), crash).remedies == ()


class TestPlans:
    INVALID = 'CustomResourceDefinition.apiextensions.k8s.io "clusters.example.com" is invalid: '

    @pytest.mark.parametrize(
        ("message", "retried"),
        [
            (f'{INVALID}spec.scope: Invalid value: "Cluster": field is immutable', False),
            (f"{INVALID}metadata.annotations[api-approved.kubernetes.io]: Required value", False),
            ("api-server resource not found installing X x: GroupVersionKind policy/v1beta1, Kind=X", False),
            ("api-server resource not found installing X x: GroupVersionKind example.com/v1beta1, Kind=X", True),
            ('Role "r" is invalid: metadata.ownerReferences.apiVersion: Invalid value: ""', True),
            ('error finding unpacked bundle configmap for ref {x}: configmap "x" not found', False),
            ("etcdserver: request timed out", True),
        ],
    )
    def test_a_failure_that_must_recur_is_not_retried(self, message, retried):
        subscription, plan = t.failed_plan(message)
        plan["status"]["plan"] = [{"resolving": OLD, "resource": {"kind": "X", "name": "x"}}]
        findings = dumped(subscription, plan, t.lacking((kinds.SERVICE_ACCOUNT, "operator"))).active()
        offered = {remedy for finding in findings for remedy in finding.remedies}
        assert "retry-plan" in offered if retried else not offered

    def test_a_dead_conversion_webhook_is_no_invalid_resource(self):
        finding = root(
            *t.failed_plan(
                'error validating existing CRs against new CRD\'s schema for "clusters.example.com": conversion '
                'webhook for example.com/v1, Kind=Cluster failed: Post "https://x": service "etcd-service" not found'
            )
        )
        assert (finding.code, finding.facts.crd.name) == ("installplan-failed", "clusters.example.com")
        assert "No resource is invalid" in finding.message

    def test_a_crd_that_another_operator_owns_is_not_to_be_migrated(self):
        own = csv(spec=OWNS)
        finding = root(*t.failed_plan(STORED), own, csv("other.v2.0.0", "elsewhere", spec=OWNS))
        assert "elsewhere/other.v2.0.0" in finding.message and "Do not migrate" in finding.advice
        assert "Back up every object" in root(*t.failed_plan(STORED), own).advice


@pytest.mark.parametrize(("owners", "left"), [([OLD], True), ([OLD, NEW], False)])
def test_a_service_account_that_an_upgrade_left_with_the_old_csv(owners, left):
    taken = {"kind": "ServiceAccount", "name": "operator", "status": "PresentNotSatisfied"}
    taken["message"] = "Service account is owned by another ClusterServiceVersion"
    new = t.csv_in("Pending", "RequirementsNotMet", name=NEW, status={"requirementStatus": [taken]})
    account = obj(kinds.SERVICE_ACCOUNT, "operator", owners=map(csv, owners))
    finding = root(*t.upgrade(new), account, t.install_plan("Complete", NEW))
    assert (f"still owned only by {OLD}" in finding.message, bool(finding.commands)) == (left, left)


def test_a_crd_that_is_not_established_is_not_created_again():
    crd = {"kind": kinds.CRD, "name": "clusters.example.com", "status": "PresentNotAvailable"}
    crd["message"] = "CRD is present but the Established condition is False (not available)"
    waiting = t.csv_in("Pending", "RequirementsNotMet", spec=OWNS, status={"requirementStatus": [crd]})
    finding = root(t.subscribed(installed=OLD), waiting)
    assert "NamesAccepted" in finding.advice and finding.remedies == ()


def test_a_csv_that_olm_rejects_needs_another_version():
    assert "No retry can work" in root(t.csv_in("Failed", "InvalidWebhookDescription", "rules cannot")).advice


def test_a_service_account_that_another_operator_owns():
    taken = {"kind": "ServiceAccount", "name": "operator", "status": "PresentNotSatisfied"}
    taken["message"] = "Service account is owned by another ClusterServiceVersion"
    loser = t.csv_in("Pending", "RequirementsNotMet", status={"requirementStatus": [taken]})
    finding = root(t.subscribed(installed=OLD), loser, csv("vault.v1.0.0", rules=[{"verbs": ["get"]}]))
    assert "another operator, vault.v1.0.0" in finding.message and finding.remedies == ()


class TestUnpacking:
    FAILED = condition("BundleUnpackFailed", message="bundle unpacking failed. Reason: BackoffLimitExceeded")
    TRYING = condition("BundleUnpacking", reason="UnpackingInProgress")

    def pod_of(self, job, **status):
        return obj(kinds.POD, "unpack", "olm", owners=[job], status=status)

    @pytest.mark.parametrize(
        "image",
        ["example.com/vault-bundle@sha256:1", "example.com/ose-vault-operator-bundle:v2", "x/bundle:vault.v2.0.0"],
    )
    def test_the_jobs_image_tells_whose_bundle_it_is(self, image):
        neighbours = [t.subscribed(name, HOME, self.FAILED, installed=f"{name}.v1.0.0") for name in ("etcd", "vault")]
        other = t.unpack_job("example.com/etcd-backup-bundle:v1", "b")
        finding = root(*neighbours, t.unpack_job(image), other)
        assert (finding.object.key.name, [job.name for job in finding.facts.jobs]) == ("vault", ["a" * 63])

    def test_a_job_that_may_be_anothers_is_not_called_this_operators(self):
        finding = root(t.subscribed("etcd", HOME, self.FAILED), t.unpack_job("example.com/vault-bundle:v1"))
        assert finding.facts.jobs == () and "may be the one" in finding.evidence[0]

    @pytest.mark.parametrize(("waiting", "count"), [("ImagePullBackOff", 1), ("PodInitializing", 0)])
    def test_a_pod_that_cannot_pull_is_reported_before_the_deadline(self, waiting, count):
        job = t.unpack_job("example.com/etcd-bundle:v1", failed=False)
        pod = self.pod_of(job, initContainerStatuses=[{"name": "pull", "state": {"waiting": {"reason": waiting}}}])
        assert len(dumped(t.subscribed("etcd", HOME, self.TRYING, age=90), job, pod).active()) == count

    @pytest.mark.parametrize(("neighbour", "blamed"), [("other", ["etcd", "other"]), ("vault", ["vault"])])
    def test_a_pod_that_long_cannot_pull_is_suspected_unless_it_is_anothers(self, neighbour, blamed):
        job = t.unpack_job("example.com/vault-bundle:v1", failed=False)
        pulling = {"name": "pull", "state": {"waiting": {"reason": "ErrImagePull"}}}
        waiting = [t.subscribed(name, name, self.TRYING) for name in ("etcd", neighbour)]
        findings = found("bundle-unpack-failed", *waiting, job, self.pod_of(job, initContainerStatuses=[pulling]))
        assert [finding.object.key.name for finding in findings] == blamed

    def test_a_bundle_that_was_pulled_and_not_extracted_is_not_retried(self):
        job, ended = t.unpack_job("example.com/etcd-bundle:v1"), {"terminated": {"reason": "Error", "exitCode": 1}}
        pod = self.pod_of(job, phase="Failed", containerStatuses=[{"name": "extract", "state": ended}])
        finding = root(t.subscribed("etcd", HOME, self.FAILED), job, pod)
        assert "was pulled, and then the container extract failed" in finding.message and finding.remedies == ()


class TestCatalogs:
    def test_pod_security_leaves_no_pod_to_restart(self):
        status = {
            "reason": "RegistryServerError",
            "message": 'pods "x" is forbidden: violates PodSecurity "restricted"',
        }
        finding = root(t.catalog("", status=status))
        assert finding.remedies == ("set-catalog-security",) and "securityContextConfig" in finding.advice

    @pytest.mark.parametrize(
        ("refused", "advice"),
        [
            ('runAsNonRoot != true (pod or container "registry-server" must set it)', "--set-workload-user-id=true"),
            ('runAsNonRoot != true (container "proxy-init" must not set it to false)', "admission webhook"),
        ],
    )
    def test_a_catalog_that_is_restricted_already_is_not_told_to_be(self, refused, advice):
        message = f'pods "x" is forbidden: violates PodSecurity "restricted": {refused}'
        catalog = t.catalog("", status={"reason": "RegistryServerError", "message": message})
        catalog["spec"]["grpcPodConfig"] = {"securityContextConfig": "restricted"}
        finding = root(catalog)
        assert (finding.remedies, finding.commands) == ((), ()) and advice in finding.advice

    @pytest.mark.parametrize("manager", ["marketplace-operator", "helm"])
    def test_only_a_default_catalog_is_turned_off_in_operatorhub(self, manager):
        catalog = t.catalog("TRANSIENT_FAILURE", annotations={names.CATALOG_MANAGED_BY: manager})
        finding = root(catalog, t.pod("ImagePullBackOff", "olm", labels={names.CATALOG_POD: "community"}))
        assert ("OperatorHub" in finding.advice) == (manager == "marketplace-operator")

    def test_a_pod_that_is_replaced_over_and_over_is_not_one_that_is_starting(self):
        pod = t.pod("", "olm", age=2, labels={names.CATALOG_POD: "community"}, status={"phase": "Pending"})
        replaced = [merged(t.deleted(pod, 1), {"metadata": {"name": name}}) for name in "ab"]
        assert "admission webhook adds the container manager" in root(t.catalog("TRANSIENT_FAILURE"), *replaced).advice
        assert dumped(t.catalog("TRANSIENT_FAILURE"), pod, replaced[0]).active() == []

    def test_a_starting_csv_that_the_catalog_has_withdrawn(self):
        bundle = f"community/olm/stable/{OLD}"
        message = t.unsatisfiable(f"bundle {bundle} is deprecated", f"subscription etcd requires {bundle}")
        assert "spec.startingCSV, or remove it" in root(t.unresolved(message, spec={"startingCSV": OLD})).advice

    def test_a_catalog_out_of_sight_is_to_be_moved(self):
        missing = condition("CatalogSourcesUnhealthy", message="targeted catalogsource team/own missing")
        subscription = t.subscribed(spec={"source": "own", "sourceNamespace": "team"}, status={"conditions": [missing]})
        assert root(subscription, t.catalog(name="own", namespace="team")).advice.startswith("Move CatalogSource own")

    def test_a_package_that_was_dropped_is_not_a_matter_of_its_channel(self):
        gone = t.unresolved(t.unsatisfiable(t.NO_PACKAGE), "etdc", installed=OLD)
        assert root(gone).remedies == ("delete-subscription",)
        moved = root(gone, t.catalog(), t.catalog(name="mirror"), t.manifest("etdc", "mirror"))
        assert "spec.source to mirror" in moved.advice and moved.remedies[0] == "change-subscription"


class TestPlatform:
    def test_healthy_pods_that_the_api_server_cannot_reach_are_not_restarted(self):
        past = [("Failed", "InstallCheckFailed", "install timeout", 5), ("Pending", "NeedsReinstall", "", 5)]
        declared = {"deployments": ["etcd-operator"], "spec": SERVES, "phase_age": 5}
        server = t.csv_in("Installing", "InstallWaiting", "apiServices not installed", past=past, **declared)
        for api in ([], [t.api_service("False", "dial tcp 192.0.2.1:5443: i/o timeout")]):
            finding = root(server, deployment(server), *api)
            assert (finding.code, finding.remedies) == ("apiservice-unavailable", ())
            assert "TCP port 5443" in finding.advice

    @pytest.mark.parametrize(
        ("labels", "orphaned"),
        [
            ({names.OWNER: "packageserver"}, False),  # As an olm-operator of 2020 labels it when it starts.
            ({names.OWNER: "packageserver", names.OWNER_NAMESPACE: ""}, False),
            ({names.OWNER: "", names.OWNER_NAMESPACE: "olm"}, False),
            ({names.OWNER: "packageserver", names.OWNER_NAMESPACE: "olm"}, True),
        ],
    )
    def test_only_labels_that_name_a_csv_in_full_prove_it_gone(self, labels, orphaned):
        api = merged(t.api_service("False"), {"metadata": {"labels": labels}})
        finding = root(api, read=[kinds.CSV, kinds.SERVICE])
        assert ("no longer exists" in finding.advice) == orphaned
        assert finding.remedies == (("delete-leftover",) if orphaned else ("restart-apiservice",))

    def test_on_a_hosted_cluster_the_fix_lies_with_whoever_runs_it(self):
        api = merged(HOSTED, {"status": {"conditions": [condition("Available", "False", message="x509: expired")]}})
        catalog = t.catalog("TRANSIENT_FAILURE", "redhat-operators", spec={"address": "redhat-operators:50051"})
        findings = dumped(api, catalog, csv(phase=None)).active()
        assert len(findings) == 3 and all("whoever runs it" in f.advice and not f.remedies for f in findings)

    @pytest.mark.parametrize("leftover", [csv(phase=None), t.deleted(csv(), 600, names.CSV_FINALIZER)])
    def test_olm_that_is_no_longer_installed(self, leftover):
        assert "no longer installed" in root(leftover, read=[kinds.DEPLOYMENT]).message
        assert "no longer installed" not in root(leftover).message
        assert "no longer installed" not in root(leftover, t.olm_deployment("olm-operator")).message

    @pytest.mark.parametrize(("arguments", "count"), [(["--protectedCopiedCSVNamespaces", "openshift"], 1), ([], 0)])
    def test_disabled_copies_stay_in_openshift_only_where_olm_is_told_so(self, arguments, count):
        olm = merged(
            t.olm_deployment("olm-operator"), {"spec": {"template": {"spec": {"containers": [{"args": arguments}]}}}}
        )
        config = obj(kinds.OLM_CONFIG, "cluster", spec={"features": {"disableCopiedCSVs": True}})
        assert len(found("copied-csv-missing", csv(), operator_group(), namespace("openshift"), config, olm)) == count

    @pytest.mark.parametrize(
        ("message", "advises"),
        [
            ('error upgrading from version "1": found bundles in multiple catalogs with the same priority', "priority"),
            ('error upgrading from version "1": no bundles found for package "etcd"', "one of its successors"),
            ("unsupported bundle: webhookDefinitions are not supported", "No retry can work"),
        ],
    )
    def test_olm_v1_is_read_past_its_prefix(self, message, advises):
        assert advises in root(t.extension(condition("Progressing", reason="Retrying", message=message))).advice


def test_the_group_that_the_deployment_ran_under_is_kept_even_if_it_is_the_newer():
    ran = merged(
        deployment(csv()), {"spec": {"template": {"metadata": {"annotations": {names.OPERATOR_GROUP: "new"}}}}}
    )
    finding = root(operator_group("old"), operator_group("new", age=60), csv(), ran)
    assert (finding.object.key.name, finding.facts.group.name) == ("old", "new")


@pytest.mark.parametrize(("shipped", "severity"), [(True, "info"), (False, "error")])
def test_a_watch_namespace_that_the_bundle_ships_is_a_note(shipped, severity):
    pin = [{"name": "WATCH_NAMESPACE", "value": HOME}]
    declared = {"name": "etcd-operator", "spec": {"template": pod_template(None, env=pin if shipped else [])}}
    owner = csv(spec={"install": {"spec": {"deployments": [declared]}}})
    assert root(owner, deployment(owner, env=pin), operator_group()).severity == severity


@pytest.mark.parametrize(("starting", "badge"), [(OLD, "pinned"), ("etcd.v0.9.0", "approve?")])
def test_a_deliberate_pin_is_not_a_nag_to_approve(starting, badge):
    spec = {"installPlanApproval": "Manual", "startingCSV": starting}
    subscription = t.subscribed(installed=OLD, current=NEW, plan="install-a", spec=spec)
    assert root(subscription, csv(), t.install_plan("RequiresApproval", NEW)).badge == badge


@pytest.mark.parametrize(
    ("lacks", "channel", "advice", "command"),
    [
        (
            (kinds.SERVICE_ACCOUNT, "operator"),
            "gone",
            "Create the ServiceAccount again",
            "create serviceaccount operator",
        ),
        ((kinds.CRD, "clusters.example.com"), "gone", "but is not possible: ", ""),
        ((kinds.SERVICE_ACCOUNT, "operator"), "stable", "", ""),
    ],
)
def test_a_loss_with_no_plan_to_restore_it_from_has_a_way_on(lacks, channel, advice, command):
    subscription = t.subscribed(installed=OLD, spec={"channel": channel})
    (finding,) = found("requirements-not-met", subscription, t.lacking(lacks, spec=OWNS), t.catalog(), t.manifest())
    assert advice in finding.advice and finding.remedies == (() if advice else ("dance",))
    assert command in " ".join(word for offered in finding.commands for word in offered.arguments)
