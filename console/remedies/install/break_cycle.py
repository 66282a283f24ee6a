from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Restart
from console.model import names
from console.model.csv import Csv
from console.olm.v0.replacement import closes_cycle, cycle
from console.operations.lookups import subscription_of
from console.remedies.remedy import Case, remedy
from console.remedies.restarts import olm_deployment

_BY_HAND = f"delete the pods with the label app={names.OLM_OPERATOR} in OLM's namespace."


@remedy(
    "break-cycle",
    title="Remove the replaces that closes the cycle, and restart olm-operator",
    changes="Removes `spec.replaces` from the oldest CSV of the cycle, then deletes olm-operator's pods, which are "
    "found by their labels in whichever namespace.",
    permissions=(
        "patch clusterserviceversions",
        "list deployments in all namespaces",
        "list, delete pods in OLM's namespace",
    ),
)
def break_cycle(case: Case) -> Plan:
    view, key = case.view, case.finding.object.key
    neighbours = {csv.name: csv for csv in view.as_collected.all(Csv, key.namespace)}
    members = cycle(neighbours[key.name], neighbours) if key.name in neighbours else []
    if not members:
        raise Refused(f"{key} is in no cycle any longer.", f"If olm-operator still spins, restart it: {_BY_HAND}")
    culprit = closes_cycle(members)

    why = "A walk that has begun never ends, whatever becomes of the CSV."
    olm = olm_deployment(case, names.OLM_OPERATOR)
    restarts = [Restart.of(olm, why)] if olm and olm.desired else []
    warnings = []
    if not restarts:
        warnings.append(f"No running olm-operator was found to restart. If it spins, its owner must {_BY_HAND}")
    if subscription := subscription_of(view.as_collected, culprit):
        warnings.append(
            f"{culprit.name} came from catalog {subscription.catalog.name}. Until its bundle is corrected, "
            "a reinstall brings the cycle back."
        )
    oldest = "A CSV cannot replace itself." if len(members) == 1 else "The oldest version replaces none of the others."
    return Plan(
        summary=f"Without its spec.replaces, {culprit.name} starts the chain and OLM's walk has an end. "
        + ("olm-operator is then restarted. Installed operators keep running meanwhile." if restarts else ""),
        steps=(Patch.of(view.document_of(culprit), {"spec": {"replaces": None}}, oldest), *restarts),
        warnings=tuple(warnings),
        lasting_fix="Correct spec.replaces in the bundle, or in the manifest from which the CSV is applied.",
    )
