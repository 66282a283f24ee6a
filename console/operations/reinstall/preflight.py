"""What is established before a reinstall's first write. It deletes first, so all that stops an install stops it."""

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
        return Refused(cause, "Fix that instead:", olmconsole("fix", root.id))
    if root.advice:
        return Refused(cause, root.advice, *root.commands)
    return Refused(cause, "See:", olmconsole("explain", root.code))


def root_causes(keys: set[Key], snapshot: Snapshot) -> list[Finding]:
    """Of the errors on these objects, on their OperatorGroup and on OLM itself."""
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
    """Once no obstacle is known: what was seen to hold, and a question for all that could not be read."""
    result, namespace = Assessment(), members[0].subscription.namespace
    # The obstacles were sought in whatever could be read. On a cluster, these raise unless that was everything.
    for type in (OperatorGroup, Deployment, Pod):
        view.all(type, namespace)
    if view.whole(kinds.OPERATOR_GROUP, namespace):
        result.checked.append(f"{namespace} has one OperatorGroup.")
    else:
        result.questions.append(f"The OperatorGroups of {namespace} cannot be read. Is there exactly one?")
    for key in dict.fromkeys(member.subscription.catalog for member in members):
        if (catalog := view.partial.get(CatalogSource, key)) and catalog.has_status:
            result.checked.append(f"{key} is READY.")
            result.catalogs_ready.append(catalog_ready(Ref(key)))
        else:
            result.questions.append(f"Whether {key} is ready cannot be read. Is it?")
    result.resolves = _is_resolvable(members, view)
    for member in members:
        _offer(member, view, result)
        _side_effects(member, result)
    _neighbours(members, view, result)
    return result


def _is_resolvable(members: Sequence[Member], view: FreshView) -> bool:
    """False if that is not known. It refuses if OLM would fail, or would install a new dependency too."""
    namespace = members[0].subscription.namespace
    state, deleted = namespace_state(view.partial, namespace), {csv.name for member in members for csv in member.csvs}
    state = state._replace(unreferenced=tuple(bundle for bundle in state.unreferenced if bundle.name not in deleted))
    for member in members:
        operator = ManagedOperator.of_subscription(member.subscription, None)._replace(starting_csv=member.pin)
        channel = member.spec_changes.get("channel")
        state = state.replacing(operator._replace(channels=(channel,)) if channel else operator)
    answer, pins = Resolver(state, view.catalogs).resolve(state), listing(member.pin for member in members)
    if isinstance(answer, Unresolvable):
        raise Refused(f"OLM could not install {pins} in {namespace}. {answer.reason}", "Change that first.")
    if isinstance(answer, Resolved) and (added := [pick.bundle.name for pick in answer.picks if pick.is_dependency]):
        raise Refused(
            f"With {pins}, OLM would also install the dependency {listing(added)}.", "Subscribe to that first."
        )
    return isinstance(answer, Resolved)


def _package(subscription: Subscription, view: FreshView) -> PackageManifest | None:
    """None if that cannot be read. A file holds only the packages that someone asked for."""
    if manifest := manifest_of(view.partial, subscription):
        return manifest
    # While the packages API starts, it answers with nothing.
    if view.live and view.partial.all(PackageManifest, subscription.catalog.namespace):
        raise Refused(
            f"{subscription.catalog} has no package {subscription.package}, which {subscription.key} names, so OLM "
            f"installs nothing in {subscription.namespace}.",
            "Point that Subscription at a catalog that has it.",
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
        result.questions.append(f"The packages of {subscription.catalog} cannot be read. Does {where} have {pin}?")
    elif pin in (channel.head, *channel.entries):
        result.checked.append(f"{pin} is still in {where}.")
    else:
        result.questions.append(f"This OLM tells only the head of {where}, {channel.head}. Does it still have {pin}?")
    if channel and channel.head != pin:
        result.warnings.append(
            f"The channel of {subscription.name} leads on to {channel.head}. The plan for that upgrade appears "
            "at once, and is left for you to approve."
        )


def _neighbours(members: Sequence[Member], view: FreshView, result: Assessment) -> None:
    namespace, neighbours = members[0].subscription.namespace, neighbours_of(members, view)
    unread = [other.name for other in neighbours if not _package(other, view)]
    # Old OLM tells only a channel's head. It has found no edge, or the neighbour would be waiting for a plan.
    if unread and not result.resolves:
        result.questions.append(
            f"OLM resolves {namespace} as a whole, and the channel of {listing(unread)} cannot be read. "
            "Is it still in its catalog, with no upgrade available?"
        )
    else:
        channels = (other for other in neighbours if result.resolves or followed_channel(view.partial, other))
        beside = (
            f"{count(len(list(channels)), 'neighbour')} with the channel in place" if neighbours else "no neighbour"
        )
        result.checked.append(f"{namespace} resolves to {listing(member.pin for member in members)}: it has {beside}.")


def _side_effects(member: Member, result: Assessment) -> None:
    if member.managers:
        result.warnings.append(
            f"Subscription {member.subscription.name} may be re-created by {listing(member.managers)}. If that "
            "removes the pin, OLM may upgrade the operator. It is safest to pause it first."
        )
    if (csv := member.csv) is None:
        return
    if len(member.csvs) > 1 and not member.changes_version:
        others = listing(other.name for other in member.csvs[:-1])
        result.warnings.append(f"An upgrade is in flight: {others} goes too, and {member.pin} is what is reinstalled.")
    if converted := [crd for hook in csv.webhooks for crd in hook.conversion_crds]:
        result.risks.append(
            f"A conversion webhook cannot be bridged: until the CSV is back, {listing(converted)} is served "
            "without conversion, and a write to it can lose fields. Is nothing writing to it?"
        )
    if csv.api_services:
        result.questions.append(
            f"An APIService cannot be bridged: {listing(csv.api_services)} is down until the CSV is back. Go on?"
        )
    if csv.webhooks or csv.api_services:
        result.warnings.append(
            f"OLM makes the webhook configurations, Service and certificate of {csv.name} again, and may roll its pods."
        )
    elif member.document["spec"].get("config") and not member.changes_version:
        result.warnings.append(f"OLM may roll the pods of {csv.name}, as its Subscription has spec.config.")
