from collections import defaultdict
from collections.abc import Iterator

from console.checks.check import Cause, Symptom, check
from console.checks.ownership.owned import Loop, loops
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.facts import Facts
from console.model.kinds import Key
from console.model.record import Ref
from console.state.view import View


@check(
    codes.RECREATE_LOOP,
    title="An object is repeatedly deleted and created again",
    meaning="Three or more objects with the same name and different UIDs were seen within a minute. Two controllers "
    "disagree about whether the object should exist. Usually an operator creates it with an outdated owner "
    "reference, and the garbage collector deletes it. Only a live cluster or a recording can show this.",
    not_when="The object was deleted and created again only once, or its CSV was deleted less than 30 seconds earlier.",
    fix="Fix the root cause that the finding points to. If the owner reference is outdated, restart the operator "
    "that writes it (restart-owner).",
    needs=(kinds.SUBSCRIPTION,),
)
def recreate_loop(view: View) -> Iterator[Symptom]:
    by_subject: dict[Key, list[Loop]] = defaultdict(list)
    for loop in loops(view):
        by_subject[loop.last.original_key if isinstance(loop.last, Csv) else loop.last.key].append(loop)
    for key, found in by_subject.items():
        loop = found[0]
        copies = tuple(loop.last.ref for loop in found if loop.last.key != key)
        subject = view.find(key) or loop.last
        what = f"Copies of {key.name} are" if copies else f"{key.kind} {key.name} is"
        parents = [owner for owner in loop.last.meta.owners if owner.known and view.find(owner.key)]
        parent = next((owner.key for owner in parents if owner.key.kind == kinds.SUBSCRIPTION), None)
        yield Symptom(
            subject.ref,
            f"{what} being deleted and created again in a loop: {len(loop.uids)} UIDs within a minute.",
            evidence=tuple(f"UID {uid}" for uid in loop.uids[-3:]),
            related=(*(Ref(owner.key) for owner in parents), *copies),
            facts=Facts(owner=parent),
            remedies=("restart-owner",) if parent else (),
            advice="" if parent else "The timeline shows which field manager creates it.",
            badge=f"↻ {len(loop.uids)}/min",
            since=loop.began,
            grace=0,
            causes=(Cause(key, (codes.STALE_OWNER_UID, codes.MISSING_OWNER)),),
        )
