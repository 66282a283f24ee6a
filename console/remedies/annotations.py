"""Removing the annotations on which OLM abandons a namespace."""

from console.analysis.freezes import freezes
from console.analysis.namespaces import operator_namespace
from console.engine.steps import Patch
from console.session.fresh import FreshView


def remove_blocking_annotations(view: FreshView, namespace: str) -> list[Patch]:
    why = "While it is there, OLM gives up on the whole namespace."
    return [
        Patch.of(view.document_of(freeze.object), {"metadata": {"annotations": {freeze.annotation: None}}}, why)
        for freeze in freezes(view, operator_namespace(view, namespace))
    ]
