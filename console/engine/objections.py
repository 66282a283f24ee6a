"""The reasons not to approve an InstallPlan. The planner asks the user about them, and the guard insists on it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from console.engine.collected import collected_with_old_version
from console.engine.refusal import Refused
from console.engine.resources import Unlisted
from console.model.commands import Command
from console.model.kinds import Key
from console.model.subscription import InstallPlan
from console.model.text import listing
from console.preview.preview import preview_plan
from console.preview.result import OperatorPreview, Preview
from console.session.fresh import FreshView

REGARDLESS = "(With --ignore-blockers, upgrade and approve go on regardless.)"


class Objection(NamedTuple):
    id: str  # The same for as long as its cause is.
    cause: str
    instead: str
    commands: tuple[Command, ...] = ()
    workaround_on: Key | None = None  # The object to which a plan can write, to avoid it.
    loses_data: bool = False


def preview_of(view: FreshView, plan: Key) -> Preview:
    return preview_plan(view.session, plan)


def objections_to(plan: InstallPlan, operators: Sequence[OperatorPreview], view: FreshView) -> Iterator[Objection]:
    """Raises Refused where data may be lost and that cannot be read, which nobody can accept."""
    for operator in operators:
        for blocker in operator.blockers:
            yield Objection(
                f"{blocker.kind} {blocker.object}",
                f"{plan.name} is predicted to fail. {blocker.message}",
                f"{blocker.workaround} {REGARDLESS}",
                blocker.commands,
                blocker.object if blocker.automatic else None,
            )
        if operator.bundle_read:
            yield from _data_loss(plan, operator, view)
        elif view.live and not operator.blockers:
            yield Objection(
                f"unread {operator.new_csv}",
                f"The bundle of {operator.new_csv} could not be read, so it is not known which CRDs, ConfigMaps or "
                f"Secrets it would overwrite. {operator.unchecked[0].reason}",
                f"Reading it needs the permission to get configmaps in its catalog's namespace. {REGARDLESS}",
            )


def _data_loss(plan: InstallPlan, operator: OperatorPreview, view: FreshView) -> Iterator[Objection]:
    if not (operator.old_csv and view.live):
        return
    collected = view.once(collected_with_old_version, plan.key, operator.old_csv, operator.new_csv)
    if isinstance(collected.objects, Unlisted):
        raise Refused(
            f"OLM will delete {listing(map(str, collected.deployments))}, which {operator.new_csv} no longer has, with "
            f"everything that it owns. Whether that includes {collected.objects.name} could not be read: "
            f"{collected.objects.reason}",
            f"Ask for the permission to get and list {collected.objects.name} in {plan.namespace}.",
        )
    if names := [str(key) for key in collected.objects]:
        owners = listing((operator.old_csv, *map(str, collected.deployments))).replace(" and ", " or ")
        yield Objection(
            f"collected {' '.join(names)}",
            f"{listing(names, len(names))} would be deleted by this upgrade. Its owner references lead only to "
            f"{owners}, which OLM deletes.",
            "To keep it, remove its owner reference first.",
            loses_data=True,
        )
