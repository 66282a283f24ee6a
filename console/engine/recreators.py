"""Who else would re-create an object, or put back what a repair changed in it."""

from console.engine.documents import owners_of, with_metadata
from console.model import names
from console.model.fields import Fields, Json

# A label or annotation that starts so, and who leaves it.
_MARKS = (
    ("argocd.argoproj.io/", "Argo CD"),
    ("kustomize.toolkit.fluxcd.io/", "Flux"),
    ("helm.toolkit.fluxcd.io/", "Flux"),
    ("meta.helm.sh/", "Helm"),
    ("policy.open-cluster-management.io/", "a policy controller"),
    ("operatorpolicy.policy.open-cluster-management.io/", "a policy controller"),
    ("generate.kyverno.io/", "a policy controller"),
    ("hive.openshift.io/", "Hive"),
    ("addons.managed.openshift.io", "an addon operator"),
    (names.GENERATED_BY, "OLM itself"),
)
# Part of a field manager's name, or of the label app.kubernetes.io/managed-by.
_WRITERS = (
    ("argocd", "Argo CD"),
    ("kustomize-controller", "Flux"),
    ("helm", "Helm"),
    ("policy-controller", "a policy controller"),
    ("addon", "an addon operator"),
)
_INSTANCE = "app.kubernetes.io/instance"


def recreators(document: Json) -> list[str]:
    metadata = Fields(document).at("metadata")
    labels = metadata.mapping("labels")
    marks = (*labels, *metadata.mapping("annotations"))
    writers = [entry.text("manager") for entry in metadata.each("managedFields")]
    writers.append(labels.get("app.kubernetes.io/managed-by", "").lower())
    found = (
        *(who for start, who in _MARKS if any(mark.startswith(start) for mark in marks)),
        *(who for part, who in _WRITERS if any(part in writer for writer in writers)),
        *(f"its owner, {owner.get('kind')} {owner.get('name')}" for owner in owners_of(document)),
    )
    # Argo CD 2 tracks by this label alone, but so do many Helm charts.
    by_label = ["Argo CD, going by its label app.kubernetes.io/instance"] if _INSTANCE in labels else []
    return list(dict.fromkeys(found)) or by_label


def managers_of(subscription: Json) -> list[str]:
    """Those other than OLM, which creates a dependency's Subscription and does not change it afterwards."""
    return recreators(without_generated_by(subscription))


def without_generated_by(subscription: Json) -> Json:
    annotations = Fields(subscription).at("metadata").mapping("annotations")
    annotations.pop(names.GENERATED_BY, None)
    return with_metadata(subscription, annotations=annotations)
