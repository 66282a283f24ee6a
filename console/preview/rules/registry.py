"""Every rule, in the order in which OLM meets them."""

from collections.abc import Iterator

from console.preview.install import Install, checking
from console.preview.result import Blocker, Outcome, Unchecked
from console.preview.rules import (
    crds,
    custom_resources,
    deployments,
    dry_runs,
    groups,
    openshift,
    pods,
    requirements,
    service_accounts,
    validity,
)

NOT_TRIED = Unchecked(
    "Whether the images can be pulled and the new pods start", "This is known only after the install."
)


def outcomes(install: Install) -> Iterator[Outcome]:
    found = list(_by_olms_rules(install))
    yield from found
    if install.thorough:
        yield from checking("Whether the cluster is OpenShift", openshift.unread_release, install)
        yield from dry_runs.server_refusals(install, {item.object for item in found if isinstance(item, Blocker)})
    yield NOT_TRIED


def _by_olms_rules(install: Install) -> Iterator[Outcome]:
    yield from validity.csv_validity(install)
    yield from checking("The kinds of object in the bundle", validity.shipped_kinds, install)
    yield from checking("The kinds of object in the bundle", openshift.newer_kinds, install)
    yield from checking("The role bindings in the bundle", validity.role_references, install)
    for crd in install.bundle.crds.values():
        yield from checking(f"CRD {crd.name}", crds.crd_update, install, crd)
        yield from checking(f"CRD {crd.name}", crds.name_conflicts, install, crd)
        yield from checking(f"The existing {crd.kind} resources", custom_resources.existing_resources, install, crd)
    yield from checking("The install mode", groups.install_mode, install)
    yield from checking("Other owners of the operator's APIs", groups.owners_in_namespace, install)
    yield from checking("Other OperatorGroups", groups.intersecting_groups, install)
    yield from checking("The installed version", requirements.installed_version, install)
    yield from checking("The Upgradeable condition", requirements.upgradeable, install)
    yield from checking("minKubeVersion", requirements.kubernetes_version, install)
    yield from checking("The CRDs that the operator needs", requirements.needed_crds, install)
    yield from checking("The APIs that the operator needs", requirements.needed_apis, install)
    yield from checking("The owners of the operator's ServiceAccounts", service_accounts.account_owners, install)
    for name in install.bundle.csv.deployments:
        yield from checking(f"Deployment {name}", deployments.deployment_update, install, name)
        yield from pods.pod_admission(install, name)
