"""The inverse of an uninstall: OLM installs the same version again, around the settings that the journal kept."""

from msgspec import structs

from console.analysis.reinstall import csvs_of
from console.analysis.resolvable import resolution_obstacles
from console.engine.conditions import Gone
from console.engine.documents import creatable, restorable, with_metadata
from console.engine.guards.other_subscription import subscriptions_made_since
from console.engine.plan import Plan
from console.engine.progress import RunProgress
from console.engine.refusal import Refused
from console.engine.steps import Approve, Create, Delete, Subscribe, Wait
from console.engine.steps.adopt_planned import AdoptPlanned
from console.engine.steps.kept import Kept
from console.engine.steps.plan_edits import PlanEdits
from console.model import kinds
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.parsing import key_of, parse_record
from console.model.subscription import InstallPlan, Subscription
from console.operations.holds import release_holds
from console.operations.reinstall import bridge
from console.operations.reinstall.customizations import KEPT
from console.operations.reinstall.dependents import certificates_of
from console.operations.reinstall.pinning import pinned, success_of, unpinning
from console.operations.reinstall.preflight import refuse_first
from console.operations.reinstall.reinstall import installed_crds, without_neighbours
from console.operations.reinstall.undo import describe_kept, restore_deleted
from console.session.fresh import FreshView


def undo_uninstall(progress: RunProgress, view: FreshView) -> Plan:
    documents = [step.document for step in progress.done if isinstance(step, Delete) and step.restorable]
    records = list(map(parse_record, documents))
    csv = next((record for record in reversed(records) if isinstance(record, Csv)), None)
    subscription, releases = records[0] if records else None, release_holds(progress.done, view)
    if not isinstance(subscription, Subscription):
        return Plan(summary="The run did not delete anything.", steps=tuple(releases))
    for newer in subscriptions_made_since(subscription, progress, view):
        if progress.finished:
            cause = (
                f"{newer.key} was created for package {newer.package} after the run, so undo would create a "
                "duplicate Subscription."
            )
            raise Refused(cause, "Keep the new Subscription, or uninstall it before you undo this run.")
        return Plan(summary="The operator has a new Subscription.", steps=(), not_reverted=(describe_kept(newer),))
    present = csvs_of(view, subscription)
    if csv is None or any(not other.deleting for other in present):
        relinking = restore_deleted(progress, view)
        return structs.replace(relinking, steps=(*relinking.steps, *releases))
    refuse_first(resolution_obstacles(view.partial, [subscription], holding_back=True))
    crds = tuple(installed_crds(csv))
    schemas = filter(None, (view.document(Key(kinds.CRD, "", crd)) for crd in crds))
    settings = [kept for kept in progress.plan.keep if key_of(kept).kind in (kinds.SERVICE_ACCOUNT, kinds.CONFIG_MAP)]
    restores = [Create(with_metadata(creatable(kept), ownerReferences=None), True, why="") for kept in settings]
    edits = without_neighbours(PlanEdits(KEPT, (), crds), [subscription], {csv.name}, view)
    old_plans = tuple(plan.uid for plan in view.all(InstallPlan, csv.namespace))
    steps = (
        Wait((Gone(csv.ref),), 60, optional=True, why="the old CSV to be deleted"),
        *bridge.bulk(
            restores,
            "Restore the operator's ServiceAccounts and ConfigMaps",
            "They get the settings that they had before the uninstall.",
        ),
        Subscribe(
            restorable(pinned(documents[0], csv.name)),
            why="With startingCSV and Manual approval, OLM cannot install another version.",
        ),
        Approve(
            csv.namespace,
            {subscription.name: csv.name},
            old_plans,
            edits=edits,
            kept=tuple(map(Kept.of, schemas)),
            why="The InstallPlan is approved only if it installs this version and nothing else.",
        ),
        AdoptPlanned(
            csv.key,
            KEPT,
            (),
            certificates_of(csv),
            why="With an owner again, these objects are removed when the operator is uninstalled.",
        ),
        success_of([csv.key]),
        unpinning(documents[0]),
        *releases,
    )
    return Plan(
        summary=f"Install {csv.name} again from its catalog, and restore the Subscription.",
        steps=steps,
        irreversible=("The objects that were deleted with the CSV cannot get back their original UIDs.",),
    )
