from console.analysis.catalogs import followed_channel
from console.analysis.namespaces import operator_namespace
from console.analysis.operators import subscription_of
from console.analysis.rollback import replaced_csv_obstacle
from console.engine.conditions import Gone, in_phase
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete, Patch, Step
from console.model import codes, kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import Subscription
from console.olm.v0.replacement import successor
from console.operations.lookups import CHECK_AGAIN, existing
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import NEW_PLAN_RESETS, forget_plan, wait_for_field, what_follows


@remedy(
    "delete-replaced-csv",
    title="Delete the CSV that is stuck in Replacing, so that OLM installs it again",
    changes="Deletes a CSV that is in phase Replacing but has no successor and no Deployment. The objects that it owns "
    "are kept. Sets `startingCSV` of the Subscription, so that OLM installs the same version again.",
    fixes=(codes.UPGRADE_STUCK,),
    permissions=(
        requires("delete", kinds.CSV, kinds.OPERATOR_CONDITION, kinds.ROLE, kinds.ROLE_BINDING),
        requires(
            "patch",
            kinds.OPERATOR_CONDITION,
            kinds.CLUSTER_ROLE,
            kinds.CLUSTER_ROLE_BINDING,
            kinds.VALIDATING_WEBHOOKS,
            kinds.MUTATING_WEBHOOKS,
            kinds.API_SERVICE,
            note="those of the CSV",
        ),
        requires("patch", kinds.SUBSCRIPTION),
        requires("patch", kinds.SUBSCRIPTION, status=True),
    ),
)
def delete_replaced_csv(case: Case) -> Plan:
    view = case.view
    csv = existing(view, Csv, case.finding.facts.csv)
    if csv.phase != "Replacing" or successor(csv, view.all(Csv, csv.namespace)):
        raise Refused(f"{csv.name} is not stuck in phase Replacing.", *CHECK_AGAIN)
    deployments = [Key(kinds.DEPLOYMENT, csv.namespace, declared.name) for declared in csv.deployments]
    subscription = subscription_of(operator_namespace(view.partial, csv.namespace), csv)
    if obstacle := replaced_csv_obstacle(view.partial, csv, subscription):
        raise Refused(obstacle.cause, obstacle.instead, *obstacle.commands)
    subscription = existing(view, Subscription, subscription.key if subscription else None)
    channel = followed_channel(view.partial, subscription)

    steps: list[Step] = []
    if subscription.starting_csv != csv.name:
        why = "Otherwise OLM would install the latest version in the channel, which someone has just deleted."
        steps.append(Patch.of(view.document_of(subscription), {"spec": {"startingCSV": csv.name}}, why))
    why = "OLM never moves a CSV out of phase Replacing."
    steps.append(Delete(view.document_of(csv), orphan=True, restorable=False, why=why).with_condition(view))
    if subscription.csv_keys:
        steps += forget_plan(view, subscription, without=csv.name)
    steps.append(wait_for_field(subscription, "currentCSV", why="OLM to create a new InstallPlan"))
    return Plan(
        summary=f"Delete {csv.name}, so that OLM installs it again. Its CRDs and custom resources are kept. "
        + what_follows(view, csv.namespace),
        steps=tuple(steps),
        premises=(in_phase(csv.ref, "Replacing"), *(Gone(Ref(key)) for key in deployments)),
        warnings=(NEW_PLAN_RESETS,),
        questions=()
        if channel
        else (f"Could not read the catalog's packages. Does the catalog still have {csv.name}?",),
        subject=csv.key,
    )
