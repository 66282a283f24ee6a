from collections.abc import Iterator

from console.analysis.namespaces import OperatorNamespace
from console.analysis.openshift import (
    blocks,
    cluster_version,
    describe_limit,
    highest_allowed,
    next_minor,
)
from console.checks.check import Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.findings import Severity
from console.model.text import listing
from console.state.view import View


@check(
    codes.BLOCKS_CLUSTER_UPGRADE,
    severity=Severity.WARNING,
    title="An operator blocks the upgrade to the next minor version of OpenShift",
    meaning="The operator's olm.maxOpenShiftVersion is invalid or lower than the next minor version. OLM therefore "
    "reports Upgradeable=False, and the cluster will not start that upgrade. Patch releases are not affected.",
    not_when="The operator allows the next minor version or sets no limit, or the cluster's version was not read.",
    fix="Upgrade the operator first. That may need a newer channel.",
    needs=(kinds.CSV, kinds.CLUSTER_VERSION),
    scope=NAMESPACES,
)
def blocks_cluster_upgrade(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    version = cluster_version(view)
    if (target := next_minor(version)) is None:
        return
    for csv in namespace.csvs.values():
        if blocks(csv, target):
            claim = namespace.claims.get(csv.name)
            why = describe_limit(csv.max_openshift_versions)
            yield Symptom(
                csv.ref,
                f"{csv.name} {why}, so it blocks the upgrade to OpenShift {target}.",
                evidence=(
                    f"Its olm.maxOpenShiftVersion is {listing(map(repr, csv.max_openshift_versions))}.",
                    f"The cluster is at {version}.",
                ),
                related=(claim.ref,) if claim else (),
                advice=f"Before you upgrade the cluster, upgrade the operator to a version that supports {target}.",
                badge=f"max {highest_allowed(csv) or 'invalid'}",
                since=csv.meta.created,
                undated=True,
            )
