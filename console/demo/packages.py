"""What the demo's two catalogs offer. The operators borrow well-known names, and nothing else."""

from dataclasses import replace

from console.demo.bundle import ALL_MODES, DemoBundle
from console.demo.documents import manifest
from console.model import kinds

Package = tuple[DemoBundle, ...]  # Oldest first. Each replaces the one before it.

CHILDREN = ("ocs-operator", "mcg-operator", "odf-csi-addons-operator")
_GLOBAL = ("AllNamespaces",)


def _package(first: DemoBundle, *later: str) -> Package:
    return (first, *(replace(first, version=version) for version in later))


_ETCD = DemoBundle(
    "etcd",
    "0.9.2",
    "etcd",
    "EtcdCluster.etcd.example",
    csv_prefix="etcdoperator",
    deployment_name="etcd-operator",
    modes=ALL_MODES[:3],
    containers=("etcd-operator", "etcd-backup-operator", "etcd-restore-operator"),
)
_JAEGER = DemoBundle("jaeger", "1.51.0", "Jaeger", "Jaeger.tracing.example")
_VAULT = DemoBundle(
    "vault-operator",
    "1.8.0",
    "Vault",
    "Vault.secrets.example",
    objects=(manifest(kinds.CONFIG_MAP, "", "vault-operator-config", data={"logLevel": "info"}),),
)
_VAULT_WITH_WEBHOOK = replace(_VAULT, version="1.9.0", webhook=True, cluster_resources="nodes namespaces")
_TEMPO = DemoBundle("tempo-operator", "0.9.0", "Tempo", "TempoStack.tempo.example")
_KAFKA = DemoBundle("kafka-operator", "0.40.0", "Kafka", "Topic.kafka.example")

COMMUNITY: tuple[Package, ...] = (
    (_ETCD, replace(_ETCD, version="0.9.4", ready_after=10), replace(_ETCD, version="1.0.0")),
    (_JAEGER, replace(_JAEGER, version="1.57.0", selector_label="app.kubernetes.io/name")),
    _package(
        DemoBundle("cert-manager", "1.14.2", "cert-manager", "Certificate.certs.example", modes=_GLOBAL), "1.15.0"
    ),
    _package(DemoBundle("argocd-operator", "0.10.1", "Argo CD", "Application.gitops.example", modes=_GLOBAL)),
    _package(DemoBundle("gatekeeper", "3.14.0", "Gatekeeper", "Constraint.policy.example", webhook=True), "3.15.1"),
    _package(DemoBundle("grafana-operator", "5.8.0", "Grafana", "Dashboard.grafana.example"), "5.9.2"),
    _package(DemoBundle("keycloak-operator", "24.0.5", "Keycloak", "Realm.sso.example"), "25.0.2"),
    _package(DemoBundle("broker-operator", "7.9.1", "Message broker", "Broker.queues.example", replaces_itself=True)),
    _package(DemoBundle("odf-operator", "4.10.5", "Data Foundation", "StorageSystem.odf.example", children=CHILDREN)),
    _package(DemoBundle("ocs-operator", "4.10.5", "Container Storage", "StorageCluster.ocs.example")),
    _package(DemoBundle("mcg-operator", "4.10.5", "Multicloud Gateway", "BackingStore.mcg.example")),
    _package(DemoBundle("odf-csi-addons-operator", "4.10.5", "CSI Addons", "NetworkFence.csiaddons.example")),
)
CERTIFIED: tuple[Package, ...] = (
    _package(DemoBundle("postgres-operator", "5.5.1", "PostgreSQL", "Database.postgres.example"), "5.6.0"),
    (_VAULT, *_package(_VAULT_WITH_WEBHOOK, "1.10.0")),
    (_TEMPO, replace(_TEMPO, version="0.10.0", selector_label="app.kubernetes.io/name")),
    (_KAFKA, replace(_KAFKA, version="0.41.0", crashes=True)),
)
PACKAGES = {package[0].package: package for package in (*COMMUNITY, *CERTIFIED)}
