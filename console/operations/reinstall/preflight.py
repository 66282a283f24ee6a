"""The checks before a reinstall's first write.

A reinstall deletes first, so anything that blocks an install refuses it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from console.analysis.catalogs import followed_channel, manifest_of
from console.analysis.resolvable import Obstacle
from console.analysis.resolver_input import namespace_state
from console.engine.conditions import PlanCondition, catalog_ready
from console.engine.refusal import Refused
from console.graph.snapshot import Snapshot
from console.model import codes, kinds
from console.model.catalogs import CatalogSource, PackageManifest
from console.model.commands import olmconsole
from console.model.findings import Finding, Severity
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.record import Ref
from console.model.subscription import Subscription
from console.model.text import count, listing
from console.model.workloads import Deployment, Pod
from console.olm.operator import ManagedOperator
from console.olm.v0.resolver import Resolved, Resolver, Unresolvable
from console.operations.reinstall.scope import Member, neighbours_of
from console.session.fresh import FreshView

_OLM_DOWN = (codes.OLM_STALLED, codes.REPLACES_CYCLE)  # While OLM is down or hung, it installs nothing anywhere.


@dataclass
class Assessment:
    checked: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    risks: list[str] = field(default_factory=list)
    catalogs_ready: list[PlanCondition] = field(default_factory=list)
    fixes: list[str] = field(default_factory=list)
    resolves: bool = False  # The resolver was run on the catalogs' content, and plans the reinstall.


def refuse_first(obstacles: Iterable[Obstacle | None]) -> None:
    if obstacle := next(filter(None, obstacles), None):
        raise Refused(obstacle.cause, obstacle.instead, *obstacle.commands)


def refusal_for(lead: str, root: Finding) -> Refused:
    cause = f"{lead} {root.code}: {root.message}"
    if root.remedies:
        return Refused(cause, "To fix that cause instead, run:", olmconsole("fix", root.id))
    if root.advice:
        return Refused(cause, root.advice, *root.commands)
    return Refused(cause, "For details, run:", olmconsole("explain", root.code))


def root_causes(keys: set[Key], snapshot: Snapshot) -> list[Finding]:
    """Return the root causes of the errors on these objects, on their OperatorGroup and on OLM itself."""
    groups = {(kinds.OPERATOR_GROUP, key.namespace) for key in keys}
    errors = (finding for finding in snapshot.findings if finding.active and finding.severity is Severity.ERROR)
    relevant = (
        error
        for error in errors
        if error.object.key in keys or error.object.key[:2] in groups or error.code in _OLM_DOWN
    )
    roots = (snapshot.finding(error.caused_by) or error for error in relevant)
    return list({root.id: root for root in roots}.values())


def assess(members: Sequence[Member], view: FreshView) -> Assessment:
    """Return the checks that passed, and a question for each thing that could not be read.

    Call it once no obstacle is known.
    """
    result, namespace = Assessment(), members[0].subscription.namespace
    # The obstacles were sought in whatever could be read. On a cluster, these raise unless that was everything.
    for type in (OperatorGroup, Deployment, Pod):
        view.all(type, namespace)
    if view.is_complete(kinds.OPERATOR_GROUP, namespace):
        result.checked.append(f"Namespace {namespace} has exactly one OperatorGroup.")
    else:
        result.questions.append(
            f"Could not read the OperatorGroups in namespace {namespace}. Does it have exactly one?"
        )
    for key in dict.fromkeys(member.subscription.catalog for member in members):
        if (catalog := view.partial.get(CatalogSource, key)) and catalog.has_status:
            result.checked.append(f"{key} is READY.")
            result.catalogs_ready.append(catalog_ready(Ref(key)))
        else:
            result.questions.append(f"Could not read the status of {key}. Is it READY?")
    result.resolves = _is_resolvable(members, view)
    for member in members:
        _offer(member, view, result)
        _side_effects(member, result)
    _neighbours(members, view, result)
    return result


def _is_resolvable(members: Sequence[Member], view: FreshView) -> bool:
    """Return True if the reinstall resolves, or False if that is unknown.

    Refuses if OLM would fail, or would also install a new dependency.
    """
    namespace = members[0].subscription.namespace
    state, deleted = namespace_state(view.partial, namespace), {csv.name for member in members for csv in member.csvs}
    state = state._replace(unreferenced=tuple(bundle for bundle in state.unreferenced if bundle.name not in deleted))
    for member in members:
        operator = ManagedOperator.of_subscription(member.subscription, None)._replace(starting_csv=member.pin)
        channel = member.spec_changes.get("channel")
        state = state.replacing(operator._replace(channels=(channel,)) if channel else operator)
    answer, pins = Resolver(state, view.catalogs).resolve(state), listing(member.pin for member in members)
    if isinstance(answer, Unresolvable):
        raise Refused(
            f"OLM would not be able to install {pins} in namespace {namespace}. {answer.reason}",
            "Fix that first, then try again.",
        )
    if isinstance(answer, Resolved) and (added := [pick.bundle.name for pick in answer.picks if pick.is_dependency]):
        raise Refused(
            f"Reinstalling {pins} would also install a new dependency, {listing(added)}.",
            "Create a Subscription for that dependency first.",
        )
    return isinstance(answer, Resolved)


def _package(subscription: Subscription, view: FreshView) -> PackageManifest | None:
    """Return the Subscription's package, or None if it cannot be read.

    A file holds only the packages that were collected.
    """
    if manifest := manifest_of(view.partial, subscription):
        return manifest
    # While the packages API starts, it answers with nothing.
    if view.live and view.partial.all(PackageManifest, subscription.catalog.namespace):
        raise Refused(
            f"{subscription.key} asks for package {subscription.package}, but {subscription.catalog} does not "
            f"have it. OLM cannot install anything in namespace {subscription.namespace} until that is fixed.",
            "Change that Subscription to use a catalog that has the package.",
        )
    return None


def _offer(member: Member, view: FreshView, result: Assessment) -> None:
    subscription, pin = member.subscription, member.pin
    name = member.spec_changes.get("channel") or subscription.channel
    package = _package(subscription, view)
    channel = package.channel(name) if package else None
    where = f"channel {name or '(default)'} of {subscription.catalog}"
    if result.resolves:
        result.checked.append(f"{pin} is still in {where}.")
    elif channel is None:
        result.questions.append(
            f"Could not read the packages of {subscription.catalog}. Does {where} still have {pin}?"
        )
    elif pin in (channel.head, *channel.entries):
        result.checked.append(f"{pin} is still in {where}.")
    else:
        result.questions.append(
            f"This version of OLM reports only the latest version in {where}, which is {channel.head}. Does that "
            f"channel still have {pin}?"
        )
    if channel and channel.head != pin:
        result.warnings.append(
            f"The channel of {subscription.name} has a newer version, {channel.head}. OLM will create an "
            "InstallPlan for that upgrade right after the reinstall. olmconsole does not approve it."
        )


def _neighbours(members: Sequence[Member], view: FreshView, result: Assessment) -> None:
    namespace, neighbours = members[0].subscription.namespace, neighbours_of(members, view)
    unread = [other.name for other in neighbours if not _package(other, view)]
    # Old OLM tells only a channel's head. It has found no edge, or the neighbour would be waiting for a plan.
    if unread and not result.resolves:
        result.questions.append(
            f"Could not read the channel of {listing(unread)}. OLM resolves all Subscriptions in namespace "
            f"{namespace} together, so that channel can block this reinstall. Is the channel still in its "
            "catalog, with no upgrade available?"
        )
    else:
        channels = (other for other in neighbours if result.resolves or followed_channel(view.partial, other))
        beside = (
            f"{count(len(list(channels)), 'other Subscription')} with a valid channel"
            if neighbours
            else "no other Subscription"
        )
        result.checked.append(
            f"OLM can resolve {listing(member.pin for member in members)} in namespace {namespace}, which has {beside}."
        )


def _side_effects(member: Member, result: Assessment) -> None:
    if member.managers:
        result.warnings.append(
            f"Subscription {member.subscription.name} may be re-created by {listing(member.managers)}. That "
            "could remove the version pin and let OLM upgrade the operator. To be safe, pause syncing for this "
            "Subscription first."
        )
    if (csv := member.csv) is None:
        return
    if len(member.csvs) > 1 and not member.changes_version:
        others = listing(other.name for other in member.csvs[:-1])
        result.warnings.append(
            f"An upgrade is in progress. {others} is deleted too, and the version that is reinstalled is {member.pin}."
        )
    if converted := [crd for hook in csv.webhooks for crd in hook.conversion_crds]:
        result.risks.append(
            "The conversion webhook is unavailable until the CSV is installed again. During that time "
            f"{listing(converted)} is served without conversion, and a write to those resources can lose "
            "fields. Have you stopped everything that writes to them?"
        )
    if csv.api_services:
        result.questions.append(
            f"The APIService {listing(csv.api_services)} will be unavailable until the CSV is installed again. "
            "Continue?"
        )
    if csv.webhooks or csv.api_services:
        result.warnings.append(
            f"OLM creates the webhook configurations, Service and certificate of {csv.name} again, and may "
            "restart the operator's pods."
        )
    elif member.document["spec"].get("config") and not member.changes_version:
        result.warnings.append(f"OLM may restart the pods of {csv.name}, because its Subscription sets spec.config.")
