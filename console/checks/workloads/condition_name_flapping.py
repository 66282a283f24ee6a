from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from console.analysis.namespaces import OperatorNamespace
from console.analysis.rollouts import crashes_with_right_name
from console.analysis.timeouts import RACE
from console.analysis.wording import describe_rival
from console.checks.check import Cause, Symptom, check
from console.checks.scopes import NAMESPACES
from console.model import codes, kinds
from console.model.clock import latest
from console.model.events import Timing
from console.model.findings import Strip
from console.model.operators import OperatorCondition
from console.model.text import count, listing
from console.model.workloads import Deployment, ReplicaSet
from console.olm.v0.condition_name import right_name, rivals, wrong_containers
from console.state.view import View

_LONGEST_PAUSE = 120.0  # Changes further apart than this are separate acts, such as a rollback and a retry.
_QUIET = 60.0
_SHOWN = 8


@check(
    codes.CONDITION_NAME_FLAPPING,
    title="OPERATOR_CONDITION_NAME keeps changing back and forth",
    meaning="During an upgrade, the old and the new OperatorCondition each write their own name into the same "
    "Deployment, or the variable is removed and set again. Every change restarts the pods, so the upgrade never "
    "finishes. In a dump, the revisions of the Deployment's ReplicaSets show the changes.",
    not_when="The value changed once for an upgrade, changed back once for a rollback, or has stopped changing.",
    fix="Remove the Deployment from the OperatorCondition that does not own it, then set the variable to the owning "
    "CSV's name in every container (settle-condition-name).",
    needs=(kinds.DEPLOYMENT, kinds.REPLICA_SET),
    scope=NAMESPACES,
)
def condition_name_flapping(view: View, namespace: OperatorNamespace) -> Iterator[Symptom]:
    for deployment in view.all(Deployment, namespace.name):
        right = right_name(deployment)
        if right is None or deployment.deleting:
            continue
        contenders = rivals(deployment, view.all(OperatorCondition, deployment.namespace))
        watched = [strip for strip in _watched(view, deployment, right) if is_flapping(strip.values)]
        if watched:
            is_consistent = not contenders and not wrong_containers(deployment)
            strips = [strip for strip in watched if view.within(strip.times[-1], _quiet_time(strip, is_consistent))]
        else:
            strips = _from_revisions(view, deployment, right, contenders)
        if strips:
            # Both OperatorConditions stay, and write their names, for as long as a crash holds the upgrade up.
            crash = Cause(deployment.key, (codes.DEPLOYMENT_NOT_READY,))
            yield _symptom(
                deployment, strips, contenders, (crash,) if crashes_with_right_name(view, deployment) else ()
            )


def is_flapping(values: Sequence[str]) -> bool:
    """Two returns to a value that had been left, the newest value being one of them."""
    # Old OLM clears the variable on each install and upgrade: a gap between different names is no value.
    inner = (now for before, now, after in zip(values, values[1:], values[2:], strict=False) if now or before == after)
    kept = [*filter(None, values[:1]), *inner, *values[1:][-1:]]
    return len(kept) - len(set(kept)) >= 2 and kept[-1] in kept[:-1]


def _watched(view: View, deployment: Deployment, right: str) -> Iterator[Strip]:
    for container, series in view.condition_names(deployment.key).items():
        times, values = zip(*series, strict=True)
        pauses = (place for place, (a, b) in enumerate(pairwise(times)) if b - a > _LONGEST_PAUSE)
        start = max(pauses, default=0)
        # The value before the first change is dated by that change, however long it had stood.
        yield Strip(container, values[start:], (times[start + 1], *times[start + 1 :]), right)


def _quiet_time(strip: Strip, is_consistent: bool) -> float:
    """How long the value must stand still before the flapping counts as over."""
    return max(RACE if is_consistent else _QUIET, 3 * max(b - a for a, b in pairwise(strip.times[-_SHOWN:])))


def _from_revisions(view: View, deployment: Deployment, right: str, contenders: list[OperatorCondition]) -> list[Strip]:
    replica_sets = view.owned_by(ReplicaSet, deployment.key)
    revisions = sorted(
        ((number, replica_set) for replica_set in replica_sets for number in replica_set.revisions),
        key=lambda pair: pair[0],
    )
    strips = []
    for container in deployment.containers:
        seen = (
            other.condition_value
            for _, owner in revisions
            for other in owner.containers
            if other.name == container.name
        )
        values = tuple(value for value, _ in groupby(seen))
        if is_flapping(values):
            strips.append(Strip(container.name, values, (), right))
    # Revisions outlive the fault, so something in the present must show that it goes on.
    swing = {value for strip in strips for value in strip.values}
    unexplained = "" in swing or not view.is_complete(kinds.OPERATOR_CONDITION, deployment.namespace)
    rolling = sum(bool(replica_set.desired or replica_set.replicas) for replica_set in replica_sets) > 1
    snapshot = view.timing is Timing.SNAPSHOT
    contested = any(rival.name in swing for rival in contenders) or wrong_containers(deployment)
    last_rollout = latest(deployment.changed, *(condition.updated for condition in deployment.conditions))
    if not strips or not (contested or (snapshot and rolling and unexplained)):
        return []
    return strips if snapshot or view.within(last_rollout, _QUIET) else []


def _symptom(
    deployment: Deployment, strips: list[Strip], contenders: list[OperatorCondition], causes: tuple[Cause, ...]
) -> Symptom:
    strip = max(strips, key=lambda strip: len(strip.values))
    changes = count(len(strip.values) - 1, "change")
    if strip.times and (span := strip.times[-1] - strip.times[0]) >= 1:
        rate = f"{changes} were seen in {span:.0f} seconds ({60 * (len(strip.values) - 2) / span:.0f} a minute)."
    else:
        rate = f"{changes} were seen." if strip.times else f"The ReplicaSets' revisions show {changes}."
    values = listing(value or "no value" for value in sorted(set(strip.values[-_SHOWN:])))
    sequences = (
        f"{listing(strip.container for strip in alike)}: {' → '.join(value or '(absent)' for value in recent)}"
        for recent, alike in groupby(strips, key=lambda strip: strip.values[-_SHOWN:])
    )
    return Symptom(
        deployment.ref,
        f"OPERATOR_CONDITION_NAME in Deployment {deployment.name} keeps changing between {values}, "
        "which restarts its pods each time.",
        evidence=(
            f"The correct value is {strip.right}, the CSV that owns the Deployment.",
            *map(describe_rival, contenders),
            rate,
            *sequences,
        ),
        related=tuple(operator_condition.ref for operator_condition in contenders),
        remedies=("settle-condition-name",),
        badge="flapping",
        strips=tuple(strips),
        since=strip.times[0] if strip.times else None,
        grace=0,
        causes=causes,
    )
