"""Pinning a Subscription to one CSV, and the other steps that a dance and its undo share."""

from collections.abc import Collection, Iterable, Sequence

from msgspec import structs

from console.engine.conditions import in_phase
from console.engine.documents import creatable, project, with_metadata
from console.engine.steps import PIN, Adopt, Patch, Restart, Step, TrimPlan, Wait
from console.model import kinds, names
from console.model.csv import Csv
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.rbac import Rule
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.olm.v0.access import ungranted
from console.operations.restarts import restart_operator
from console.session.fresh import FreshView

INSTALL_TIMEOUT = 330.0  # OLM gives up on an install after five minutes.


def pinned(subscription: Json, csv: str) -> Json:
    document = creatable(subscription)
    annotations = Fields(document).at("metadata").mapping("annotations")
    annotations.pop(names.GENERATED_BY, None)
    document = with_metadata(document, annotations=annotations)
    return document | {"spec": Fields(document).at("spec").raw | {"startingCSV": csv, "installPlanApproval": "Manual"}}


def unpinning(subscription: Json) -> Patch:
    """One that its manager has replaced meanwhile has the manager's spec, and no pin."""
    key, spec = key_of(subscription), project(subscription, {"spec": PIN["spec"] | {"channel": None}})
    approval = Fields(spec).at("spec").text("installPlanApproval") or "Automatic"
    changes, why = spec | {"metadata": {"labels": {names.RUN: None}}}, f"Its approval is {approval} from here on."
    return Patch(Ref(key), changes, None, if_present=True, title=f"Unpin {key}", why=why)


def drop_from_plan(plan: InstallPlan, csvs: Collection[str]) -> Step:
    """For a plan that a neighbour waits for: approved as it is, it would install these beside what runs by then."""
    return TrimPlan.of(plan, csvs, "A neighbour waits for that plan, and keeps its own part of it.")


def adoption(target: Ref, reference: Json) -> Adopt:
    return Adopt(target, {name: value for name, value in reference.items() if name != "uid"}, why="")


def success_of(csvs: Sequence[Key]) -> Wait:
    succeeded = tuple(in_phase(Ref(key), "Succeeded") for key in csvs)
    return Wait(succeeded, INSTALL_TIMEOUT, why=f"{listing(key.name for key in csvs)} to succeed")


def is_parent(subscription: Subscription, csv: Csv | None, family: Sequence[Subscription]) -> bool:
    """A looping parent's children are mostly absent, so its permission to create them counts too."""
    rules = [rule for grant in (*csv.permissions, *csv.cluster_permissions) for rule in grant.rules] if csv else []
    has_child = any(owner.key == subscription.key for member in family for owner in member.meta.owners)
    return has_child or not ungranted([Rule(("create",), (kinds.OLM_GROUP,), ("subscriptions",))], rules)


def parent_restarts(restarts: Iterable[Restart]) -> list[Step]:
    why = "It may have kept its Subscription's old UID, and would create children that are collected at once."
    # It may not get ready before its CSV is back.
    return [structs.replace(restart, wait_ready=False, why=why) for restart in restarts]


def restart_if_parent(
    subscription: Subscription, csv: Csv | None, family: Sequence[Subscription], view: FreshView
) -> list[Step]:
    return parent_restarts(restart_operator(view, csv, "")) if csv and is_parent(subscription, csv, family) else []
