from console.engine.conditions import Gone
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.fields import Fields
from console.model.record import Ref
from console.model.serving import Crd
from console.model.subscription import InstallPlan
from console.model.text import listing
from console.operations.install_plans import retry
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.uninstall.remains import NO_CONVERSION
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy


@remedy(
    "remove-conversion-webhook",
    title="Remove the CRD's reference to a conversion webhook that no longer exists",
    changes="Sets `spec.conversion.strategy` of the CRD to `None`, as current OLM does during an uninstall. Then "
    "retries any InstallPlan that failed because of the webhook. No custom resource is changed.",
    fixes=(codes.INSTALLPLAN_FAILED, codes.WEBHOOK_UNREACHABLE),
    permissions=(
        requires("patch", kinds.CRD),
        requires("patch", kinds.INSTALL_PLAN, status=True, note="if an InstallPlan has failed"),
    ),
)
def remove_conversion_webhook(case: Case) -> Plan:
    view, facts = case.view, case.finding.facts
    crd = existing(view, Crd, facts.crd)
    service = crd.conversion_service
    if service is None:
        raise Refused(f"{crd.key} no longer uses a conversion webhook.", *CHECK_AGAIN)
    if view.document(service):
        raise Refused(f"The webhook is still in use, because {service} exists.", "Fix the pod that serves it instead.")
    for csv in view.all(Csv, service.namespace):
        if csv.phase != "Pending" and any(crd.name in hook.conversion_crds for hook in csv.webhooks):
            raise Refused(f"{csv.name} is installed and serves this webhook.", "Fix the operator's pod instead.")

    document = view.document_of(crd)
    served = [
        version.text("name") for version in Fields(document).at("spec").each("versions") if version.flag("served")
    ]
    versions = list(dict.fromkeys((*crd.stored_versions, *served)))
    question = (
        f"Without conversion, CRD {crd.name} serves its objects unchanged as {listing(versions)}. A write in a "
        "version other than the stored one can then lose fields. Have you stopped everything that writes these "
        "resources?"
    )
    plan = view.get(InstallPlan, facts.plan) if facts.plan else None
    retried = retry(view, plan) if plan and plan.phase == "Failed" else ()
    return Plan(
        summary=f"Stop CRD {crd.name} from calling {service}, so that its resources can be "
        "read again. An operator that "
        "you install later sets its own webhook.",
        steps=(Patch.of(document, NO_CONVERSION, "The webhook's Service no longer exists."), *retried),
        premises=(Gone(Ref(service)),),
        checked=(f"{service} does not exist.",),
        questions=(question,) if len(versions) != 1 else (),
        irreversible=("Undo cannot remove the version that the InstallPlan installs.",) if retried else (),
        healthy=(facts.subscription,) if retried and facts.subscription else (),
    )
