"""The plan that undoes a run: the inverses of the steps that may have written, last first."""

from itertools import groupby

from console.model.cluster import Cluster
from console.remedies.engine.journal import Journal
from console.remedies.plan import Plan, sentences
from console.remedies.steps import Bulk, Step
from console.remedies.steps.step import Applied, Irreversible


def inverse_plan(journal: Journal, cluster: Cluster) -> Plan:
    attempt = journal.attempts[0]
    written = attempt.written()
    losses = [loss for _, step in written if (loss := step.irreversible())]
    steps: list[Step] = []
    for _, group in groupby(reversed(written), key=lambda numbered: numbered[0].partition(".")[0]):
        inverses: list[Step] = []
        for number, step in group:
            uid = attempt.finished[number].uid if number in attempt.finished else ""
            for inverse in step.inverse(Applied(cluster, journal.id, uid)):
                losses.append(inverse) if isinstance(inverse, Irreversible) else inverses.append(inverse)
        steps += inverses if len(inverses) < 2 else [Bulk(tuple(inverses), why="Reverse each of them.")]
    summary = "Reverse each write, last first." if steps else "No write is left to reverse."
    return Plan(summary=summary, steps=tuple(steps), irreversible=tuple(sentences(losses)))
