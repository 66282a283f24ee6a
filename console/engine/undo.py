"""The plan that undoes a run: the inverses of the steps that may have written, last first."""

from collections.abc import Iterator
from itertools import groupby

from console.engine.journal import Journal
from console.engine.plan import Plan, sentences
from console.engine.steps import Bulk, Patch, Step
from console.engine.steps.step import Applied, Irreversible
from console.model.cluster import Cluster
from console.session.fresh import FreshView


def inverse_plan(journal: Journal, cluster: Cluster, view: FreshView) -> Plan:
    inverses = list(_inverses(journal, cluster, view))
    steps: list[Step] = []
    for _, group in groupby(inverses, key=lambda numbered: numbered[0].partition(".")[0]):
        parts = tuple(inverse for _, inverse in group if isinstance(inverse, Step))
        steps += parts if len(parts) < 2 else [Bulk(parts, why="Reverts each of these changes.")]
    losses = (step.irreversible() for attempt in journal.forward for _, step in attempt.written())
    return Plan(
        summary="Revert each change of the run, in reverse order." if steps else "There are no changes left to revert.",
        steps=tuple(steps),
        irreversible=tuple(sentences(filter(None, losses))),
        not_reverted=tuple(sentences(inverse for _, inverse in inverses if isinstance(inverse, Irreversible))),
    )


def has_inverse(journal: Journal, cluster: Cluster, view: FreshView) -> bool:
    return any(isinstance(inverse, Step) for _, inverse in _inverses(journal, cluster, view))


def _inverses(journal: Journal, cluster: Cluster, view: FreshView) -> Iterator[tuple[str, Step | Irreversible]]:
    """Nothing before an approval that has run is reversed: the new version needs it, and Automatic would go on."""
    for place, attempt in reversed(list(enumerate(journal.forward))):
        listed = tuple(dependent for dependents in attempt.dependents.values() for dependent in dependents)
        for number, step in reversed(attempt.written()) if attempt.plan.stage != "resync" else ():
            uid = attempt.finished[number].uid if number in attempt.finished else ""
            inverses = list(step.inverse(Applied(cluster, view, journal.id, uid, listed)))
            yield from ((f"{place}/{number}", inverse) for inverse in inverses)
            if isinstance(step, Patch) and step.approves and any(isinstance(it, Irreversible) for it in inverses):
                return
