"""Removes the annotations that stop OLM from resolving a namespace."""

from console.analysis.freezes import freezes
from console.analysis.namespaces import operator_namespace
from console.engine.steps import Patch
from console.session.fresh import FreshView


def remove_blocking_annotations(view: FreshView, namespace: str) -> list[Patch]:
    why = "While this annotation is present, OLM does not resolve any Subscription in the namespace."
    return [
        Patch.of(view.document_of(freeze.object), {"metadata": {"annotations": {freeze.annotation: None}}}, why)
        for freeze in freezes(view, operator_namespace(view, namespace))
    ]
