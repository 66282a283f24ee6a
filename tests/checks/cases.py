"""For each field code, the smallest dump that has the fault, and a healthy one that looks like it."""

from typing import NamedTuple

from console.model import kinds
from tests.builders import HOME, condition, copy_of, csv, operator_group, subscription
from tests.checks import faults as t
from tests.checks.faults import NEW, OLD

SCHEMA = (
    'error validating existing CRs against new CRD\'s schema for "clusters.example.com": error validating '
    'example.com/v1, Kind=Cluster "team/big": updated validation is too restrictive: [].spec.size: Invalid value: 9'
)
STORED = (
    'risk of data loss updating "clusters.example.com": new CRD removes version v1alpha1 that is listed as a stored '
    "version on the existing CRD"
)
IMMUTABLE = 'install strategy failed: Deployment.apps "etcd-operator" is invalid: spec.selector: field is immutable'
TWO_HEADS = (
    "a unique replacement chain within a channel is required to determine the relative order between channel "
    'entries, but 2 replacement chains were found in channel "stable" of package "etcd": etcd.v1.0.0, etcd.v1.1.0'
)
NEEDY = t.unsatisfiable(
    f"bundle {OLD} requires an operator with package: vault and with version in range: >=2.0.0",
    "subscription etcd exists",
    f"subscription etcd requires community/olm/stable/{OLD}",
)
MISSPELT = t.unsatisfiable(t.NO_PACKAGE, "subscription etdc exists")
UNPACK_FAILED = condition("BundleUnpackFailed", message="bundle unpacking failed. Reason: DeadlineExceeded")
RETRYING = condition("Progressing", reason="Retrying", message='no bundles found for package "etcd"')
SUCCEEDED = condition("Progressing", reason="Succeeded")


class Case(NamedTuple):
    subject: str  # The name of the object that the finding is on.
    says: str  # Part of its message.
    faulty: tuple
    look_alike: tuple


def _recovered(reason, message=""):
    return (t.csv_in("Succeeded", "InstallSucceeded", past=[("Failed", reason, message, 4000)]),)


def _superseded(message):
    newer = t.install_plan("Complete", name="install-b", generation=2)
    return t.subscribed(installed=OLD, plan="install-b"), t.install_plan("Failed", message=message), newer


CASES = {
    "csv-unreferenced": Case(
        "etcd",
        OLD,
        (t.unresolved(t.UNREFERENCED), t.labelled()),
        (
            t.subscribed(age=60),
            t.labelled(package="etcd-backup", age=60, phase_age=60),
            t.subscribed("etcd-backup", installed=OLD),
        ),
    ),
    "catalog-unreachable": Case("community", "olm/community", (t.catalog("TRANSIENT_FAILURE"),), (t.catalog("IDLE"),)),
    "operator-not-in-catalog": Case(
        "etdc", "package etdc", (t.unresolved(MISSPELT, "etdc"),), (t.subscribed(age=60), t.catalog(), t.manifest())
    ),
    "deployment-not-ready": Case(
        "etcd-operator",
        "cannot pull its image registry.example/operator:2",
        (t.waiting_csv(), t.unavailable(csv()), t.pod("ImagePullBackOff")),
        (t.waiting_csv(phase_age=40), t.unavailable(csv(), for_seconds=40), t.pod("ContainerCreating", age=40)),
    ),
    "bundle-unpack-failed": Case(
        "etcd",
        "DeadlineExceeded",
        (t.subscribed("etcd", HOME, UNPACK_FAILED),),
        (t.subscribed("etcd", HOME, condition("BundleUnpacking", reason="UnpackingInProgress"), age=400),),
    ),
    "approval-pending": Case(
        "etcd",
        "InstallPlan install-a",
        (t.subscribed(current=OLD, plan="install-a"), t.install_plan("RequiresApproval")),
        (
            t.subscribed(
                "etcd",
                HOME,
                condition("InstallPlanPending", reason="RequiresApproval"),
                installed=OLD,
                plan="install-a",
            ),
            t.install_plan("Complete"),
        ),
    ),
    "operatorgroup-multiple": Case(
        "second",
        "2 OperatorGroups",
        (operator_group(), operator_group("second", age=600)),
        (operator_group(), operator_group("second", "elsewhere")),
    ),
    "install-mode-unsupported": Case(
        OLD,
        "cannot run under",
        (t.csv_in("Failed", "UnsupportedOperatorGroup"),),
        _recovered("UnsupportedOperatorGroup"),
    ),
    "selector-immutable": Case(
        OLD,
        "Deployment etcd-operator",
        (t.csv_in("Failed", "InstallComponentFailed", IMMUTABLE),),
        _recovered("InstallComponentFailed", IMMUTABLE),
    ),
    "requirements-not-met": Case(
        OLD,
        "CRD vaults.example.com",
        (t.lacking((kinds.CRD, "vaults.example.com")),),
        (t.lacking((kinds.SERVICE_ACCOUNT, "operator"), phase_age=20), t.install_plan("Installing")),
    ),
    "installplan-failed": Case(
        "etcd", "is forbidden", t.failed_plan("roles is forbidden"), _superseded("is forbidden")
    ),
    "crd-schema-rejects-resources": Case(
        "etcd", "Cluster team/big at spec.size", t.failed_plan(SCHEMA), _superseded(SCHEMA)
    ),
    "operatorgroup-missing": Case(
        "etcd",
        f"namespace {HOME} has no OperatorGroup",
        (t.subscribed(), operator_group(namespace="elsewhere")),
        (copy_of(csv(namespace="elsewhere"), HOME), operator_group(namespace="elsewhere"), csv(namespace="elsewhere")),
    ),
    "upgrade-stuck": Case(
        NEW,
        f"from {OLD} to {NEW}",
        t.upgrade(t.csv_in("Pending", "RequirementsUnknown", name=NEW)),
        t.upgrade(age=100),
    ),
    "crd-stored-version-dropped": Case(
        "etcd", "v1alpha1 from CRD clusters.example.com", t.failed_plan(STORED), _superseded(STORED)
    ),
    "api-owner-conflict": Case(
        OLD,
        f"elsewhere/{OLD}",
        (t.csv_in("Failed", "InterOperatorGroupOwnerConflict"), csv(namespace="elsewhere")),
        (csv(), csv(namespace="elsewhere")),
    ),
    "webhook-unreachable": Case(
        "guard-x",
        "every CREATE of clusters.example.com is rejected",
        (t.webhook(), t.endpoints(0)),
        (t.webhook(), t.endpoints(1)),
    ),
    "upgrade-graph-broken": Case("etcd", "several heads", (t.unresolved(TWO_HEADS),), (t.subscribed(installed=OLD),)),
    "apiservice-unavailable": Case(
        "v1.packages.operators.coreos.com",
        "no response",
        (t.api_service("False", "no response"),),
        (t.api_service("True"), t.api_service("False", name="v1beta1.metrics.k8s.io")),
    ),
    "upgrade-blocked": Case(
        OLD, "Data is being moved", (t.upgradeable("False"),), (t.upgradeable("False", override="True"),)
    ),
    "subscription-stalled": Case(
        "etcd",
        f"CSV {OLD}, which no longer exists",
        (t.subscribed(installed=OLD), csv("other.v1.0.0")),
        (t.subscribed("etcd", HOME, condition("InstallPlanMissing"), installed=OLD, plan="pruned"), csv()),
    ),
    "olm-stalled": Case(
        "etcd", "catalog-operator", (subscription(installed=None),), (subscription(installed=None, age=30),)
    ),
    "subscription-duplicate": Case(
        "again",
        "the same package, etcd",
        (t.subscribed(installed=OLD), t.subscribed("again", spec={"name": "etcd"})),
        (t.subscribed(installed=OLD), t.subscribed("etcd", "elsewhere", installed=OLD)),
    ),
    "dependency-unmet": Case(
        "etcd",
        "package vault >=2.0.0",
        (t.unresolved(NEEDY),),
        (t.subscribed(installed=OLD), t.subscribed("vault", installed="vault.v2.0.0")),
    ),
    "blocks-cluster-upgrade": Case(
        OLD,
        "upgrade to OpenShift 4.10",
        (t.capped("4.9"), t.openshift("4.9.7")),
        (t.capped("4.10"), t.openshift("4.9.7")),
    ),
    "operator-leftover": Case(
        f"etcd.{HOME}",
        "remains because of 1 CRD",
        (t.operator((kinds.CRD, "clusters.example.com")),),
        (t.operator((kinds.CRD, "clusters.example.com"), (kinds.CSV, OLD)),),
    ),
    "csv-stuck-deleting": Case(OLD, "example.com/hold", (t.deleted(csv(), 600),), (t.deleted(csv(), 20),)),
    "deprecated": Case(
        "etcd",
        "Move to fast",
        (
            t.subscribed(
                "etcd", HOME, condition("ChannelDeprecated", message="olm.channel/stable: Move to fast."), installed=OLD
            ),
        ),
        (t.subscribed("etcd", HOME, condition("Deprecated", "False"), installed=OLD),),
    ),
    "subscription-bound-to-copy": Case(
        "etcd",
        "copy of the one in global",
        (t.subscribed(installed=OLD), csv(namespace="global"), copy_of(csv(namespace="global"), HOME)),
        (
            t.subscribed("etcd", "global", installed=OLD),
            csv(namespace="global"),
            copy_of(csv(namespace="global"), HOME),
        ),
    ),
    "unexplained-failure": Case(
        OLD, "SomethingNew: it broke", (t.csv_in("Failed", "SomethingNew", "it broke"),), _recovered("SomethingNew")
    ),
    "extension-not-installed": Case(
        "etcd",
        "has the package etcd",
        (t.extension(condition("Installed", "False", "Failed"), RETRYING),),
        (t.extension(condition("Installed", reason="Succeeded"), SUCCEEDED),),
    ),
    "cluster-catalog-not-serving": Case(
        "hub",
        "unauthorized",
        (t.cluster_catalog(condition("Progressing", reason="Retrying", message="unauthorized")),),
        (t.cluster_catalog(condition("Serving", "False", "UserSpecifiedUnavailable"), SUCCEEDED),),
    ),
}
