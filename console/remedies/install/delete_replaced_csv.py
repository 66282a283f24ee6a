from console.analysis.catalogs import followed_channel
from console.analysis.namespaces import operator_namespace
from console.analysis.operators import subscription_of
from console.analysis.rollback import replaced_csv_obstacle
from console.engine.conditions import Gone, in_phase
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete, Patch, Step
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.record import Ref
from console.model.subscription import Subscription
from console.olm.v0.replacement import successor
from console.operations.lookups import CHECK_AGAIN, existing
from console.remedies.remedy import Case, remedy
from console.remedies.resolution import NEW_PLAN_RESETS, forget_plan, wait_for_field, what_follows


@remedy(
    "delete-replaced-csv",
    title="Delete the CSV whose successor is gone, so that OLM installs it again",
    changes="Deletes a CSV that is Replacing with no successor and no Deployment left, keeping what it owns. The "
    "Subscription gets `startingCSV` set to it, so that the same version comes back.",
    permissions=(
        "delete clusterserviceversions, operatorconditions, roles and rolebindings",
        "patch operatorconditions and the CSV's cluster-scoped objects",
        "patch subscriptions and their status",
        "list packagemanifests",
    ),
)
def delete_replaced_csv(case: Case) -> Plan:
    view = case.view
    csv = existing(view, Csv, case.finding.facts.csv)
    if csv.phase != "Replacing" or successor(csv, view.all(Csv, csv.namespace)):
        raise Refused(f"{csv.name} is not waiting for a successor that is gone.", *CHECK_AGAIN)
    deployments = [Key(kinds.DEPLOYMENT, csv.namespace, declared.name) for declared in csv.deployments]
    subscription = subscription_of(operator_namespace(view.partial, csv.namespace), csv)
    if obstacle := replaced_csv_obstacle(view.partial, csv, subscription):
        raise Refused(obstacle.cause, obstacle.instead, *obstacle.commands)
    subscription = existing(view, Subscription, subscription.key if subscription else None)
    channel = followed_channel(view.partial, subscription)

    steps: list[Step] = []
    if subscription.starting_csv != csv.name:
        why = "Without it, OLM would install the channel's head, which is what was removed by hand."
        steps.append(Patch.of(view.document_of(subscription), {"spec": {"startingCSV": csv.name}}, why))
    why = "OLM never takes a CSV out of the phase Replacing."
    steps.append(Delete(view.document_of(csv), orphan=True, restorable=False, why=why).with_condition(view))
    if subscription.csv_keys:
        steps += forget_plan(view, subscription, without=csv.name)
    steps.append(wait_for_field(subscription, "currentCSV", why="a new plan"))
    return Plan(
        summary=f"{csv.name} is deleted and installed again. Its CRDs and custom resources stay. "
        + what_follows(view, csv.namespace),
        steps=tuple(steps),
        premises=(in_phase(csv.ref, "Replacing"), *(Gone(Ref(key)) for key in deployments)),
        warnings=(NEW_PLAN_RESETS,),
        questions=() if channel else (f"The catalog's packages cannot be read. Does it still have {csv.name}?",),
        subject=csv.key,
    )
