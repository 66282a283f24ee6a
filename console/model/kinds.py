"""The kinds that olmconsole reads or writes, and the key that names one object."""

from typing import NamedTuple

OLM_GROUP = "operators.coreos.com"
RBAC_GROUP = "rbac.authorization.k8s.io"


class Kind(NamedTuple):
    name: str
    group: str
    versions: tuple[str, ...]  # Newest first: old clusters serve only the later entries.
    plural: str
    namespaced: bool
    short: str

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.versions[0]}" if self.group else self.versions[0]

    @property
    def resource(self) -> str:
        """The name that kubectl cannot confuse with another group's."""
        return f"{self.plural}.{self.group}" if self.group else self.plural


KINDS: dict[str, Kind] = {}


def _kind(
    name: str, group: str, versions: str = "v1", *, plural: str = "", short: str = "", namespaced: bool = True
) -> str:
    plural = plural or f"{name.lower()}s"
    KINDS[name] = Kind(name, group, tuple(versions.split()), plural, namespaced, short or name)
    return name


SUBSCRIPTION = _kind("Subscription", OLM_GROUP, "v1alpha1", short="Sub")
INSTALL_PLAN = _kind("InstallPlan", OLM_GROUP, "v1alpha1", short="Plan")
CSV = _kind("ClusterServiceVersion", OLM_GROUP, "v1alpha1", short="CSV")
CATALOG_SOURCE = _kind("CatalogSource", OLM_GROUP, "v1alpha1", short="Catalog")
OPERATOR_GROUP = _kind("OperatorGroup", OLM_GROUP, "v1 v1alpha2", short="Group")
OPERATOR_CONDITION = _kind("OperatorCondition", OLM_GROUP, "v2 v1", short="Cond")
OPERATOR = _kind("Operator", OLM_GROUP, namespaced=False)
OLM_CONFIG = _kind("OLMConfig", OLM_GROUP, namespaced=False)
PACKAGE_MANIFEST = _kind("PackageManifest", f"packages.{OLM_GROUP}", short="Package")
CLUSTER_EXTENSION = _kind("ClusterExtension", "olm.operatorframework.io", short="Extension", namespaced=False)
CLUSTER_CATALOG = _kind("ClusterCatalog", "olm.operatorframework.io", short="Catalog", namespaced=False)
# A revision of a ClusterExtension, where the feature gate BoxcutterRuntime is on. The second is its earlier name.
CLUSTER_OBJECT_SET = _kind("ClusterObjectSet", "olm.operatorframework.io", short="Revision", namespaced=False)
EXTENSION_REVISION = _kind("ClusterExtensionRevision", "olm.operatorframework.io", short="Revision", namespaced=False)

NAMESPACE = _kind("Namespace", "", namespaced=False)
DEPLOYMENT = _kind("Deployment", "apps", short="Deploy")
REPLICA_SET = _kind("ReplicaSet", "apps", short="RS")
POD = _kind("Pod", "")
JOB = _kind("Job", "batch")
EVENT = _kind("Event", "")
SERVICE = _kind("Service", "")
ENDPOINTS = _kind("Endpoints", "", plural="endpoints")
ENDPOINT_SLICE = _kind("EndpointSlice", "discovery.k8s.io")
SERVICE_ACCOUNT = _kind("ServiceAccount", "")
ROLE = _kind("Role", RBAC_GROUP)
ROLE_BINDING = _kind("RoleBinding", RBAC_GROUP)
CLUSTER_ROLE = _kind("ClusterRole", RBAC_GROUP, namespaced=False)
CLUSTER_ROLE_BINDING = _kind("ClusterRoleBinding", RBAC_GROUP, namespaced=False)
VALIDATING_WEBHOOKS = _kind(
    "ValidatingWebhookConfiguration", "admissionregistration.k8s.io", short="Webhook", namespaced=False
)
MUTATING_WEBHOOKS = _kind(
    "MutatingWebhookConfiguration", "admissionregistration.k8s.io", short="Webhook", namespaced=False
)
API_SERVICE = _kind("APIService", "apiregistration.k8s.io", namespaced=False)
CRD = _kind("CustomResourceDefinition", "apiextensions.k8s.io", short="CRD", namespaced=False)
CLUSTER_VERSION = _kind("ClusterVersion", "config.openshift.io", namespaced=False)

# Touched by repairs only: never watched, stored or recorded.
CONFIG_MAP = _kind("ConfigMap", "")
SECRET = _kind("Secret", "")
BUNDLE_SECRET = "BundleSecret"  # As the kind of an InstallPlan's step.
OPERATOR_HUB = _kind("OperatorHub", "config.openshift.io", namespaced=False)
LEASE = _kind("Lease", "coordination.k8s.io")


def known_kind(api_version: str, name: str) -> Kind | None:
    """Match the group too: Knative and Open Cluster Management also have Subscriptions."""
    kind = KINDS.get(name)
    if kind and (not api_version or api_version.rpartition("/")[0] == kind.group):
        return kind
    return None


def short_kind(name: str) -> str:
    return KINDS[name].short if name in KINDS else name


class Key(NamedTuple):
    """The name of an object, which stays the same when it is re-created.

    The namespace is empty if it is cluster-scoped.
    """

    kind: str
    namespace: str
    name: str

    @property
    def path(self) -> str:
        return f"{self.namespace}/{self.name}" if self.namespace else self.name

    def __str__(self) -> str:
        return f"{'CSV' if self.kind == CSV else self.kind} {self.path}"


def is_placed(key: Key) -> bool:
    """A cluster-scoped object's reference to a namespaced one says nothing of where to look."""
    return bool(key.namespace) or key.kind not in KINDS or not KINDS[key.kind].namespaced
