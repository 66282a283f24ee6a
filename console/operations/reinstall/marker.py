"""The first object that a reinstall creates and the last that it deletes."""

from collections.abc import Sequence

import msgspec

from console.engine.documents import creatable
from console.engine.steps import Create, Delete
from console.model import kinds, names
from console.model.fields import Json
from console.model.kinds import KINDS
from console.model.reinstall import VERSION, IntendedOperator, Intent, marker_key
from console.operations.reinstall.pinning import is_parent
from console.operations.reinstall.scope import Member


def marker_for(members: Sequence[Member], action: str, user: str) -> Json:
    family = [member.subscription for member in members]
    targets = tuple(
        IntendedOperator(
            subscription=creatable(member.document),
            csv=member.pin,
            removed=tuple(csv.name for csv in member.csvs),
            spec_changes=member.spec_changes,
            parent=is_parent(member.subscription, member.csv, family),
        )
        for member in members
    )
    key, intent = marker_key(members[0].subscription.key), Intent(VERSION, action, user, targets)
    metadata = {
        "name": key.name,
        "namespace": key.namespace,
        "labels": {names.BRIDGE: key.namespace},
        "annotations": {names.INTENT: msgspec.json.encode(intent).decode()},
    }
    return {"apiVersion": KINDS[kinds.ROLE].api_version, "kind": kinds.ROLE, "metadata": metadata}


def creation(marker: Json) -> Create:
    why = (
        "The record is a Role that grants nothing. If this run is interrupted, it lets you finish the run from any "
        "machine."
    )
    return Create(marker, title="Record this run on the cluster", why=why)


def removal(marker: Json) -> Delete:
    title, why = "Remove the record of this run from the cluster", "The run has no steps left."
    return Delete(marker, if_present=True, restorable=False, title=title, why=why)
