from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.model import codes, kinds
from console.operations.lookups import CHECK_AGAIN
from console.operations.reverts import CHANGE_THE_SOURCE
from console.remedies.annotations import remove_blocking_annotations
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import what_follows


@remedy(
    "clear-annotation",
    title="Remove the annotation that stops OLM from resolving the namespace",
    changes="Removes `olm.generated-by` from each Subscription where it names a deleted InstallPlan. Also removes an "
    "unpack timeout or retry interval from the OperatorGroup if it is not a valid duration, so that OLM uses "
    "its default.",
    fixes=(codes.NAMESPACE_FROZEN,),
    permissions=(requires("patch", kinds.SUBSCRIPTION, kinds.OPERATOR_GROUP),),
)
def clear_annotation(case: Case) -> Plan:
    view, namespace = case.view, case.finding.object.key.namespace
    steps = remove_blocking_annotations(view.partial, namespace)
    if not steps:
        raise Refused(f"No annotation in namespace {namespace} is blocking OLM now.", *CHECK_AGAIN)
    return Plan(
        summary=f"Remove the annotation, so that OLM resolves namespace {namespace} again. "
        f"{what_follows(view, namespace)}",
        steps=tuple(steps),
        irreversible=("Undo does not remove what OLM installs after this change.",),
        lasting_fix=CHANGE_THE_SOURCE,
    )
