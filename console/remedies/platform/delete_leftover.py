from console.engine.conditions import Gone
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete
from console.model.kinds import Key
from console.model.record import Record, Ref
from console.model.serving import ApiService, ValidatingWebhooks
from console.operations.lookups import CHECK_AGAIN
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.remedy import Case, remedy

_NOT_DEAD = "Bring back the pod behind it instead."


@remedy(
    "delete-leftover",
    title="Delete the APIService or webhook configuration that an uninstall left",
    changes="Deletes it, if the CSV that OLM made it for and every Service that it calls are gone.",
    permissions=("delete apiservices, or the webhook configuration",),
)
def delete_leftover(case: Case) -> Plan:
    view, key = case.view, case.finding.object.key
    leftover = view.find(key)
    if leftover is None or leftover.deleting:
        raise Refused(f"{key} is gone by now.", *CHECK_AGAIN)
    csv, services = leftover.labelled_csv, _services(leftover)
    if csv is None or not services:
        raise Refused(f"Nothing shows that OLM made {key} for an operator.", "Ask whoever installed it.")
    if alive := [needed for needed in (csv, *services) if view.document(needed)]:
        raise Refused(f"{alive[0]} exists, so {key} is no leftover.", _NOT_DEAD)
    if isinstance(leftover, ApiService):
        why = "While it is unavailable, API discovery fails and namespaces cannot finish deleting."
    else:
        why = "The API server calls it for each write that it guards, and nothing answers."
    return Plan(
        summary=f"{key} is deleted. {csv.name}, which served it, was uninstalled.",
        steps=(Delete(view.document_of(leftover), why=why),),
        premises=tuple(Gone(Ref(needed)) for needed in (csv, *services)),
        checked=tuple(f"{needed} does not exist." for needed in (csv, *services)),
        warnings=revert_warnings(view, leftover),
        lasting_fix=CHANGE_THE_SOURCE,
    )


def _services(leftover: Record) -> list[Key]:
    """Empty if any call goes to a URL, which may well answer."""
    if isinstance(leftover, ValidatingWebhooks):
        called = [hook.service for hook in leftover.webhooks]
    else:
        called = [leftover.service] if isinstance(leftover, ApiService) else []
    return list(dict.fromkeys(filter(None, called))) if all(called) else []
