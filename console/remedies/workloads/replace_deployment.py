from console.engine.conditions import Exists, in_phase
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete, Wait
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Selector
from console.model.text import listing
from console.model.workloads import Deployment
from console.olm.v0.condition_name import right_name
from console.olm.v0.replacement import chain
from console.operations.lookups import CHECK_AGAIN, existing
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy


@remedy(
    "replace-deployment",
    title="Delete the Deployment, so that OLM creates it with the new selector",
    changes="Deletes each of the operator's Deployments whose selector differs from the new CSV, with its ReplicaSets "
    "and pods. Any other object that it owns is kept. The operator is down until OLM has created the "
    "Deployment again.",
    fixes=(codes.SELECTOR_IMMUTABLE,),
    permissions=(requires("delete", kinds.DEPLOYMENT, kinds.REPLICA_SET, kinds.POD),),
)
def replace_deployment(case: Case) -> Plan:
    view = case.view
    csv = existing(view, Csv, case.finding.object.key)
    if csv.reason == "RequirementsNotMet":
        raise Refused(
            f"OLM would not create the Deployment again, because the requirements of {csv.name} are not met.",
            *CHECK_AGAIN,
        )
    lineage = {link.name for link in chain(csv, {link.name: link for link in view.all(Csv, csv.namespace)})}
    steps = []
    for declared in csv.deployments:
        key = Key(kinds.DEPLOYMENT, csv.namespace, declared.name)
        live = view.get(Deployment, key)
        if live and live.selector != declared.selector:
            _refuse_if_foreign(live, lineage | {csv.replaces})
            why = f"The selector cannot be changed from {_words(live.selector)} to {_words(declared.selector)}."
            steps.append(Delete(view.document_of(live), restorable=False, if_present=True, why=why))
    if not steps:
        raise Refused(
            f"Found no Deployment whose selector differs from the one in {csv.name}.",
            "The CSV's message names the object with the immutable field. Delete that object, and OLM creates "
            "it again.",
        )
    names = listing(step.target.key.name for step in steps)
    webhooks = " Requests that its webhooks handle may fail during that time." if csv.webhooks else ""
    return Plan(
        summary=f"Delete Deployment {names}, so that OLM creates it again from {csv.name}. Custom resources and their "
        "workloads are kept.",
        steps=(*steps, Wait((in_phase(csv.ref, "Succeeded", "Replacing"),), 300, why=f"OLM to install {csv.name}")),
        premises=(Exists(csv.ref),),
        warnings=(f"The operator is down until its new pod is ready.{webhooks}",),
        subject=steps[0].target.key,
    )


def _refuse_if_foreign(deployment: Deployment, lineage: set[str]) -> None:
    labelled = deployment.labelled_csv
    owner = right_name(deployment) or (labelled.name if labelled else None)
    if owner is None or owner not in lineage:
        raise Refused(
            f"{deployment.key} has the same name as this operator's Deployment, but belongs to {owner or 'no CSV'}.",
            "Install the operator in another namespace. If that Deployment is no longer used, delete it yourself.",
        )


def _words(selector: Selector) -> str:
    return ",".join(f"{label}={value}" for label, value in selector.labels.items()) or "other expressions"
