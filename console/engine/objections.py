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

IGNORE_BLOCKERS_HINT = "To continue anyway, add --ignore-blockers to upgrade or approve."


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
    """Yield the reasons not to approve.

    Raises Refused if data might be lost and that cannot be checked, which the user cannot accept.
    """
    for operator in operators:
        for blocker in operator.blockers:
            yield Objection(
                f"{blocker.kind} {blocker.object}",
                f"InstallPlan {plan.name} is predicted to fail. {blocker.message}",
                f"{blocker.workaround} {IGNORE_BLOCKERS_HINT}",
                blocker.commands,
                blocker.object if blocker.automatic else None,
            )
        if operator.bundle_read:
            yield from _data_loss(plan, operator, view)
        elif view.live and not operator.blockers:
            yield Objection(
                f"unread {operator.new_csv}",
                f"Could not read the bundle of {operator.new_csv}, so it is not known which CRDs, ConfigMaps or "
                f"Secrets it would overwrite. {operator.unchecked[0].reason}",
                "To read the bundle, you need permission to get configmaps in the catalog's namespace. "
                f"{IGNORE_BLOCKERS_HINT}",
            )


def _data_loss(plan: InstallPlan, operator: OperatorPreview, view: FreshView) -> Iterator[Objection]:
    if not (operator.old_csv and view.live):
        return
    collected = view.once(collected_with_old_version, plan.key, operator.old_csv, operator.new_csv)
    if isinstance(collected.objects, Unlisted):
        raise Refused(
            f"{operator.new_csv} no longer has {listing(map(str, collected.deployments))}, so OLM will delete "
            "it and everything that it owns. olmconsole could not check whether that includes "
            f"{collected.objects.name}: {collected.objects.reason}",
            f"Ask a cluster administrator for permission to get and list {collected.objects.name} in namespace "
            f"{plan.namespace}.",
        )
    if names := [str(key) for key in collected.objects]:
        owners = listing((operator.old_csv, *map(str, collected.deployments))).replace(" and ", " or ")
        yield Objection(
            f"collected {' '.join(names)}",
            f"This upgrade would delete {listing(names, len(names))}. OLM deletes {owners}, and the garbage "
            "collector then removes everything that has no other owner.",
            "To keep that data, remove its owner references first.",
            loses_data=True,
        )
