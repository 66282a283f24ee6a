"""The commonest faults of installs and upgrades. None of them needs a faulty controller."""

from console.demo.admin import ClusterAdmin
from console.demo.documents import manifest, merged
from console.demo.packages import PACKAGES
from console.demo.registry import OLM_NAMESPACE
from console.demo.scenarios.controller_bugs import FaultSteps, old_etcd
from console.model import kinds, names
from console.model.kinds import Key
from console.model.parsing import key_of


def csv_unreferenced(admin: ClusterAdmin) -> FaultSteps:
    subscription = old_etcd(admin)
    yield
    admin.delete(subscription)
    admin.pause(3)  # Any sooner, and real OLM may write the old Subscription's status onto the new one.
    admin.wait_for_condition(admin.subscribe("etcd", "etcd", channel="stable-0.9.2"), "ResolutionFailed")


def catalog_unreachable(admin: ClusterAdmin) -> FaultSteps:
    subscription = old_etcd(admin)
    yield
    admin.break_pod(admin.pod(OLM_NAMESPACE, f"{names.CATALOG_POD}=community-operators"))
    admin.wait_for_condition(subscription, "ResolutionFailed")


def operator_not_in_catalog(admin: ClusterAdmin) -> FaultSteps:
    admin.prepare("etcd")
    yield
    admin.wait_for_condition(admin.subscribe("etcd", "etcd", channel="stabel"), "ResolutionFailed")


def deployment_not_ready(admin: ClusterAdmin) -> FaultSteps:
    subscription = old_etcd(admin)
    yield
    admin.registry.withheld.add(PACKAGES["etcd"][1].image)
    admin.wait_for(admin.switch(subscription, "stable-0.9.4"), "status.reason", "InstallWaiting")
    admin.pause(3)


def bundle_unpack_failed(admin: ClusterAdmin) -> FaultSteps:
    admin.prepare("databases")
    timeout = {names.UNPACK_TIMEOUT: f"{round(30 * admin.world.pace)}s"}
    admin.cluster.patch(Key(kinds.OPERATOR_GROUP, "databases", "databases"), {"metadata": {"annotations": timeout}})
    yield
    image = PACKAGES["postgres-operator"][-1].bundle_image
    admin.registry.withheld.add(image)
    admin.wait_for_condition(admin.subscribe("postgres-operator", "databases"), "BundleUnpackFailed")
    admin.registry.withheld.remove(image)


def approval_pending(admin: ClusterAdmin) -> FaultSteps:
    admin.install("postgres-operator", "databases", installPlanApproval="Manual")
    yield
    admin.wait_for_condition(admin.subscribe("etcd", "databases"), "InstallPlanPending")


def operatorgroup_multiple(admin: ClusterAdmin) -> FaultSteps:
    csv = admin.install("etcd", "etcd")
    yield
    admin.group("etcd", ["etcd"], "etcd-x7k2p")
    admin.wait_for(csv, "status.reason", "TooManyOperatorGroups")


def install_mode_unsupported(admin: ClusterAdmin) -> FaultSteps:
    admin.prepare("cert-manager")
    yield
    csv = admin.wait_for(admin.subscribe("cert-manager", "cert-manager"), "status.installedCSV")
    admin.wait_for(Key(kinds.CSV, "cert-manager", csv), "status.reason", "UnsupportedOperatorGroup")


def selector_immutable(admin: ClusterAdmin) -> FaultSteps:
    admin.install("jaeger", "tracing", channel="stable-1.51.0")
    yield
    head = admin.switch(Key(kinds.SUBSCRIPTION, "tracing", "jaeger"), "stable")
    admin.wait_for(head, "status.reason", "InstallComponentFailed")


def requirements_not_met(admin: ClusterAdmin) -> FaultSteps:
    csv = admin.install("etcd", "etcd")
    yield
    for binding in admin.cluster.list(kinds.CLUSTER_ROLE_BINDING, selector=f"{names.OWNER}={csv.name}"):
        admin.delete(key_of(binding))
    admin.wait_for(csv, "status.phase", "Pending")


def installplan_failed(admin: ClusterAdmin) -> FaultSteps:
    """A RoleBinding is in the way, with the name that the plan wants and another role."""
    admin.install("etcd", "etcd")
    binding = admin.cluster.list(kinds.ROLE_BINDING, "etcd", names.OWNER)[0]
    admin.uninstall(Key(kinds.SUBSCRIPTION, "etcd", "etcd"))
    admin.wait_until_gone(key_of(binding))
    obstacle = admin.ensure(manifest(*key_of(binding), roleRef=merged(binding["roleRef"], {"name": "legacy"})))
    yield
    admin.wait_for_condition(admin.subscribe("etcd", "etcd"), "InstallPlanFailed")
    admin.delete(obstacle)


def operatorgroup_missing(admin: ClusterAdmin) -> FaultSteps:
    admin.namespace("etcd")
    yield
    admin.wait_for(admin.subscribe("etcd", "etcd"), "status.lastUpdated")


def subscription_stalled(admin: ClusterAdmin) -> FaultSteps:
    csv = admin.install("etcd", "etcd")
    yield
    admin.delete(csv)
    admin.wait_for(Key(kinds.SUBSCRIPTION, "etcd", "etcd"), "status.state", "UpgradePending")


def subscription_duplicate(admin: ClusterAdmin) -> FaultSteps:
    admin.install("etcd", "etcd")
    yield
    admin.wait_for_condition(admin.subscribe("etcd", "etcd", called="etcd-from-helm"), "ResolutionFailed")


def olm_stalled(admin: ClusterAdmin) -> FaultSteps:
    admin.prepare("etcd")
    yield
    admin.break_pod(admin.pod(OLM_NAMESPACE, f"app={names.CATALOG_OPERATOR}"))
    admin.pause(1)
    admin.subscribe("etcd", "etcd")
