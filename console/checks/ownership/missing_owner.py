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
    title="Every owner of an object is gone",
    meaning="The garbage collector deletes an object once none of its owners exists. One that is still there is "
    "either being created again by an operator that has not noticed, or shows that the collector is stuck.",
    not_when="Another owner lives, the object is already being deleted, or the owner's kind was not read.",
    fix="Create the owner again and restart the operator that writes the reference, or let the object go.",
    needs=(kinds.SUBSCRIPTION, kinds.CSV),
    scope=OWNERS,
)
def missing_owner(view: View, references: Owners) -> Iterator[Symptom]:
    for record, links, looping in orphans(view, references):
        if not links or any(link.match is not Match.MISSING for link in links):
            continue
        owners = listing(f"{link.target.kind} {link.target.name}" for link in links)
        seen_going = any(view.departed(link.target) for link in links)
        yield Symptom(
            record.ref,
            f"{record.name} is owned only by {owners}, which no longer exists, so the garbage collector deletes it.",
            evidence=tuple(f"There is no {link.target} (UID {link.recorded_uid or 'not given'})." for link in links),
            related=tuple(Ref(link.target, link.recorded_uid) for link in links),
            advice=f"To keep it, create {owners} again and then restart the operator that writes this reference. "
            "If it should go and lingers, look at kube-controller-manager's garbage collector.",
            grace=0 if looping else _COLLECTION if seen_going else RACE,
        )
