"""The labels, annotations and other fixed names by which OLM links its objects."""

from collections.abc import Mapping

COMPONENT_PREFIX = "operators.coreos.com/"
COPIED_FROM = "olm.copiedFrom"
MANAGED = "olm.managed"
OWNER = "olm.owner"
OWNER_KIND = "olm.owner.kind"
OWNER_NAMESPACE = "olm.owner.namespace"
CATALOG_POD = "olm.catalogSource"
RUN = "olmconsole/run"  # On what a repair created: the id of its run.
BRIDGE = "olmconsole/bridge"  # On what a dance creates for its duration: the operator's namespace.
PIN = "olmconsole/pin"  # On a temporary Subscription that makes OLM plan one exact version.
WAS_AUTOMATIC = "olmconsole/was-automatic"  # On a Subscription that is Manual only until `apply` has ended.
INTENT = "olmconsole/intent"
HEARTBEAT = "olmconsole/heartbeat"
HOST = "olmconsole/host"
CATALOG_UPDATE_POD = "catalogsource.operators.coreos.com/update"
UNPACK_JOB = "operatorframework.io/bundle-unpack-ref"

OPERATOR_NAMESPACE = "olm.operatorNamespace"
OPERATOR_GROUP = "olm.operatorGroup"
TARGET_NAMESPACES = "olm.targetNamespaces"
SKIP_RANGE = "olm.skipRange"
GENERATED_BY = "olm.generated-by"
PROPERTIES = "operatorframework.io/properties"
UNPACK_TIMEOUT = "operatorframework.io/bundle-unpack-timeout"
UNPACK_DURATIONS = (UNPACK_TIMEOUT, "operatorframework.io/bundle-unpack-min-retry-interval")
EXCLUDE_GLOBAL_CATALOGS = "olm.operatorframework.io/exclude-global-namespace-resolution"
CATALOG_MANAGED_BY = "operatorframework.io/managed-by"
EXTENSION_OWNER_KIND = "olm.operatorframework.io/owner-kind"
EXTENSION_OWNER_NAME = "olm.operatorframework.io/owner-name"
CLUSTER_CATALOG_NAME = "olm.operatorframework.io/metadata.name"
# On a ClusterExtension: the safety checks that a run has turned off, each with the value to restore.
OVERRIDES = "olmconsole/restore"
LAST_UPGRADE = "olmconsole/last-upgrade"  # On a ClusterExtension, such as "1.0.0 to 1.2.0".
UNINSTALL_FINALIZER = "olmconsole.io/keep-objects"
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"

ORPHAN_FINALIZER = "orphan"  # With it, a delete that names no policy keeps what the object owns.
CSV_FINALIZER = "operators.coreos.com/csv-cleanup"
CONDITION_NAME = "OPERATOR_CONDITION_NAME"
WATCH_NAMESPACE = "WATCH_NAMESPACE"

# The `app` label of OLM's own two Deployments and their pods, in whichever namespace.
OLM_OPERATOR = "olm-operator"
CATALOG_OPERATOR = "catalog-operator"
# The two controllers of OLM v1, and where they run upstream and on OpenShift.
OPERATOR_CONTROLLER = "operator-controller"
CATALOGD = "catalogd"
OLM_V1_NAMESPACES = ("olmv1-system", "openshift-operator-controller", "openshift-catalogd")
PACKAGE_SERVER = "packageserver"


def component_labels(labels: Mapping[str, str]) -> list[str]:
    return [label for label in labels if label.startswith(COMPONENT_PREFIX)]
