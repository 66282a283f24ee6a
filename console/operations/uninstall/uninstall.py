"""The plan that removes an operator: its Subscription, its CSV, and then whatever still calls its pods."""

from collections.abc import Iterator, Sequence

from console.analysis.reinstall import csvs_of, deletion_obstacles, dependents_of, family_of
from console.engine.conditions import Exists, Gone
from console.engine.documents import owners_of, ref_of
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.steps import Delete, Step, Wait
from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.commands import kubectl, olmconsole
from console.model.csv import Csv
from console.model.events import SourceInfo
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.subscription import InstallPlan, Subscription
from console.model.text import count, listing
from console.olm.bundle import Bundle, as_it_runs, depends_on
from console.operations.goals import UninstallGoal
from console.operations.holds import hold_neighbours
from console.operations.reinstall import customizations
from console.operations.reinstall.dependents import (
    certificates_of,
    crds_of,
    deleted_with,
    lost_with_copies,
    orphaned_by,
)
from console.operations.reinstall.pinning import drop_from_plan
from console.operations.reinstall.preflight import Assessment, refuse_first
from console.operations.reinstall.scope import Member, members_of
from console.operations.uninstall import remains
from console.operations.uninstall.kept_data import report_kept_data
from console.session.fresh import FreshView


def plan_uninstall(key: Key, snapshot: Snapshot, view: FreshView) -> Plan:
    member, *children = members_of(key, view)
    subscription, result = member.subscription, Assessment()
    refuse_first(deletion_obstacles(view.partial, [subscription]))
    csvs = csvs_of(view, subscription)
    _dependents(member, children, view, result)
    _dependencies(subscription, csvs, view, snapshot.source, result)
    others = [csv for csv in view.partial.all(Csv) if csv not in csvs]
    report_kept_data(crds_of(csvs, view), others, view, snapshot.source, result)
    shipped = customizations.bundle_objects(member, view) or []
    _leftovers(csvs, shipped, view, snapshot.source, result)
    config_maps = customizations.config_maps(member, view)
    why = "The Subscription is deleted first. Otherwise OLM would install the operator again."
    holds = hold_neighbours([subscription], view)
    steps = (
        *holds.steps,
        Delete(member.document, orphan=True, why=why),
        Wait((Gone(subscription.ref),), hold=2, why="OLM to finish processing the deleted Subscription"),
        *_withdraw_plans(subscription, csvs, view),
        *(_delete_csv(csv, config_maps, view) for csv in csvs),
        *(_remove_callers(csvs, view) if csvs else ()),
    )
    lost = {record.key: record for csv in csvs for record in (*deleted_with(csv, view), *orphaned_by(csv, view))}
    return Plan(
        summary=f"Uninstall {key.name}{f' ({listing(csv.name for csv in csvs)})' if csvs else ''}. Its CRDs, custom "
        "resources and volumes are kept, but nothing will manage them.",
        steps=steps,
        subject=key,
        premises=tuple(Exists(record.ref) for record in (subscription, *csvs)),
        checked=tuple(result.checked),
        warnings=(*holds.warnings, *result.warnings),
        notice=holds.notice,
        irreversible=tuple(filter(None, map(lost_with_copies, csvs))),
        questions=tuple(result.questions),
        keep=(*map(view.document_of, lost.values()), *config_maps),
    )


def _delete_csv(csv: Csv, config_maps: Sequence[Json], view: FreshView) -> Delete:
    owned = (found for found in config_maps if any(owner.get("name") == csv.name for owner in owners_of(found)))
    why = "Anything else that these objects own, such as a volume claim or a custom resource, is kept."
    return Delete(view.document_of(csv), why=why).with_dependents(view, *map(ref_of, owned))


def _dependents(member: Member, children: Sequence[Member], view: FreshView, result: Assessment) -> None:
    subscription = member.subscription
    if dependents := dependents_of(view, subscription):
        raise Refused(
            f"{listing(csv.name for csv in dependents)} requires {subscription.package}, so OLM would install "
            f"{subscription.package} again.",
            "Uninstall the operator that requires it first.",
        )
    provided = Bundle("", provides=tuple(api for csv in member.csvs for api in csv.provided_apis))
    elsewhere = [csv for csv in view.partial.all(Csv) if csv.namespace != subscription.namespace]
    if users := [str(csv.key) for csv in elsewhere if depends_on(as_it_runs(csv), provided)]:
        result.questions.append(
            f"{listing(users)} requires APIs that this operator provides, and may depend on this installation. "
            "Continue?"
        )
    elif view.is_complete(kinds.CSV):
        result.checked.append("No other operator requires this one.")
    if member.managers:
        result.questions.append(
            f"{listing(member.managers)} may create the Subscription again. Have you removed the Subscription there?"
        )
    if children:
        result.warnings.append(
            f"The child operators stay installed: {listing(child.subscription.name for child in children)}."
        )


def _dependencies(
    subscription: Subscription, csvs: Sequence[Csv], view: FreshView, source: SourceInfo, result: Assessment
) -> None:
    family = family_of(view, subscription)
    for other in view.all(Subscription, subscription.namespace):
        users = dependents_of(view, other) if other not in family else []
        if users and all(user in csvs for user in users):
            command = olmconsole(UninstallGoal.NAME, other.name, "-n", other.namespace).render(source)
            result.warnings.append(
                f"The dependency {other.name} stays installed, although no other operator requires it. To remove "
                f"it, run: {command}"
            )


def _leftovers(
    csvs: Sequence[Csv], shipped: Sequence[Key], view: FreshView, source: SourceInfo, result: Assessment
) -> None:
    if roles := remains.cluster_roles_left(csvs, shipped, view):
        command = kubectl("delete", *(f"{key.kind.lower()}/{key.name}" for key in roles)).render(source)
        result.warnings.append(
            f"OLM does not remove {count(len(roles), 'cluster-wide RBAC object')} of this operator. If no other "
            f"install uses them, delete them with: {command}"
        )
    secrets = (key for csv in csvs for key in certificates_of(csv) if key.kind == kinds.SECRET)
    if kept := [key for key in (*shipped, *secrets) if key.kind == kinds.SECRET or key.kind not in KINDS]:
        named = dict.fromkeys(f"{key.kind.lower()}/{key.name}" for key in kept)
        command = kubectl("delete", *named, "-n", kept[0].namespace, "--ignore-not-found").render(source)
        result.warnings.append(
            "Not deleted, because the backup cannot restore Secrets or other kinds from the bundle: "
            f"{listing(f'{key.kind} {key.name}' for key in dict.fromkeys(kept))}. "
            f"To delete them, run: {command}"
        )


def _withdraw_plans(subscription: Subscription, csvs: Sequence[Csv], view: FreshView) -> Iterator[Step]:
    ours = {key.name for key in subscription.csv_keys} | {csv.name for csv in csvs}
    neighbours = [other for other in view.all(Subscription, subscription.namespace) if other != subscription]
    for plan in view.all(InstallPlan, subscription.namespace):
        if plan.phase == "Complete" or ours.isdisjoint(plan.csv_names):
            continue
        if not any(other.plan and other.plan.key == plan.key for other in neighbours):
            why = "This InstallPlan could still be approved, or create the CSV again."
            yield Delete(view.document_of(plan), if_present=True, restorable=False, why=why)
        elif plan.phase == "RequiresApproval":
            yield drop_from_plan(plan, ours.intersection(plan.csv_names))


def _remove_callers(csvs: Sequence[Csv], view: FreshView) -> Iterator[Step]:
    """Yield the steps that remove the webhooks and APIServices that call the operator.

    OLM removes its own unless it is old or down, but never those that the operator created.
    """
    services, deployments = remains.services_of(csvs, view), remains.deployments_of(csvs, view)
    if deployments:
        yield Wait(
            tuple(Gone(deployment.ref) for deployment in deployments), why="the operator's Deployments to be deleted"
        )
    crds = dict.fromkeys(crd for csv in csvs for crd in csv.owned_crds)
    yield from remains.remove_callers(csvs, services, crds, view)
