"""Adds to a symptom who manages its object, because a fix that is made only on the cluster may be reverted."""

from msgspec import structs

from console.checks.check import Check, Symptom
from console.model import kinds
from console.model.findings import Severity
from console.model.kinds import Key
from console.model.managers import Manager, Tool, describe_managers, without_olm
from console.olm.v1.ownership import REVISION_KINDS
from console.state.view import View


def with_managers(view: View, check: Check, symptom: Symptom) -> Symptom:
    own = _managers(view, symptom.object.key)
    keys = (
        ()
        if (symptom.severity or check.severity) is Severity.INFO
        else (symptom.object.key, symptom.facts.subscription)
    )
    notes = tuple(_describe(key, found) for key in dict.fromkeys(keys) if key and (found := _managers(view, key)))
    return structs.replace(symptom, managers=own, evidence=symptom.evidence + notes) if own or notes else symptom


def _managers(view: View, key: Key) -> tuple[Manager, ...]:
    record = view.find(key)
    managers = without_olm(record.meta.managers) if record else ()
    return tuple(found for found in managers if found.kind not in (kinds.CSV, kinds.CLUSTER_EXTENSION, *REVISION_KINDS))


def _describe(key: Key, managers: tuple[Manager, ...]) -> str:
    if all(manager.tool is Tool.OPERATOR and manager.name for manager in managers):
        return f"{key.kind} {key.name} belongs to {describe_managers(managers)}, whose operator may revert a change."
    return (
        f"{key.kind} {key.name} is managed by {describe_managers(managers)}. "
        "Make any change to it there as well, or the change may be reverted."
    )
