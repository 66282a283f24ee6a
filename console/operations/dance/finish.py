"""Finishes a reinstall or a rollback from the objects on the cluster, for a machine that does not have its journal."""

from collections.abc import Iterator
from typing import NamedTuple

from console.analysis.reinstall import csvs_of
from console.analysis.resolvable import resolution_obstacles
from console.analysis.unfinished import Unfinished, unfinished_reinstall
from console.engine.conditions import Exists, Gone, in_phase
from console.engine.documents import restorable, with_metadata
from console.engine.plan import Plan
from console.engine.progress import RunProgress
from console.engine.refusal import Refused
from console.engine.steps import Approve, Relink, Restart, Step, Subscribe, Wait
from console.engine.steps.adopt_planned import AdoptPlanned
from console.engine.steps.copy_roles import CopyRoles
from console.engine.steps.plan_edits import PlanEdits
from console.model import kinds, names
from console.model.csv import Csv
from console.model.fields import Json
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.parsing import parse_record
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.model.workloads import Deployment
from console.operations.reinstall import bridge, marker
from console.operations.reinstall.customizations import KEPT
from console.operations.reinstall.dependents import certificates
from console.operations.reinstall.pinning import (
    INSTALL_TIMEOUT,
    is_parent,
    parent_restarts,
    pinned,
    success_of,
    unpinning,
)
from console.operations.reinstall.preflight import refuse_first
from console.operations.reinstall.reinstall import without_neighbours
from console.session.fresh import FreshView

_FROM_ANNOTATION = (
    "The Subscription in this plan was read from an annotation, which anyone who can edit Roles in this namespace "
    "can change. Is the Subscription correct?"
)


class _FinalState(NamedTuple):
    """How one operator is to end: on the CSV that it still has or, with none, on the one that the run was for."""

    subscription: Subscription
    document: Json
    csv: Key
    present: Csv | None
    deployments: list[Deployment]
    parent: bool


def plan_finish(namespace: str, view: FreshView) -> Plan:
    if (unfinished := unfinished_reinstall(view, namespace)) is None:
        raise Refused(f"There is no unfinished reinstall in namespace {namespace}.")
    endings = list(_endings(unfinished, view))
    if not endings:
        instead = (
            "Create the Subscription again, with installPlanApproval set to Manual and startingCSV set to the "
            "operator's CSV."
        )
        raise Refused(f"Namespace {namespace} has no record of the Subscription that was deleted.", instead)
    family, absent = [ending.subscription for ending in endings], [ending for ending in endings if not ending.present]
    if absent:
        refuse_first(resolution_obstacles(view.partial, family, holding_back=True))
    notes = [view.document_of(unfinished.evidence)] if unfinished.marker else []
    clones = [clone for clone in bridge.remains(namespace, view) if clone not in notes]
    targets = next((group.resolved for group in view.all(OperatorGroup, namespace)), ())
    csvs = [ending.csv for ending in endings]
    installing = (in_phase(Ref(csv), "Installing", "Succeeded") for csv in csvs)
    steps = (
        *_subscribe(endings, view),
        *map(_adoption, endings),
        Wait(tuple(installing), INSTALL_TIMEOUT, why="OLM to create the Deployments and webhooks"),
        *bridge.hand_over_webhooks((), clones),
        success_of(csvs),
        *(CopyRoles(csv, targets, why=bridge.WHY_RESTORED) for csv in csvs if targets != (namespace,)),
        *bridge.hand_over_rbac((), clones, []),
        *(unpinning(ending.document) for ending in reversed(endings) if unfinished.marker),
        *map(marker.removal, notes),
    )
    return Plan(
        summary=f"Finish the {unfinished.action}: install and subscribe to {listing(csv.name for csv in csvs)}, then "
"remove the temporary copies of the operator's RBAC and webhooks.",
        steps=steps,
        subject=family[0].key,
        premises=tuple(Exists(found.ref) for known in family if (found := view.get(Subscription, known.key))),
        warnings=tuple(_warnings(unfinished, endings)),
        questions=(_FROM_ANNOTATION,) if notes else (),
        healthy=(*(subscription.key for subscription in family), *csvs),
        marker=unfinished.evidence.key if notes else None,
    )  # fmt: skip


def _endings(unfinished: Unfinished, view: FreshView) -> Iterator[_FinalState]:
    namespace = unfinished.namespace
    targets = {target.name: target for target in unfinished.marker.intent.targets} if unfinished.marker else {}
    for name, csv in unfinished.csvs.items():
        target = targets.get(name)
        document = target.subscription if target else view.document(Key(kinds.SUBSCRIPTION, namespace, name))
        # Whatever the annotation says, it acts in its own namespace.
        document = with_metadata(document or {}, namespace=namespace)
        if not isinstance(subscription := parse_record(document), Subscription) or not document.get("spec"):
            raise Refused(
                f"The annotation {names.INTENT} of {unfinished.evidence.key} does not contain a Subscription.",
                "Resume or undo the run on the machine that started it, which has its journal.",
            )
        present = next((found for found in reversed(csvs_of(view, subscription)) if not found.deleting), None)
        if target and (not present or present.name == csv):
            document = document | {"spec": document["spec"] | target.spec_changes}
        parent = target.parent if target else is_parent(subscription, present, view.all(Subscription, namespace))
        its = (csv, *(target.removed if target else ()))
        deployments = (found for found in view.all(Deployment, namespace) if found.meta.labels.get(names.OWNER) in its)
        key = present.key if present else Key(kinds.CSV, namespace, csv)
        yield _FinalState(subscription, document, key, present, list(deployments), parent)


def _subscribe(endings: list[_FinalState], view: FreshView) -> Iterator[Step]:
    family, namespace = [ending.subscription for ending in endings], endings[0].csv.namespace
    if deleting := [csv for member in family for csv in csvs_of(view, member) if csv.deleting]:
        yield Wait(tuple(Gone(csv.ref) for csv in deleting), 180, why="OLM to finish deleting the old CSV")
    for _, document, csv, _, deployments, parent in endings:
        yield Subscribe(
            restorable(pinned(document, csv.name)),
            why="With startingCSV and Manual approval, OLM cannot install another version.",
        )
        yield from parent_restarts(Restart.of(deployment, "") for deployment in deployments if parent)
    if links := {ending.subscription.name: ending.csv.name for ending in endings if ending.present}:
        yield Relink(namespace, links, why="The CSV already exists, so no InstallPlan is needed.")
    if absent := {ending.subscription.name: ending.csv.name for ending in endings if not ending.present}:
        plans = view.all(InstallPlan, namespace)
        applied = (step for plan in plans if plan.phase == "Complete" for step in plan.steps)
        crds = {step.name for step in applied if step.kind == kinds.CRD and step.resolving in absent.values()}
        ended = tuple(plan.uid for plan in plans if plan.phase in ("Complete", "Failed"))
        edits = without_neighbours(PlanEdits(KEPT, (), tuple(sorted(crds))), family, set(absent.values()), view)
        yield Approve(
            namespace,
            absent,
            ended,
            edits=edits,
            why="The InstallPlan is approved only if it installs exactly this version.",
        )


def _adoption(ending: _FinalState) -> Step:
    served = certificates(ending.csv.namespace, (deployment.name for deployment in ending.deployments))
    return AdoptPlanned(ending.csv, KEPT, (), served, why="The interrupted run removed their owner references.")


def _warnings(unfinished: Unfinished, endings: list[_FinalState]) -> Iterator[str]:
    if unfinished.marker is None:
        yield (
            "The original installPlanApproval and startingCSV are not recorded on the cluster, so the current "
            "values are kept."
        )
    for ending in endings:
        if ending.csv.name != (wanted := unfinished.csvs[ending.subscription.name]):
            yield f"{ending.csv.name} still exists, so it is kept, and {wanted} is not installed."


def undo_finish(progress: RunProgress, view: FreshView) -> Plan:
    raise Refused("This run only finished another run. Undoing it would leave the operator without a CSV.")
