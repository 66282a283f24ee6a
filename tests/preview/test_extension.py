"""The rules of OLM v1 in the preview of an upgrade."""

from dataclasses import replace

import pytest

from console.demo.documents import manifest, rule
from console.demo.registry import CatalogImage
from console.demo.scenarios.extensions import CATALOG
from console.model import kinds
from console.operations.goals import UpgradeGoal
from console.preview.extension import installer
from console.preview.result import BlockerKind
from tests.operations.extension.extensions import KEDA, installed

FIRST = CATALOG.packages[0][0]
READER = manifest(kinds.CLUSTER_ROLE, "", "metrics-reader", rules=[rule("", "pods", "get")])
MONITOR = {"apiVersion": "monitoring.coreos.com/v1", "kind": "ServiceMonitor", "metadata": {"name": "keda"}}
INGRESS = {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": {"name": "keda"}}


def before(repair, **changes):
    second = replace(FIRST, version="2.14.0", **changes)
    installed(repair, FIRST.version, catalog=CatalogImage("extensions", ((FIRST, second),), inline=False))


def blockers(repair):
    preview = repair.repairs.propose_goal(UpgradeGoal(KEDA)).preview
    return {blocker.kind: blocker.message for operator in preview.operators for blocker in operator.blockers}


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"modes": ("OwnNamespace",)}, BlockerKind.UNSUPPORTED_BUNDLE),
        ({"objects": (INGRESS,)}, BlockerKind.INVALID_BUNDLE),
        ({"objects": (MONITOR,)}, BlockerKind.API_MISSING),
        ({"webhook": True}, BlockerKind.API_MISSING),
        ({"selector_label": "app"}, BlockerKind.SELECTOR_CHANGED),
    ],
)
def test_a_bundle_that_olm_v1_would_refuse_is_foreseen(repair, changes, kind):
    before(repair, **changes)
    assert kind in blockers(repair)


def test_an_object_of_the_bundle_is_a_blocker_only_if_it_is_taken(repair):
    before(repair, objects=(READER,))
    assert blockers(repair) == {}

    repair.admin.cluster.create(READER)
    assert list(blockers(repair)) == [BlockerKind.OBJECT_TAKEN]


def test_where_olm_acts_as_the_installer_its_missing_rules_are_listed(repair, monkeypatch):
    before(repair)
    repair.admin.cluster.patch(KEDA, {"spec": {"serviceAccount": {"name": "installer"}}})
    assert blockers(repair) == {}

    monkeypatch.setattr(installer, "_acts_as_installer", lambda _: True)
    assert list(blockers(repair)) == [BlockerKind.SERVICE_ACCOUNT_MISSING]

    repair.admin.cluster.create(manifest(kinds.SERVICE_ACCOUNT, "keda", "installer"))
    assert '"verbs": [' in blockers(repair)[BlockerKind.INSTALLER_PERMISSIONS]
