"""Pinning a Subscription to one CSV, and the other steps that a dance and its undo share."""

from collections.abc import Sequence

from msgspec import structs

from console.model import kinds, names
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.rbac import Rule
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import listing
from console.reconcile.access import ungranted
from console.remedies.conditions import Equals
from console.remedies.documents import creatable, project, with_metadata
from console.remedies.parts.restarts import restart_operator
from console.remedies.reads import Reads
from console.remedies.steps import PIN, Adopt, Patch, Step, Wait

INSTALL_TIMEOUT = 330.0  # OLM gives up on an install after five minutes.


def pinned(subscription: Json, csv: str) -> Json:
    document = creatable(subscription)
    annotations = Fields(document).at("metadata").mapping("annotations")
    annotations.pop(names.GENERATED_BY, None)
    spec = Fields(document).at("spec").raw | {"startingCSV": csv, "installPlanApproval": "Manual"}
    return with_metadata(document, annotations=annotations) | {"spec": spec}


def unpinning(subscription: Json) -> Patch:
    """One that its manager has replaced meanwhile has the manager's spec, and no pin."""
    key, why = key_of(subscription), "Its approval mode and startingCSV go back to what they were."
    return Patch(Ref(key), project(subscription, PIN), None, if_present=True, title=f"Unpin {key}", why=why)


def adoption(target: Ref, reference: Json) -> Adopt:
    return Adopt(target, {name: value for name, value in reference.items() if name != "uid"}, why="")


def success_of(csvs: Sequence[Key]) -> Wait:
    succeeded = tuple(Equals(Ref(key), ("status", "phase"), ("Succeeded",)) for key in csvs)
    return Wait(succeeded, INSTALL_TIMEOUT, why=f"{listing(key.name for key in csvs)} to succeed")


def restart_if_parent(
    subscription: Subscription, csv: Csv | None, family: list[Subscription], read: Reads
) -> list[Step]:
    """A looping parent's children are mostly absent, so its permission to create them counts too."""
    if csv is None:
        return []
    has_child = any(owner.key == subscription.key for member in family for owner in member.meta.owners)
    rules = [rule for permission in (*csv.permissions, *csv.cluster_permissions) for rule in permission.rules]
    if not has_child and ungranted([Rule(("create",), (kinds.OLM_GROUP,), ("subscriptions",))], rules):
        return []
    why = "It may have kept its Subscription's old UID, and would create children that are collected at once."
    # It may not get ready before its CSV is back.
    return [structs.replace(restart, wait_ready=False) for restart in restart_operator(read, csv, why)]
