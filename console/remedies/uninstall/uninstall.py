"""The plan that removes an operator: its Subscription, its CSV, and then whatever still calls its pods."""

from collections.abc import Iterator, Sequence

from console.analysis.reinstall import csvs_of, deletion_obstacles, family_of
from console.graph.snapshot import Snapshot
from console.model import kinds
from console.model.commands import kubectl, olmconsole
from console.model.csv import Csv
from console.model.events import SourceInfo
from console.model.kinds import Key
from console.model.serving import Crd
from console.model.subscription import InstallPlan, Subscription
from console.model.text import count, listing
from console.remedies.conditions import Exists, Gone
from console.remedies.dance import bridge, customizations
from console.remedies.dance.dependents import crds_of, deleted_with, orphaned_by
from console.remedies.dance.pinning import drop_from_plan
from console.remedies.dance.preflight import Assessment, refuse_first
from console.remedies.dance.scope import Member, dependents_of, members_of
from console.remedies.plan import Plan
from console.remedies.platform.remove_conversion_webhook import NO_CONVERSION
from console.remedies.remedy import Refused
from console.remedies.steps import Delete, Patch, Step, Wait
from console.remedies.uninstall import remains
from console.session.fresh import FreshView

UNINSTALL = "uninstall"


def plan_uninstall(key: Key, snapshot: Snapshot, view: FreshView) -> Plan:
    view = view.as_collected
    member, *children = members_of(key, view)
    subscription, result = member.subscription, Assessment()
    refuse_first(deletion_obstacles(view.partial, [subscription]))
    csvs = csvs_of(view, subscription)
    _dependents(member, children, view, result)
    _dependencies(subscription, csvs, view, snapshot.source, result)
    _data(csvs, view, snapshot.source, result)
    why = "First, or OLM would install it again."
    steps = (
        Delete(member.document, orphan=True, why=why),
        Wait((Gone(subscription.ref),), hold=2, why="OLM to finish any sync of the deleted Subscription"),
        *_withdraw_plans(subscription, csvs, view),
        *(Delete(view.document_of(csv), why="Its Deployments, ServiceAccounts and RBAC go with it.") for csv in csvs),
        *(_remove_callers(csvs, view) if csvs else ()),
    )
    lost = {record.key: record for csv in csvs for record in (*deleted_with(csv, view), *orphaned_by(csv, view))}
    secrets = [found for found in customizations.bundle_objects(member, view) or () if found.kind == kinds.SECRET]
    return Plan(
        summary=f"Uninstall {key.name}{f' ({listing(csv.name for csv in csvs)})' if csvs else ''}. Its CRDs and custom "
        "resources stay, and nothing manages them from then on.",
        steps=steps,
        subject=key,
        premises=tuple(Exists(record.ref) for record in (subscription, *csvs)),
        checked=tuple(result.checked),
        warnings=tuple(result.warnings),
        questions=tuple(result.questions),
        irreversible=tuple(
            f"The data of {secret}, which goes with the CSV and is not backed up." for secret in secrets
        ),
        keep=(*map(view.document_of, lost.values()), *customizations.config_maps(member, view)),
    )


def _dependents(member: Member, children: Sequence[Member], view: FreshView, result: Assessment) -> None:
    subscription = member.subscription
    if dependents := dependents_of(subscription, view):
        raise Refused(
            f"{listing(csv.name for csv in dependents)} requires {subscription.package}, so OLM would install it "
            "again.",
            "Uninstall that first.",
        )
    owned = {crd for csv in member.csvs for crd in csv.owned_crds}
    elsewhere = [csv for csv in view.partial.all(Csv) if csv.namespace != subscription.namespace]
    if users := [str(csv.key) for csv in elsewhere if owned.intersection(csv.required_crds)]:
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
        users = dependents_of(other, view) if other not in family else []
        if users and all(user in csvs for user in users):
            command = olmconsole(UNINSTALL, other.name, "-n", other.namespace).render(source)
            result.warnings.append(f"Its dependency {other.name} stays, and no other operator requires it: {command}")


def _data(csvs: Sequence[Csv], view: FreshView, source: SourceInfo, result: Assessment) -> None:
    """The garbage collector would delete what the CSV or its Deployments own."""
    if not csvs:
        return
    doomed = {record.uid for record in (*csvs, *remains.deployments_of(csvs, view))} - {""}
    found = remains.resources_of(remains.VOLUME_CLAIMS, view, csvs[0].namespace) or []
    others = [csv for csv in view.partial.all(Csv) if csv not in csvs]
    for crd in crds_of(csvs, view):
        resources = remains.resources_of(crd.resource(next(iter(crd.served), crd.storage_version)), view)
        found += resources or ()
        if resources is None:
            result.questions.append(f"The {crd.name} cannot be listed, so some may be left with finalizers. Go on?")
        elif resources:
            names = listing(resource.key.path for resource in resources)
            result.warnings.append(f"{count(len(resources), crd.kind)} will remain: {names}.")
        if held := [resource for resource in resources or () if resource.finalizers]:
            finalizers = listing(dict.fromkeys(finalizer for resource in held for finalizer in resource.finalizers))
            result.questions.append(
                f"{listing(str(resource.key) for resource in held)} has the finalizer {finalizers}. With the operator "
                "gone, deleting it or its namespace hangs: delete what you do not want first. Go on?"
            )
        if sharing := [str(csv.key) for csv in others if crd.name in csv.owned_crds]:
            result.checked.append(f"CRD {crd.name} stays in use by {listing(sharing)}.")
        else:
            command = kubectl("delete", "crd", crd.name).render(source)
            result.warnings.append(f"CRD {crd.name} stays. To delete it with all its custom resources: {command}")
    if collected := [str(resource.key) for resource in found if resource.owners and resource.owners <= doomed]:
        raise Refused(
            f"{listing(collected)} is owned by the operator's CSV or Deployment, and would be deleted with it.",
            "Remove that owner reference first, or delete the object yourself.",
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
            yield from drop_from_plan(view.document_of(plan), ours.intersection(plan.csv_names))


def _remove_callers(csvs: Sequence[Csv], view: FreshView) -> Iterator[Step]:
    """OLM removes those that it made, unless it is old or down. It never removes those that the operator made."""
    services, deployments = remains.services_of(csvs, view), remains.deployments_of(csvs, view)
    if deployments:
        yield Wait(tuple(Gone(deployment.ref) for deployment in deployments), why="its Deployments to go")
    callers = remains.callers_of(csvs, services, view)
    removals = [Delete(view.document_of(caller), if_present=True, restorable=False, why="") for caller in callers]
    why = "With nothing to answer, they would fail every request that they apply to."
    yield from bridge.bulk(removals, "Remove the webhooks and APIServices that are left", why)
    for name in dict.fromkeys(crd for csv in csvs for crd in csv.owned_crds):
        if (crd := view.get(Crd, Key(kinds.CRD, "", name))) and crd.conversion_service in services:
            title = f"Remove the conversion webhook of CRD {name}"
            why = "Its resources could be neither read nor deleted. They are served unconverted instead."
            yield Patch(crd.ref, NO_CONVERSION, None, if_present=True, title=title, why=why)
