"""Keeping the neighbours' upgrades waiting when a namespace's last Manual Subscription is deleted."""

from collections.abc import Collection
from typing import NamedTuple

from console.analysis.approval import released_by
from console.engine.documents import agrees
from console.engine.refusal import Refused
from console.engine.steps import Patch, Step
from console.model import kinds
from console.model.commands import olmconsole
from console.model.managers import describe_managers, without_olm
from console.model.subscription import Subscription
from console.model.text import listing
from console.session.fresh import FreshView

_MANUAL = {"spec": {"installPlanApproval": "Manual"}}


class Holds(NamedTuple):
    steps: tuple[Step, ...] = ()
    notice: str = ""

    @property
    def warnings(self) -> tuple[str, ...]:
        return (self.notice,) if self.notice else ()


def hold_neighbours(leaving: Collection[Subscription], view: FreshView) -> Holds:
    """Return steps that make the other Subscriptions Manual, except those that a GitOps tool would change back."""
    namespace, gone = next(iter(leaving)).namespace, listing(subscription.name for subscription in leaving)
    released = released_by(view.partial, namespace, {subscription.key for subscription in leaving})
    if not released:
        return Holds()
    free = [other for other in released if not without_olm(other.meta.managers)]
    if not free:
        raise Refused(
            f"{gone} is the last Subscription with Manual approval in namespace {namespace}. If it is deleted, "
            f"OLM upgrades {listing(other.name for other in released)} automatically.",
            f"Set installPlanApproval of {released[0].name} to Manual first. That Subscription is managed by "
            f"{describe_managers(without_olm(released[0].meta.managers))}, so make the change there.",
        )
    why = f"Otherwise OLM would upgrade this operator automatically once {gone} is deleted."
    steps = (
        Patch.of(view.document_of(other), _MANUAL, why, title=f"Set the approval of {other.key} to Manual")
        for other in free
    )
    held = listing(other.name for other in free)
    release = olmconsole("set", free[0].name, "-n", namespace, "--approval", "Automatic")
    notice = (
        f"The approval of {held} changes from Automatic to Manual, because {gone} was the only Manual "
        f"Subscription in namespace {namespace} and was holding back its upgrades. To change it back, run: "
        f"{release.render(view.session.snapshot().source)}"
    )
    return Holds(tuple(steps), notice)


def release_holds(done: Collection[Step], view: FreshView) -> list[Step]:
    """Return the steps of an undo that restore the approvals, once the Manual Subscription exists again."""
    holds = (step for step in done if isinstance(step, Patch) and step.target.key.kind == kinds.SUBSCRIPTION)
    present = ((hold, view.document(hold.target.key)) for hold in holds if hold.changes == _MANUAL)
    return [
        Patch(
            hold.target,
            hold.before,
            hold.changes,
            if_present=True,
            why="Restores the approval mode from before the run.",
        )
        for hold, document in present
        if hold.before and document and agrees(document, hold.changes)
    ]
