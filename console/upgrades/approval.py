"""Approving one InstallPlan: previewed first, and verified only once its operators have stayed healthy."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec import structs

from console.analysis.pending import is_unapproved
from console.model import kinds
from console.model.clock import format_age
from console.model.commands import olmconsole
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.preview.preview import preview_plan
from console.preview.result import OperatorPreview, Preview
from console.remedies.conditions import Exists, in_phase
from console.remedies.engine.proposal import Proposal
from console.remedies.engine.repairs import Repairs
from console.remedies.parts.lookups import existing
from console.remedies.parts.plans import approving
from console.remedies.plan import Plan
from console.remedies.remedy import Refused
from console.remedies.steps import Step, Wait
from console.session.fresh import FreshView
from console.session.session import Session
from console.upgrades.neighbours import holding_back, neighbours_in
from console.upgrades.settings import NothingToDo
from console.upgrades.superseded import deletions, replanning, superseded_by
from console.upgrades.workarounds import workarounds

_INSTALL_TIMEOUT = 600.0  # A busy OLM takes minutes. A failure ends each wait sooner.


class HealthGate(NamedTuple):
    stable_for: float = 30.0
    ignore_blockers: bool = False


def propose_approval(session: Session, repairs: Repairs, key: Key, gate: HealthGate) -> Proposal:
    """Of all that the plan installs."""
    approval = Approval(session, gate)
    proposal = repairs.propose_plan("approve", key, lambda view: approval.plan(view, waiting_plan(view, key)))
    return structs.replace(proposal, preview=approval.preview)


def waiting_plan(view: FreshView, key: Key) -> InstallPlan:
    plan = existing(view, InstallPlan, key)
    if plan.phase == "Complete":
        raise NothingToDo(f"{key} is Complete already.")
    if not is_unapproved(plan):
        cause = f"{key} does not wait for approval: it is {plan.phase or 'new'}."
        raise Refused(cause, "See how it stands:", olmconsole("check", "-n", key.namespace))
    return plan


class Approval:
    def __init__(self, session: Session, gate: HealthGate) -> None:
        self._session = session
        self._gate = gate
        self.preview: Preview | None = None  # Kept, since it also explains a refusal.

    def plan(self, view: FreshView, plan: InstallPlan, only: Subscription | None = None) -> Plan:
        """With `only`, the other Subscriptions in the plan are held back."""
        preview = self.preview = preview_plan(self._session, plan.key, first=only.key if only else None)
        held = neighbours_in(preview, only) if only else []
        trimming = [holding_back(self._session, view, plan, preview, only)] if only and held else []
        operators = tuple(operator for operator in preview.operators if operator not in held)
        preview = self.preview = structs.replace(preview, operators=operators)
        subscriptions = view.all(Subscription, plan.namespace)
        _refuse_if_stale(plan, operators, subscriptions)
        ways_round = workarounds(preview, view)
        if ways_round.remaining and not self._gate.ignore_blockers:
            blocker = ways_round.remaining[0]
            instead = f"{blocker.workaround} (--ignore-blockers approves it regardless.)"
            raise Refused(f"{plan.name} is predicted to fail. {blocker.message}", instead, *blocker.commands)

        csvs = [operator.new_csv for operator in operators]
        superseded = superseded_by(view, plan, csvs)
        left_waiting = (subscription for subscription in subscriptions if subscription.current_csv not in csvs)
        steps: tuple[Step, ...] = (
            *ways_round.before_approval,
            *trimming,
            *deletions(view, superseded),
            approving(view, plan, csvs if held else None),
            *_once_created(plan, csvs, replanning(left_waiting, [plan, *superseded])),
            Wait((in_phase(plan.ref, "Complete"),), _INSTALL_TIMEOUT, why="OLM to carry out the plan"),
            *ways_round.after_approval,
        )
        stable = format_age(self._gate.stable_for)
        upgraded = [operator.subscription for operator in operators if operator.subscription and operator.old_csv]
        return Plan(
            summary=f"Approve {plan.name}, which installs {listing(csvs, len(csvs))}. Then wait until "
            f"{'it has' if len(csvs) == 1 else 'each has'} been healthy for {stable}.",
            steps=steps,
            warnings=(*ways_round.warnings, *(_held_note(neighbour) for neighbour in held)),
            questions=(
                *(f"{blocker.message} Approve it regardless?" for blocker in ways_round.remaining),
                *_questions(operators, asked_for_one=only is not None),
            ),
            irreversible=("What the plan installs: undo cannot take it back.",),
            healthy=tuple(
                operator.subscription or Key(kinds.CSV, plan.namespace, operator.new_csv) for operator in operators
            ),
            verify_timeout=_INSTALL_TIMEOUT,
            hold=self._gate.stable_for,
            success=f"{listing(csvs, len(csvs))} {'has' if len(csvs) == 1 else 'have'} been healthy for {stable}.",
            upgraded=tuple(upgraded),
        )


def _once_created(plan: InstallPlan, csvs: list[str], steps: list[Step]) -> list[Step]:
    """Asked any sooner, OLM would put these CSVs into the neighbours' new plan too."""
    created = tuple(Exists(Ref(Key(kinds.CSV, plan.namespace, csv))) for csv in csvs)
    failed = in_phase(plan.ref, "Failed")
    wait = Wait(created, _INSTALL_TIMEOUT, fails_if=(failed,), why=f"OLM to create {listing(csvs)}")
    return [wait, *steps] if steps else []


def _refuse_if_stale(
    plan: InstallPlan, operators: tuple[OperatorPreview, ...], subscriptions: list[Subscription]
) -> None:
    """OLM never withdraws a plan, and runs an old one as readily as the newest."""
    awaited = {found.current_csv for found in subscriptions if found.current_csv != found.installed_csv}
    of_subscriptions = [operator for operator in operators if operator.subscription or operator.old_csv]
    stale = [operator.new_csv for operator in of_subscriptions or operators if operator.new_csv not in awaited]
    if stale:
        raise Refused(
            f"{plan.name} is out of date: no Subscription waits for {listing(stale)}, which it would install.",
            "See which plans do wait:",
            olmconsole("list", "-n", plan.namespace),
        )


def _held_note(neighbour: OperatorPreview) -> str:
    return f"OLM's plan also had {neighbour.new_csv}. That is held back, and gets a new plan that waits for approval."


def _questions(operators: tuple[OperatorPreview, ...], *, asked_for_one: bool) -> Iterator[str]:
    for operator in operators:
        if not operator.bundle_read:
            yield f"The bundle of {operator.new_csv} could not be read, so nothing was previewed. Approve it unseen?"
        if asked_for_one and operator.subscription is None:
            yield f"The new version depends on {operator.new_csv}, which the plan installs too. Go on?"
