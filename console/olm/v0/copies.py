"""Rule 4: copies are not components. `Csv.is_copy` says what a copy is."""

from console.model import names
from console.model.fields import Fields, Json

_LABEL_NAME_LIMIT = 63


def component_label(package: str, namespace: str) -> str:
    return names.COMPONENT_PREFIX + f"{package}.{namespace}"[:_LABEL_NAME_LIMIT].rstrip("._-")


def copy_of(original: Json, namespace: str) -> Json:
    """The copy that belongs in a target namespace. Its status needs a write of its own."""
    fields = Fields(original)
    metadata = fields.at("metadata")
    home, labels, annotations = (
        metadata.text("namespace"),
        metadata.mapping("labels"),
        metadata.mapping("annotations"),
    )
    for label in names.component_labels(labels):
        del labels[label]
    for annotation in (names.TARGET_NAMESPACES, names.LAST_APPLIED):
        annotations.pop(annotation, None)
    message = f"The operator is running in {home} but is managing this namespace"
    return {
        "apiVersion": fields.text("apiVersion"),
        "kind": fields.text("kind"),
        "metadata": {
            "name": metadata.text("name"),
            "namespace": namespace,
            "labels": labels | {names.COPIED_FROM: home},
            "annotations": annotations | {names.OPERATOR_NAMESPACE: home},
        },
        "spec": fields.at("spec").raw,
        "status": fields.at("status").raw | {"reason": "Copied", "message": message},
    }
