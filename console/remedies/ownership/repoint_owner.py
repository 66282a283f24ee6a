from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.operations.lookups import CHECK_AGAIN
from console.remedies.owner_references import repoint
from console.remedies.remedy import Case, remedy


@remedy(
    "repoint-owner",
    title="Point the child at its live owner",
    changes="Sets the UID in the child's stale owner references to that of the live owner. Nothing restarts.",
    permissions=("patch the child",),
)
def repoint_owner(case: Case) -> Plan:
    child = case.finding.object.key
    restart = "Restart the operator that writes the old UID (restart-owner)."
    if case.view.document(child) is None:
        raise Refused(f"The garbage collector has deleted {child}, so there is nothing to patch.", restart)
    step = repoint(case.view, child)
    if step is None:
        raise Refused(f"No owner reference of {child} is stale any longer.", *CHECK_AGAIN)
    return Plan(
        summary=f"{child.name} has survived with the UID of an owner that was since made again. "
        "Its reference gets the live owner's UID, and nothing else changes.",
        steps=(step,),
        irreversible=("The old UID: no owner has it any longer.",),
        lasting_fix=restart,
    )
