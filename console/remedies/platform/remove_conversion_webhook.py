from console.engine.conditions import Gone
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch
from console.model.csv import Csv
from console.model.fields import Fields
from console.model.record import Ref
from console.model.serving import Crd
from console.model.subscription import InstallPlan
from console.model.text import listing
from console.operations.install_plans import retry
from console.operations.lookups import CHECK_AGAIN, existing
from console.operations.uninstall.remains import NO_CONVERSION
from console.remedies.remedy import Case, remedy


@remedy(
    "remove-conversion-webhook",
    title="Stop the CRD calling a conversion webhook that is gone",
    changes="Sets the CRD's `spec.conversion.strategy` to None, as current OLM does at an uninstall, and runs again "
    "the plan that failed on it. No custom resource is changed.",
    permissions=("patch customresourcedefinitions", "patch installplans/status, for a failed plan"),
)
def remove_conversion_webhook(case: Case) -> Plan:
    view, facts = case.view, case.finding.facts
    crd = existing(view, Crd, facts.crd)
    service = crd.conversion_service
    if service is None:
        raise Refused(f"{crd.key} calls no conversion webhook any longer.", *CHECK_AGAIN)
    if view.document(service):
        raise Refused(f"{service} exists, so the webhook is no leftover.", "Bring back the pod behind it instead.")
    for csv in view.all(Csv, service.namespace):
        if csv.phase != "Pending" and any(crd.name in hook.conversion_crds for hook in csv.webhooks):
            raise Refused(f"{csv.name} is installed and serves this webhook.", "Bring back its pod instead.")

    document = view.document_of(crd)
    served = [
        version.text("name") for version in Fields(document).at("spec").each("versions") if version.flag("served")
    ]
    versions = list(dict.fromkeys((*crd.stored_versions, *served)))
    question = (
        f"Without conversion, {crd.name} serves its objects unchanged as {listing(versions)}, and a write in another "
        "version than the stored one can lose fields. Is nothing writing to it?"
    )
    plan = view.get(InstallPlan, facts.plan) if facts.plan else None
    retried = retry(view, plan) if plan and plan.phase == "Failed" else ()
    return Plan(
        summary=f"{crd.name} stops calling {service}, so that its objects can be read again. An operator that is "
        "installed later sets its own webhook.",
        steps=(Patch.of(document, NO_CONVERSION, "Nothing answers there."), *retried),
        premises=(Gone(Ref(service)),),
        checked=(f"{service} does not exist.",),
        questions=(question,) if len(versions) != 1 else (),
        irreversible=("What the plan installs: undo cannot take it back.",) if retried else (),
        healthy=(facts.subscription,) if retried and facts.subscription else (),
    )
