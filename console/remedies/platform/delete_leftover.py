from console.engine.conditions import Gone
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete
from console.model import codes, kinds
from console.model.kinds import Key
from console.model.record import Record, Ref
from console.model.serving import ApiService, ValidatingWebhooks
from console.operations.lookups import CHECK_AGAIN
from console.operations.reverts import CHANGE_THE_SOURCE, revert_warnings
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy

_NOT_DEAD = "Fix the pod that serves it instead."


@remedy(
    "delete-leftover",
    title="Delete the APIService or webhook configuration left by an uninstall",
    changes="Deletes the APIService or webhook configuration, but only if its CSV and every Service that it calls no "
    "longer exist.",
    fixes=(codes.APISERVICE_UNAVAILABLE, codes.WEBHOOK_UNREACHABLE),
    permissions=(requires("delete", kinds.API_SERVICE, kinds.VALIDATING_WEBHOOKS, kinds.MUTATING_WEBHOOKS),),
)
def delete_leftover(case: Case) -> Plan:
    view, key = case.view, case.finding.object.key
    leftover = view.find(key)
    if leftover is None or leftover.deleting:
        raise Refused(f"{key} no longer exists.", *CHECK_AGAIN)
    csv, services = leftover.labelled_csv, _services(leftover)
    if csv is None or not services:
        raise Refused(
            f"There is no sign that OLM created {key} for an operator.", "Ask the person or team that installed it."
        )
    if alive := [needed for needed in (csv, *services) if view.document(needed)]:
        raise Refused(f"{key} is still in use, because {alive[0]} exists.", _NOT_DEAD)
    if isinstance(leftover, ApiService):
        why = "While this APIService is unavailable, API discovery fails and namespaces cannot finish deleting."
    else:
        why = "The API server calls this webhook for every matching request, and nothing answers."
    return Plan(
        summary=f"Delete {key}. The operator that served it, {csv.name}, was uninstalled.",
        steps=(Delete(view.document_of(leftover), why=why),),
        premises=tuple(Gone(Ref(needed)) for needed in (csv, *services)),
        checked=tuple(f"{needed} does not exist." for needed in (csv, *services)),
        warnings=revert_warnings(view, leftover),
        lasting_fix=CHANGE_THE_SOURCE,
    )


def _services(leftover: Record) -> list[Key]:
    """Return the Services that it calls, or nothing if any call goes to a URL, which may still answer."""
    if isinstance(leftover, ValidatingWebhooks):
        called = [hook.service for hook in leftover.webhooks]
    else:
        called = [leftover.service] if isinstance(leftover, ApiService) else []
    return list(dict.fromkeys(filter(None, called))) if all(called) else []
