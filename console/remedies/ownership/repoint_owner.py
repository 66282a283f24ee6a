from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.model import codes, kinds
from console.operations.lookups import CHECK_AGAIN
from console.remedies.owner_references import repoint
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy


@remedy(
    "repoint-owner",
    title="Update the owner reference to the owner's current UID",
    changes="Replaces the UID in each stale owner reference of the child object with the owner's current UID. Nothing "
    "restarts.",
    fixes=(codes.STALE_OWNER_UID,),
    permissions=(requires("patch", kinds.SUBSCRIPTION, kinds.CSV, note="or whichever kind the child is"),),
)
def repoint_owner(case: Case) -> Plan:
    child = case.finding.object.key
    restart = "Restart the operator that writes the old UID, with the remedy restart-owner."
    if case.view.document(child) is None:
        raise Refused(f"The garbage collector has already deleted {child}, so there is nothing to patch.", restart)
    step = repoint(case.view, child)
    if step is None:
        raise Refused(f"{child} no longer has a stale owner reference.", *CHECK_AGAIN)
    return Plan(
        summary=f"Update the owner reference of {child.name} to the owner's current UID. The owner was deleted and "
        "created again, so the old UID is no longer valid. Nothing else changes.",
        steps=(step,),
        irreversible=("The old UID cannot be restored, because no object has it.",),
        lasting_fix=restart,
    )
