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
    why = "A Role that grants nothing. If this run stops, any machine can see that from it, and finish the run."
    return Create(marker, title="Note the run on the cluster", why=why)


def removal(marker: Json) -> Delete:
    title, why = "Remove the note of the run", "Nothing is left to finish."
    return Delete(marker, if_present=True, restorable=False, title=title, why=why)
