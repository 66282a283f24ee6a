from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Patch, Restart
from console.model import codes, kinds, names
from console.model.csv import Csv
from console.olm.v0.replacement import closes_cycle, cycle
from console.operations.lookups import subscription_of
from console.remedies.permissions import requires
from console.remedies.remedy import Case, remedy
from console.remedies.restarts import olm_deployment

_BY_HAND = f"delete the pods with the label app={names.OLM_OPERATOR} in OLM's namespace."


@remedy(
    "break-cycle",
    title="Remove the spec.replaces that forms the cycle, and restart olm-operator",
    changes="Removes `spec.replaces` from the oldest CSV in the cycle. Then deletes the pods of olm-operator, which it "
    "finds by label in any namespace.",
    fixes=(codes.REPLACES_CYCLE,),
    permissions=(requires("patch", kinds.CSV), requires("delete", kinds.POD, note="in OLM's namespace")),
)
def break_cycle(case: Case) -> Plan:
    view, key = case.view, case.finding.object.key
    neighbours = {csv.name: csv for csv in view.as_collected.all(Csv, key.namespace)}
    members = cycle(neighbours[key.name], neighbours) if key.name in neighbours else []
    if not members:
        raise Refused(f"{key} is no longer part of a cycle.", f"If olm-operator is still stuck, restart it: {_BY_HAND}")
    culprit = closes_cycle(members)

    why = "olm-operator stays stuck in the loop even after the CSV is corrected."
    olm = olm_deployment(case, names.OLM_OPERATOR)
    restarts = [Restart.of(olm, why)] if olm and olm.desired else []
    warnings = []
    if not restarts:
        warnings.append(
            f"Could not find a running olm-operator to restart. If it is stuck, its administrator must {_BY_HAND}"
        )
    if subscription := subscription_of(view.as_collected, culprit):
        warnings.append(
            f"{culprit.name} came from catalog {subscription.catalog.name}. Until the bundle is corrected "
            "there, reinstalling it brings the cycle back."
        )
    oldest = "A CSV cannot replace itself." if len(members) == 1 else "The oldest version must not replace a newer one."
    return Plan(
        summary=f"Remove spec.replaces from {culprit.name}, so that the chain of versions no longer loops. "
        + ("Then restart olm-operator. Installed operators keep running." if restarts else ""),
        steps=(Patch.of(view.document_of(culprit), {"spec": {"replaces": None}}, oldest), *restarts),
        warnings=tuple(warnings),
        lasting_fix="Correct spec.replaces in the bundle, or in the manifest that the CSV is deployed from.",
    )
