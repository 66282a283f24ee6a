"""The faults that turn up most in the field. None of them needs a faulty controller."""

from console.demo.controllers.subscriptions import OLM_NAMESPACE
from console.demo.controllers.unpack import TIMEOUT_ANNOTATION
from console.demo.documents import manifest, merged
from console.demo.packages import PACKAGES
from console.demo.scenarios.founding import Scene, old_etcd
from console.demo.stage import Stage
from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import key_of


def csv_unreferenced(stage: Stage) -> Scene:
    subscription = old_etcd(stage)
    yield
    stage.delete(subscription)
    stage.pause(3)  # Any sooner, and real OLM may write the old Subscription's status onto the new one.
    stage.wait_for_condition(stage.subscribe("etcd", "etcd", channel="stable-0.9.2"), "ResolutionFailed")


def catalog_unreachable(stage: Stage) -> Scene:
    subscription = old_etcd(stage)
    yield
    stage.break_pod(stage.pod(OLM_NAMESPACE, f"{names.CATALOG_POD}=community-operators"))
    stage.wait_for_condition(subscription, "ResolutionFailed")


def operator_not_in_catalog(stage: Stage) -> Scene:
    stage.prepare("etcd")
    yield
    stage.wait_for_condition(stage.subscribe("etcd", "etcd", channel="stabel"), "ResolutionFailed")


def deployment_not_ready(stage: Stage) -> Scene:
    subscription = old_etcd(stage)
    yield
    stage.registry.withheld.add(PACKAGES["etcd"][1].image)
    stage.wait_for(stage.switch(subscription, "stable-0.9.4"), "status.reason", "InstallWaiting")
    stage.pause(3)


def bundle_unpack_failed(stage: Stage) -> Scene:
    stage.prepare("databases")
    timeout = {TIMEOUT_ANNOTATION: f"{round(30 * stage.world.pace)}s"}
    stage.cluster.patch(Key(kinds.OPERATOR_GROUP, "databases", "databases"), {"metadata": {"annotations": timeout}})
    yield
    image = PACKAGES["postgres-operator"][-1].bundle_image
    stage.registry.withheld.add(image)
    stage.wait_for_condition(stage.subscribe("postgres-operator", "databases"), "BundleUnpackFailed")
    stage.registry.withheld.remove(image)


def approval_pending(stage: Stage) -> Scene:
    stage.install("postgres-operator", "databases", installPlanApproval="Manual")
    yield
    stage.wait_for_condition(stage.subscribe("etcd", "databases"), "InstallPlanPending")


def operatorgroup_multiple(stage: Stage) -> Scene:
    csv = stage.install("etcd", "etcd")
    yield
    stage.group("etcd", ["etcd"], "etcd-x7k2p")
    stage.wait_for(csv, "status.reason", "TooManyOperatorGroups")


def install_mode_unsupported(stage: Stage) -> Scene:
    stage.prepare("cert-manager")
    yield
    csv = stage.wait_for(stage.subscribe("cert-manager", "cert-manager"), "status.installedCSV")
    stage.wait_for(Key(kinds.CSV, "cert-manager", csv), "status.reason", "UnsupportedOperatorGroup")


def selector_immutable(stage: Stage) -> Scene:
    stage.install("jaeger", "tracing", channel="stable-1.51.0")
    yield
    head = stage.switch(Key(kinds.SUBSCRIPTION, "tracing", "jaeger"), "stable")
    stage.wait_for(head, "status.reason", "InstallComponentFailed")


def requirements_not_met(stage: Stage) -> Scene:
    csv = stage.install("etcd", "etcd")
    yield
    for binding in stage.cluster.list(kinds.CLUSTER_ROLE_BINDING, selector=f"{names.OWNER}={csv.name}"):
        stage.delete(key_of(binding))
    stage.wait_for(csv, "status.phase", "Pending")


def installplan_failed(stage: Stage) -> Scene:
    """A RoleBinding is in the way, with the name that the plan wants and another role."""
    stage.install("etcd", "etcd")
    binding = stage.cluster.list(kinds.ROLE_BINDING, "etcd", names.OWNER)[0]
    stage.uninstall(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))
    stage.wait_until_gone(key_of(binding))
    obstacle = stage.ensure(manifest(*key_of(binding), roleRef=merged(binding["roleRef"], {"name": "legacy"})))
    yield
    stage.wait_for_condition(stage.subscribe("etcd", "etcd"), "InstallPlanFailed")
    stage.delete(obstacle)


def operatorgroup_missing(stage: Stage) -> Scene:
    stage.namespace("etcd")
    yield
    stage.wait_for(stage.subscribe("etcd", "etcd"), "status.lastUpdated")


def subscription_stalled(stage: Stage) -> Scene:
    csv = stage.install("etcd", "etcd")
    yield
    stage.delete(csv)
    stage.wait_for(Key(kinds.SUBSCRIPTION, "etcd", "etcd"), "status.state", "UpgradePending")


def subscription_duplicate(stage: Stage) -> Scene:
    stage.install("etcd", "etcd")
    yield
    stage.wait_for_condition(stage.subscribe("etcd", "etcd", called="etcd-from-helm"), "ResolutionFailed")


def olm_stalled(stage: Stage) -> Scene:
    stage.prepare("etcd")
    yield
    stage.break_pod(stage.pod(OLM_NAMESPACE, f"app={names.CATALOG_OPERATOR}"))
    stage.pause(1)
    stage.subscribe("etcd", "etcd")
