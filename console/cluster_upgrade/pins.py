"""The pins for `lock` that carry out the first stage of a plan."""

from collections.abc import Iterator

from console.cluster_upgrade.offers import installed_of
from console.cluster_upgrade.plan import OpenShiftPlan
from console.desired.lock import Pin
from console.model import kinds
from console.model.kinds import Key
from console.model.text import listing


def stage_pins(plan: OpenShiftPlan) -> dict[Key, Pin]:
    """An operator that the plan leaves to OLM is not pinned to a version, or the later stages would not be true."""
    present, pins = {operator.key: operator for operator in plan.operators}, {}
    for after in plan.stages[0].after_one_apply:
        if (before := present.get(after.key)) is None:  # OLM subscribes to a new dependency.
            continue
        is_extension = after.key.kind == kinds.CLUSTER_EXTENSION
        floats = (
            after.version_range == before.version_range
            if is_extension
            else after.key.namespace in plan.automatic_namespaces
        )
        channel, bundle = after.channels[0] if after.channels != before.channels else "", installed_of(after)
        moves = before.installed is None or before.installed.name != bundle.name
        if floats or channel or moves:
            pins[after.key] = Pin(bundle.name, bundle.version, channel, floats, needed=bool(channel) or not floats)
    return pins


def stage_notices(plan: OpenShiftPlan) -> Iterator[str]:
    stage, target = plan.stages[0], plan.stages[-1].release
    following = f"before it is upgraded to {plan.stages[1].release}" if plan.stages[1:] else "to finish its upgrade"
    yield f"The cluster needs these versions on OpenShift {stage.release}, {following}."
    unfinished = (move.after for move in stage.moves if move.after not in stage.after_one_apply)
    if paths := [operator.key.path for operator in unfinished]:
        yield f"After `apply`, run `lock --openshift {target}` again: another step remains for {listing(paths)}."
    yield from (f"Blocked on {found.release}: {found.key.path}: {found.message}" for found in plan.obstacles)
