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
    """Return the step that removes the pin.

    It is skipped if the Subscription's manager has replaced the object meanwhile.
    """
    key, spec = key_of(subscription), project(subscription, {"spec": PIN["spec"] | {"channel": None}})
    approval = Fields(spec).at("spec").text("installPlanApproval") or "Automatic"
    changes, why = (
        spec | {"metadata": {"labels": {names.RUN: None}}},
        f"Sets installPlanApproval to {approval} and removes the temporary pin.",
    )
    return Patch(Ref(key), changes, None, if_present=True, title=f"Unpin {key}", why=why)


def drop_from_plan(plan: InstallPlan, csvs: Collection[str]) -> Step:
    """Remove these CSVs from an InstallPlan that another Subscription waits for.

    Otherwise approving it later would install them next to the running version.
    """
    return TrimPlan.of(
        plan, csvs, "Another Subscription is waiting for that InstallPlan, so only this operator's steps are removed."
    )


def adoption(target: Ref, reference: Json) -> Adopt:
    return Adopt(target, {name: value for name, value in reference.items() if name != "uid"}, why="")


def success_of(csvs: Sequence[Key]) -> Wait:
    succeeded = tuple(in_phase(Ref(key), "Succeeded") for key in csvs)
    return Wait(succeeded, INSTALL_TIMEOUT, why=f"{listing(key.name for key in csvs)} to reach phase Succeeded")


def is_parent(subscription: Subscription, csv: Csv | None, family: Sequence[Subscription]) -> bool:
    """Return whether the operator creates Subscriptions.

    Its permission counts too, since children in a loop are mostly absent.
    """
    rules = [rule for grant in (*csv.permissions, *csv.cluster_permissions) for rule in grant.rules] if csv else []
    has_child = any(owner.key == subscription.key for member in family for owner in member.meta.owners)
    return has_child or not ungranted([Rule(("create",), (kinds.OLM_GROUP,), ("subscriptions",))], rules)


def parent_restarts(restarts: Iterable[Restart]) -> list[Step]:
    why = (
        "The operator may have cached the old UID of its Subscription. The garbage collector would then delete "
        "every object that it creates with that owner."
    )
    # It may not get ready before its CSV is back.
    return [structs.replace(restart, wait_ready=False, why=why) for restart in restarts]


def restart_if_parent(
    subscription: Subscription, csv: Csv | None, family: Sequence[Subscription], view: FreshView
) -> list[Step]:
    return parent_restarts(restart_operator(view, csv, "")) if csv and is_parent(subscription, csv, family) else []
