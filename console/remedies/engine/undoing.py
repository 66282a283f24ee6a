"""The plan that reverses what a run wrote, made from its journal and from the cluster as it is now."""

from collections.abc import Iterator
from itertools import groupby

from console.model.fields import Fields, Json
from console.model.record import Owner, Ref
from console.remedies.documents import agrees, owners_of, project, ref_of, restorable
from console.remedies.engine.journal import Leg
from console.remedies.engine.judging import absence
from console.remedies.plan import Plan
from console.remedies.reads import Reads
from console.remedies.steps import Bulk, Create, Delete, Patch, SetEnv, Single, Step, env_values, singles
from console.remedies.wording.steps import irreversible


def reversal(leg: Leg, read: Reads) -> Plan:
    written = [(number, step) for number, step in singles(leg.plan.steps) if leg.may_have_written(number)]
    lost = irreversible(Plan(summary="", steps=tuple(step for _, step in written)))
    steps: list[Step] = []
    for _, group in groupby(reversed(written), key=lambda each: each[0].partition(".")[0]):
        inverses: list[Single] = []
        for number, step in group:
            made = leg.finished[number].uid if number in leg.finished else ""
            for inverse in _inverse(step, made, read):
                lost.append(inverse) if isinstance(inverse, str) else inverses.append(inverse)
        steps += inverses if len(inverses) < 2 else [Bulk(tuple(inverses), why="Reverse each of them.")]
    summary = "Reverse each write, last first." if steps else "No write is left to reverse."
    return Plan(summary=summary, steps=tuple(steps), irreversible=tuple(lost))


def _inverse(step: Single, made: str, read: Reads) -> Iterator[Single | str]:
    """Steps, or words on what cannot be given back."""
    if not isinstance(step, Create | Patch | SetEnv | Delete):
        return
    key = step.target.key
    present = read.document(key)
    if isinstance(step, Delete):
        if step.restorable and absence(step.target, present):
            yield Create(restorable(step.document), if_absent=True, why="It was deleted.")
    elif present is None or absence(Ref(key, step.target.uid or made), present):
        if not isinstance(step, Create):
            yield f"{key} is gone or replaced, and is left as it is."
    elif isinstance(step, Create):
        if made or agrees(present, {"metadata": project(step.document["metadata"], {"labels": None})}):
            yield Delete(present, if_present=True, why="The run created it.")
    elif isinstance(step, SetEnv):
        if (values := env_values(present, step.name)) != step.before:
            yield SetEnv(step.target, step.name, step.before, values, why="Its values before the run.")
    elif step.before is not None and not agrees(present, step.before):
        if not agrees(present, step.changes):
            yield f"{key} has changed again since the run, and is left as it is."
        elif dead := _dead_owner(step.before, key.namespace, read):
            yield f"{key} keeps its present owner: the earlier reference was to a UID of {dead.key} that is gone."
        else:
            yield Patch(ref_of(present), step.before, step.changes, step.status, why="Its values before the run.")


def _dead_owner(document: Json, namespace: str, read: Reads) -> Owner | None:
    owners = (Owner.parse(Fields(each), namespace) for each in owners_of(document))
    return next(
        (each for each in owners if each.known and absence(Ref(each.key, each.uid), read.document(each.key))), None
    )
