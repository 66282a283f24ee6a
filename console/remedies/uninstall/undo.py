"""The inverse of an uninstall: OLM installs the same version again, around the settings that the journal kept."""

from console.analysis.reinstall import csvs_of
from console.analysis.resolvable import resolution_obstacles
from console.model import kinds
from console.model.csv import Csv
from console.model.parsing import key_of, parse_record
from console.model.subscription import InstallPlan, Subscription
from console.remedies.conditions import Gone
from console.remedies.dance import bridge
from console.remedies.dance.customizations import KEPT
from console.remedies.dance.dependents import certificates_of
from console.remedies.dance.pinning import pinned, success_of, unpinning
from console.remedies.dance.preflight import refuse_first
from console.remedies.dance.reinstall import sound_crds, without_neighbours
from console.remedies.dance.undo import undo_reinstall
from console.remedies.documents import creatable, restorable, with_metadata
from console.remedies.plan import Plan, RunState
from console.remedies.remedy import Refused
from console.remedies.steps import Approve, Create, Delete, Subscribe, Wait
from console.remedies.steps.adopt_planned import AdoptPlanned
from console.remedies.steps.plan_edits import PlanEdits
from console.session.fresh import FreshView


def undo_uninstall(progress: RunState, view: FreshView) -> Plan:
    documents = [step.document for step in progress.done if isinstance(step, Delete) and step.restorable]
    records = list(map(parse_record, documents))
    csv = next((record for record in reversed(records) if isinstance(record, Csv)), None)
    subscription = records[0] if records else None
    if not isinstance(subscription, Subscription):
        return Plan(summary="It deleted nothing.", steps=())
    present = csvs_of(view, subscription)
    if csv is None or any(not other.deleting for other in present):
        if progress.finished and view.find(subscription.key):
            raise Refused(f"{subscription.key} has been created again since.")
        return undo_reinstall(progress._replace(finished=False), view)
    refuse_first(resolution_obstacles(view.partial, [subscription], holding_back=True))
    settings = [kept for kept in progress.plan.keep if key_of(kept).kind in (kinds.SERVICE_ACCOUNT, kinds.CONFIG_MAP)]
    restores = [Create(with_metadata(creatable(kept), ownerReferences=None), True, why="") for kept in settings]
    edits = without_neighbours(PlanEdits(KEPT, (), tuple(sound_crds(csv))), [subscription], {csv.name}, view)
    old_plans = tuple(plan.uid for plan in view.all(InstallPlan, csv.namespace))
    steps = (
        Wait((Gone(csv.ref),), 60, optional=True, why="the old CSV to go"),
        *bridge.bulk(restores, "Put back its ServiceAccounts and ConfigMaps", "With the settings that they had."),
        Subscribe(restorable(pinned(documents[0], csv.name)), why="Pinned and Manual, so that OLM installs no other."),
        Approve(csv.namespace, {subscription.name: csv.name}, old_plans, edits=edits, why="That plan, and no other."),
        AdoptPlanned(csv.key, KEPT, (), certificates_of(csv), why="They must go with the CSV when it is next removed."),
        success_of([csv.key]),
        unpinning(documents[0]),
    )
    return Plan(
        summary=f"Install {csv.name} again from its catalog, with the Subscription as it was.",
        steps=steps,
        irreversible=("The UIDs of the objects that were deleted with the CSV.", *progress.plan.irreversible),
    )
