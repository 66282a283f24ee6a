"""The plan that undoes a run: the inverses of the steps that may have written, last first."""

from collections.abc import Iterator
from itertools import groupby

from console.model.cluster import Cluster
from console.remedies.engine.journal import Journal
from console.remedies.plan import Plan, sentences
from console.remedies.steps import Bulk, Step
from console.remedies.steps.step import Applied, Irreversible
from console.session.fresh import FreshView


def inverse_plan(journal: Journal, cluster: Cluster, view: FreshView) -> Plan:
    inverses = list(_inverses(journal, cluster, view))
    steps: list[Step] = []
    for _, group in groupby(inverses, key=lambda numbered: numbered[0].partition(".")[0]):
        parts = tuple(inverse for _, inverse in group if isinstance(inverse, Step))
        steps += parts if len(parts) < 2 else [Bulk(parts, why="Reverse each of them.")]
    losses = (step.irreversible() for _, step in journal.attempts[0].written())
    return Plan(
        summary="Reverse each write, last first." if steps else "No write is left to reverse.",
        steps=tuple(steps),
        irreversible=tuple(sentences(filter(None, losses))),
        stays=tuple(sentences(inverse for _, inverse in inverses if isinstance(inverse, Irreversible))),
    )


def has_inverse(journal: Journal, cluster: Cluster, view: FreshView) -> bool:
    return any(isinstance(inverse, Step) for _, inverse in _inverses(journal, cluster, view))


def _inverses(journal: Journal, cluster: Cluster, view: FreshView) -> Iterator[tuple[str, Step | Irreversible]]:
    attempt = journal.attempts[0]
    listed = tuple(dependent for dependents in attempt.dependents.values() for dependent in dependents)
    for number, step in reversed(attempt.written()):
        uid = attempt.finished[number].uid if number in attempt.finished else ""
        yield from ((number, inverse) for inverse in step.inverse(Applied(cluster, view, journal.id, uid, listed)))
