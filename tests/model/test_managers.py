import pytest

from console.model.managers import Manager, Tool, describe_managers, managers_of, without_olm
from console.model.parsing import parse_record
from tests.builders import csv, deployment, merged, subscription

TRACKED = "argocd.argoproj.io/tracking-id"
HELM = {"meta.helm.sh/release-name": "base", "meta.helm.sh/release-namespace": "infra"}
FLUX = {"helm.toolkit.fluxcd.io/name": "base", "helm.toolkit.fluxcd.io/namespace": "flux-system"}
PARENT = {"apiVersion": "example.test/v1", "kind": "Platform", "metadata": {"name": "main", "uid": "1"}}


def written_by(manager, **rest):
    return merged(subscription(**rest), {"metadata": {"managedFields": [{"manager": manager}]}})


@pytest.mark.parametrize(
    ("document", "words", "from_git"),
    [
        (
            subscription(annotations={TRACKED: "gitops_platform:operators.coreos.com/Subscription:operators/etcd"}),
            "Argo CD (Application gitops/platform)",
            True,
        ),
        (
            written_by("argocd-controller", labels={"app.kubernetes.io/instance": "platform"}),
            "Argo CD (Application platform)",
            True,
        ),
        (
            subscription(labels={"app.kubernetes.io/instance": "platform"}),
            "Argo CD (probably: the label app.kubernetes.io/instance is platform)",
            True,
        ),
        (
            subscription(annotations=HELM, labels={"app.kubernetes.io/instance": "base"}),
            "Helm (release infra/base)",
            True,
        ),
        (subscription(annotations=HELM, labels=FLUX), "Flux (HelmRelease flux-system/base)", True),
        (written_by("config-policy-controller"), "ACM", False),
        (subscription(owners=[PARENT]), "Platform main", False),
        (subscription(annotations={"olm.generated-by": "install-1"}), "OLM (InstallPlan install-1)", False),
    ],
)
def test_a_record_and_its_document_name_the_same_manager(document, words, from_git):
    (manager,) = parse_record(document).meta.managers
    assert managers_of(document) == (manager,)
    assert (describe_managers([manager]), manager.from_git) == (words, from_git)


@pytest.mark.parametrize(
    "document",
    [
        written_by("kubectl-client-side-apply"),
        written_by("argocd-operator"),
        subscription(labels={"operators.coreos.com/argocd-operator.operators": ""}),
        subscription(annotations={TRACKED: "platform:example.test/Platform:operators/another"}),
    ],
)
def test_look_alikes_have_no_manager(document):
    assert managers_of(document) == ()


def test_labels_that_come_from_a_bundle_do_not_count():
    document = deployment(csv(), labels={"app.kubernetes.io/managed-by": "Helm"})
    assert [manager.kind for manager in managers_of(document)] == ["ClusterServiceVersion"]


def test_olm_does_not_revert_an_edit_to_a_dependency():
    assert without_olm([Manager(Tool.OLM), Manager(Tool.HELM)]) == (Manager(Tool.HELM),)
