from collections.abc import Iterator

from console.analysis.timeouts import RACE
from console.checks.check import Symptom, check
from console.checks.ownership.owned import OWNERS, Owners, orphans
from console.graph.links import Match
from console.model import codes, kinds
from console.model.record import Ref
from console.model.text import listing
from console.state.view import View

_COLLECTION = 30.0  # What a busy garbage collector may need after an uninstall.


@check(
    codes.MISSING_OWNER,
    title="None of an object's owners exists",
    meaning="The garbage collector deletes an object when none of its owners exists. If the object is still there, "
    "either an operator keeps creating it with the old owner, or the garbage collector is stuck.",
    not_when="Another owner exists, the object is already being deleted, or the owner's kind was not read.",
    fix="To keep the object, create its owner again and restart the operator that writes the owner reference. "
    "Otherwise, let the object be deleted.",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=OWNERS,
)
def missing_owner(view: View, references: Owners) -> Iterator[Symptom]:
    for record, links, looping in orphans(view, references):
        if not links or any(link.match is not Match.MISSING for link in links):
            continue
        owners = listing(f"{link.target.kind} {link.target.name}" for link in links)
        deletion_seen = any(view.departed(link.target) for link in links)
        yield Symptom(
            record.ref,
            f"{record.key.kind} {record.name} is owned only by {owners}, which no longer exists, "
            "so the garbage collector deletes it.",
            evidence=tuple(f"There is no {link.target} (UID {link.recorded_uid or 'not given'})." for link in links),
            related=tuple(Ref(link.target, link.recorded_uid) for link in links),
            advice=f"To keep the object, create {owners} again and then restart the operator that writes this "
            "reference. "
            "If the object should be deleted but remains, check kube-controller-manager's garbage collector.",
            grace=0 if looping else _COLLECTION if deletion_seen else RACE,
        )
