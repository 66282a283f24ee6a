"""The plan that removes an operator: its Subscription, its CSV, and then whatever still calls its pods."""

from collections.abc import Iterator, Sequence

from console.analysis.reinstall import csvs_of, deletion_obstacles, dependents_of, family_of
from console.engine.conditions import Exists, Gone
from console.engine.documents import owners_of, ref_of
from console.engine.plan import Plan
from console.engine.refusal import Refused
from console.engine.resources import Resource, Unlisted, list_resources
from console.engine.steps import Delete, Patch, Step, Wait
from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.commands import kubectl, olmconsole
from console.model.csv import Csv
from console.model.events import SourceInfo
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.record import Record
from console.model.serving import Crd, ValidatingWebhooks
from console.model.subscription import InstallPlan, Subscription
from console.model.text import count, listing
from console.olm.bundle import Bundle, as_it_runs, depends_on
from console.operations.goals import UninstallGoal
from console.operations.holds import hold_neighbours
from console.operations.reinstall import bridge, customizations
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
from console.session.fresh import FreshView


def plan_uninstall(key: Key, snapshot: Snapshot, view: FreshView) -> Plan:
    member, *children = members_of(key, view)
    subscription, result = member.subscription, Assessment()
    refuse_first(deletion_obstacles(view.partial, [subscription]))
    csvs = csvs_of(view, subscription)
    _dependents(member, children, view, result)
    _dependencies(subscription, csvs, view, snapshot.source, result)
    _data(csvs, view, snapshot.source, result)
    shipped = customizations.bundle_objects(member, view) or []
    _leftovers(csvs, shipped, view, snapshot.source, result)
    config_maps = customizations.config_maps(member, view)
    why = "First, or OLM would install it again."
    holds = hold_neighbours([subscription], view)
    steps = (
        *holds.steps,
        Delete(member.document, orphan=True, why=why),
        Wait((Gone(subscription.ref),), hold=2, why="OLM to finish any sync of the deleted Subscription"),
        *_withdraw_plans(subscription, csvs, view),
        *(_delete_csv(csv, config_maps, view) for csv in csvs),
        *(_remove_callers(csvs, view) if csvs else ()),
    )
    lost = {record.key: record for csv in csvs for record in (*deleted_with(csv, view), *orphaned_by(csv, view))}
    return Plan(
        summary=f"Uninstall {key.name}{f' ({listing(csv.name for csv in csvs)})' if csvs else ''}. Its CRDs, custom "
        "resources and volumes stay, and nothing manages them from then on.",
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
    why = "Any other object that these own, such as a volume claim or a custom resource, is kept without that owner."
    return Delete(view.document_of(csv), why=why).with_dependents(view, *map(ref_of, owned))


def _dependents(member: Member, children: Sequence[Member], view: FreshView, result: Assessment) -> None:
    subscription = member.subscription
    if dependents := dependents_of(view, subscription):
        raise Refused(
            f"{listing(csv.name for csv in dependents)} requires {subscription.package}, and OLM would install "
            "it again with its next plan.",
            "Uninstall that first.",
        )
    provided = Bundle("", provides=tuple(api for csv in member.csvs for api in csv.provided_apis))
    elsewhere = [csv for csv in view.partial.all(Csv) if csv.namespace != subscription.namespace]
    if users := [str(csv.key) for csv in elsewhere if depends_on(as_it_runs(csv), provided)]:
        result.questions.append(f"{listing(users)} requires its APIs, and may rely on this install. Go on?")
    elif view.whole(kinds.CSV):
        result.checked.append("No other operator requires it.")
    if member.managers:
        result.questions.append(f"{listing(member.managers)} may create the Subscription again. Is it removed there?")
    if children:
        result.warnings.append(
            f"Its children stay installed: {listing(child.subscription.name for child in children)}."
        )


def _dependencies(
    subscription: Subscription, csvs: Sequence[Csv], view: FreshView, source: SourceInfo, result: Assessment
) -> None:
    family = family_of(view, subscription)
    for other in view.all(Subscription, subscription.namespace):
        users = dependents_of(view, other) if other not in family else []
        if users and all(user in csvs for user in users):
            command = olmconsole(UninstallGoal.NAME, other.name, "-n", other.namespace).render(source)
            result.warnings.append(f"Its dependency {other.name} stays, and no other operator requires it: {command}")


def _data(csvs: Sequence[Csv], view: FreshView, source: SourceInfo, result: Assessment) -> None:
    """Nothing here decides what is deleted, so a list that is forbidden only costs a warning."""
    others = [csv for csv in view.partial.all(Csv) if csv not in csvs]
    for crd in crds_of(csvs, view):
        resources = list_resources(crd.resource(next(iter(crd.served), crd.storage_version)), view)
        if isinstance(resources, Unlisted):
            result.warnings.append(
                f"The {crd.name} could not be listed. They are all kept, and one that has a finalizer cannot be "
                f"deleted once the operator is gone. {resources.reason}"
            )
        elif resources:
            names = listing(resource.key.path for resource in resources)
            result.warnings.append(f"{count(len(resources), crd.kind)} will remain: {names}.")
            result.questions += _finalizer_question(resources)
        if sharing := [str(csv.key) for csv in others if crd.name in csv.owned_crds]:
            result.checked.append(f"CRD {crd.name} stays in use by {listing(sharing)}.")
        else:
            command = kubectl("delete", "crd", crd.name).render(source)
            result.warnings.append(f"CRD {crd.name} stays. To delete it with all its custom resources: {command}")


def _finalizer_question(resources: Sequence[Resource]) -> Iterator[str]:
    if held := [resource for resource in resources if resource.finalizers]:
        finalizers = listing(dict.fromkeys(finalizer for resource in held for finalizer in resource.finalizers))
        yield (
            f"{listing(str(resource.key) for resource in held)} has the finalizer {finalizers}. With the operator "
            "gone, deleting it or its namespace hangs: delete what you do not want first. Go on?"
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
            f"{listing(f'{key.kind} {key.name}' for key in dict.fromkeys(kept))} stays, because the backup does not "
            f"hold Secrets or other kinds from the bundle. To delete: {command}"
        )


def _withdraw_plans(subscription: Subscription, csvs: Sequence[Csv], view: FreshView) -> Iterator[Step]:
    ours = {key.name for key in subscription.csv_keys} | {csv.name for csv in csvs}
    neighbours = [other for other in view.all(Subscription, subscription.namespace) if other != subscription]
    for plan in view.all(InstallPlan, subscription.namespace):
        if plan.phase == "Complete" or ours.isdisjoint(plan.csv_names):
            continue
        if not any(other.plan and other.plan.key == plan.key for other in neighbours):
            why = "It could still be approved, or create the CSV again."
            yield Delete(view.document_of(plan), if_present=True, restorable=False, why=why)
        elif plan.phase == "RequiresApproval":
            yield drop_from_plan(plan, ours.intersection(plan.csv_names))


def _remove_callers(csvs: Sequence[Csv], view: FreshView) -> Iterator[Step]:
    """OLM removes those that it made, unless it is old or down. It never removes those that the operator made."""
    services, deployments = remains.services_of(csvs, view), remains.deployments_of(csvs, view)
    if deployments:
        yield Wait(tuple(Gone(deployment.ref) for deployment in deployments), why="its Deployments to go")
    removals = [_remove_caller(caller, csvs, services, view) for caller in remains.callers_of(csvs, services, view)]
    why = "With nothing to answer, they would fail every request that they apply to."
    yield from bridge.bulk(removals, "Remove the webhooks and APIServices that are left", why)
    for name in dict.fromkeys(crd for csv in csvs for crd in csv.owned_crds):
        if (crd := view.get(Crd, Key(kinds.CRD, "", name))) and crd.conversion_service in services:
            title = f"Remove the conversion webhook of CRD {name}"
            why = "Its resources could be neither read nor deleted. They are served unconverted instead."
            yield Patch(crd.ref, remains.NO_CONVERSION, None, if_present=True, title=title, why=why)


def _remove_caller(caller: Record, csvs: Sequence[Csv], services: set[Key], view: FreshView) -> Step:
    """A webhook configuration that also calls other Services loses only the operator's webhooks."""
    document = view.document_of(caller)
    if isinstance(caller, ValidatingWebhooks) and caller.labelled_csv not in {csv.key for csv in csvs}:
        hooks = zip(caller.webhooks, document["webhooks"], strict=True)
        if others := [written for hook, written in hooks if hook.service not in services]:
            title = f"Remove the operator's webhooks from {caller.key}"
            return Patch.of(document, {"webhooks": others}, "", if_present=True, title=title)
    return Delete(document, if_present=True, restorable=False, why="")
