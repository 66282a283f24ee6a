from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.operations.lookups import CHECK_AGAIN
from console.operations.reverts import CHANGE_THE_SOURCE
from console.remedies.annotations import remove_blocking_annotations
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows


@remedy(
    "clear-annotation",
    title="Remove the annotation that stops OLM resolving the namespace",
    changes="Removes `olm.generated-by` from each Subscription where it names a plan that is gone, and "
    "an unpack timeout or retry interval that is no duration from the OperatorGroup. OLM's default then applies.",
    permissions=("patch subscriptions and operatorgroups",),
)
def clear_annotation(case: Case) -> Plan:
    view, namespace = case.view, case.finding.object.key.namespace
    steps = remove_blocking_annotations(view.partial, namespace)
    if not steps:
        raise Refused(f"No annotation in {namespace} is known to stop OLM any longer.", *CHECK_AGAIN)
    return Plan(
        summary=f"Without the annotation, OLM resolves {namespace} again. {what_follows(view, namespace)}",
        steps=tuple(steps),
        irreversible=("What OLM installs next: it has no rollback.",),
        lasting_fix=CHANGE_THE_SOURCE,
    )
