"""Approving one InstallPlan: previewed first, and verified only once its operators have stayed healthy."""

from collections.abc import Collection, Iterator

from msgspec import structs

from console.analysis.pending import is_unapproved
from console.engine.conditions import Exists, in_phase
from console.engine.objections import Objection, objections_to, preview_of
from console.engine.plan import Plan
from console.engine.refusal import NothingToDo, Refused
from console.engine.steps import Patch, Step, Wait
from console.engine.steps.replan import replanning
from console.model import kinds
from console.model.clock import format_age
from console.model.commands import olmconsole
from console.model.fields import Json
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.operations.decision import Decision, NextPlan, SoFar
from console.operations.goals import ApproveGoal, HealthGate
from console.operations.lookups import existing
from console.operations.pins import pinned_subscriptions, pins_in, unpinning
from console.operations.superseded import deletions, other_waiting_plans, superseded_by
from console.operations.upgrade.neighbours import holding_back, neighbours_in, require_independent
from console.operations.upgrade.waits import finish_last_hop
from console.operations.upgrade.workarounds import workarounds
from console.preview.result import OperatorPreview, Preview
from console.session.fresh import FreshView

APPROVED_FOR = "olmconsole/approved-for"  # The id of the finding under which `fix` approved the plan.
INSTALL_TIMEOUT = 600.0  # A busy OLM takes minutes. A failure ends each wait sooner.


def next_for_approval(goal: ApproveGoal, view: FreshView, so_far: SoFar) -> Decision:
    """Decide the next step towards approving everything that the InstallPlan installs."""
    if so_far.plans:
        subscriptions = (view.get(Subscription, key) for key in so_far.plans[0].upgraded)
        if (upgraded := next(filter(None, subscriptions), None)) and (last := finish_last_hop(upgraded, view, so_far)):
            return last
        raise NothingToDo
    plan = existing(view, InstallPlan, goal.subject)
    if plan.phase == "Complete":
        raise NothingToDo(f"{plan.key} is already complete.")
    try:
        if not is_unapproved(plan):
            cause = f"{plan.key} is not waiting for approval. Its phase is {plan.phase or 'not set yet'}."
            raise Refused(cause, "To see the current state, run:", olmconsole("check", "-n", plan.namespace))
        return plan_approval(plan, goal.gate, view, labels={APPROVED_FOR: goal.finding} if goal.finding else None)
    except Refused as refusal:
        refusal.preview = preview_for(plan, view) if plan.csv_names else None
        raise


def preview_for(
    plan: InstallPlan, view: FreshView, only: Subscription | None = None, keep: Collection[str] = ()
) -> Preview:
    """Return the InstallPlan's preview. With `only`, that operator comes first and the others are held back."""
    preview = view.once(preview_of, plan.key)
    if only is None:
        return preview
    not_kept = (operator for operator in preview.operators if operator.new_csv not in keep)
    held = tuple(not_kept if keep else neighbours_in(preview, only))
    approved = (operator for operator in preview.operators if operator not in held)
    ours_first = sorted(approved, key=lambda operator: operator.new_csv != only.current_csv)
    return structs.replace(preview, operators=tuple(ours_first), held_back=held)


def plan_approval(
    plan: InstallPlan,
    gate: HealthGate,
    view: FreshView,
    *,
    only: Subscription | None = None,
    keep: Collection[str] = (),
    labels: Json | None = None,
) -> NextPlan:
    """Plan the approval. `keep` names the CSVs to install, where the resolver has shown that they need no other.

    The approval's guard, not this function, refuses an InstallPlan that is out of date or predicted to fail.
    """
    preview = preview_for(plan, view, only, keep)
    operators, csvs = preview.operators, [operator.new_csv for operator in preview.operators]
    pins = [pin for pin in pins_in(view, plan.namespace) if pin.starting_csv in csvs]
    # The plan that OLM had made before the pin is for another version of the same operator.
    superseded = other_waiting_plans(view, plan) if keep or pins else superseded_by(view, plan, csvs)
    avoiding = workarounds(preview, view)
    if preview.held_back and not keep:
        require_independent(view, plan, preview)
    objections = (objection for objection in objections_to(plan, operators, view) if not objection.workaround_on)
    accepted = [objection for objection in objections if objection.loses_data or gate.ignore_blockers]
    left_waiting = (other for other in view.all(Subscription, plan.namespace) if other.current_csv not in csvs)
    replans = replanning(left_waiting, [old.ref for old in (plan, *superseded)])
    approval: Json = {"spec": {"approved": True}} | ({"metadata": {"labels": labels}} if labels else {})
    why = "OLM runs an InstallPlan only after it is approved."
    steps: tuple[Step, ...] = (
        *avoiding.before_approval,
        *([holding_back(plan, preview)] if preview.held_back else ()),
        *deletions(view, superseded),
        Patch.of(view.document_of(plan), approval, why, title=f"Approve {plan.key}"),
        *_once_created(plan, csvs, [*unpinning(view, pins), *replans]),
        Wait((in_phase(plan.ref, "Complete"),), INSTALL_TIMEOUT, why="OLM to complete the InstallPlan"),
        *avoiding.after_approval,
    )
    stable, replaced = format_age(gate.stable_for), [operator for operator in operators if operator.old_csv]
    hop = Plan(
        summary=f"Approve InstallPlan {plan.name}, which installs {listing(csvs, len(csvs))}. Then wait until "
        f"{'it has' if len(csvs) == 1 else 'each has'} been healthy for {stable}.",
        steps=steps,
        premises=pinned_subscriptions(view, plan.namespace, (pin.package for pin in pins)),
        stage="hop",
        warnings=(*avoiding.warnings, *map(_held_note, preview.held_back)),
        questions=(
            *(_question(objection) for objection in accepted if not objection.loses_data),
            *(_new_dependencies(operators) if only and not keep else ()),
        ),
        risks=tuple(_question(objection) for objection in accepted if objection.loses_data),
        accepted=tuple(objection.id for objection in accepted),
        irreversible=(
            "Undo cannot remove the version that the InstallPlan installs.",
            *(
                (f"OLM deletes {old.old_csv} after the upgrade, together with every object that only this CSV owns.")
                for old in replaced
            ),
        ),
        healthy=(
            *filter(None, (operator.subscription for operator in operators)),
            *(Key(kinds.CSV, plan.namespace, csv) for csv in csvs),
        ),
        verify_timeout=INSTALL_TIMEOUT,
        hold=gate.stable_for,
        success=f"{listing(csvs, len(csvs))} {'has' if len(csvs) == 1 else 'have'} been healthy for {stable}.",
        upgraded=tuple(operator.subscription for operator in replaced if operator.subscription),
    )
    return NextPlan(hop, preview)


def _once_created(plan: InstallPlan, csvs: list[str], steps: list[Step]) -> list[Step]:
    """Delay the steps until the CSVs exist.

    Earlier, OLM would put these CSVs into the other operators' new InstallPlan too.
    """
    created = tuple(Exists(Ref(Key(kinds.CSV, plan.namespace, csv))) for csv in csvs)
    failed = in_phase(plan.ref, "Failed")
    wait = Wait(created, INSTALL_TIMEOUT, fails_if=(failed,), why=f"OLM to create {listing(csvs)}")
    return [wait, *steps] if steps else []


def _held_note(neighbour: OperatorPreview) -> str:
    return (
        f"The InstallPlan also contained {neighbour.new_csv}. That upgrade is held back, and OLM will create a new "
        "InstallPlan for it that waits for approval."
    )


def _question(objection: Objection) -> str:
    advice = f" {objection.instead}" if objection.loses_data else ""
    return f"{objection.cause}{advice} Approve the InstallPlan anyway?"


def _new_dependencies(operators: tuple[OperatorPreview, ...]) -> Iterator[str]:
    for operator in operators:
        if operator.subscription is None:
            yield f"The new version depends on {operator.new_csv}, which the InstallPlan also installs. Continue?"
