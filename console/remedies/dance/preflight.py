"""Whether a dance can help. It deletes first and reinstalls second, so all that stops a reinstall stops it."""

from dataclasses import dataclass, field

from console.analysis.catalogs import connection_problem, global_namespaces
from console.analysis.pods import first_problem
from console.graph.snapshot import Snapshot
from console.model import names
from console.model.catalogs import CatalogSource
from console.model.commands import olmconsole
from console.model.findings import Finding, Severity
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.model.text import count, listing
from console.model.workloads import Pod
from console.reconcile.targets import supports
from console.remedies.conditions import Equals, PlanCondition
from console.remedies.dance.scope import Member
from console.remedies.parts.lookups import offers_of, subscribed_channel
from console.remedies.reads import Reads
from console.remedies.remedy import Refused

# These do not name the dance as their remedy, yet it fixes them, as it ends with a restart of the parent.
_ALSO_FIXED = ("stale-owner-uid", "missing-owner")
_EVERYWHERE = ("olm-stalled", "replaces-cycle")  # While OLM is down or hung, it reinstalls nothing.
_UNEXPLAINED = "unexplained-failure"


@dataclass
class Assessment:
    checked: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    questions: list[str] = field(default_factory=list)
    catalogs_ready: list[PlanCondition] = field(default_factory=list)
    fixes: list[str] = field(default_factory=list)


def assess(members: list[Member], snapshot: Snapshot, read: Reads) -> Assessment:
    """Raises Refused with the real cause. Fresh reads come first, as a finding may still be within its grace."""
    result = Assessment()
    _catalogs(members, read, result)
    _group(members, read, result)
    for member in members:
        _pods(member, read)
    _looping_children(members, snapshot)
    _findings(members, snapshot, result)
    _neighbours(members, read)
    for member in members:
        _offer(member, read, result)
        _side_effects(member, result)
    return result


def keys_of(members: list[Member]) -> set[Key]:
    return {
        key
        for member in members
        for key in (member.subscription.key, member.csv_key, *(csv.key for csv in member.csvs), *member.deployments)
    }


def _catalogs(members: list[Member], read: Reads, result: Assessment) -> None:
    first, restart = members[0].subscription, olmconsole("fix", "catalog-unreachable")
    for namespace in sorted({first.namespace, *global_namespaces(first)}):
        for catalog in read.all_if_readable(CatalogSource, namespace) or ():
            if trouble := connection_problem(catalog):
                raise Refused(
                    f"{catalog.key} {trouble} ({catalog.state or catalog.reason}), and while one catalog is down "
                    f"OLM installs nothing in {first.namespace}.",
                    "Fix that first:",
                    restart,
                )
    for key in dict.fromkeys(member.subscription.catalog for member in members):
        listed = read.all_if_readable(CatalogSource, key.namespace)
        own = next((catalog for catalog in listed or () if catalog.key == key), None)
        if own is None and listed is not None:
            raise Refused(f"{key} does not exist, so nothing could be reinstalled.", "Correct spec.source first.")
        if own is None or not own.has_status:
            result.questions.append(f"Whether {key} is ready cannot be read. Is it?")
        elif own.state != "READY":
            raise Refused(f"{key} is {own.state or 'not connected'}, not READY.", "Fix that first:", restart)
        else:
            result.checked.append(f"{key} is READY.")
            path = ("status", "connectionState", "lastObservedState")
            result.catalogs_ready.append(Equals(own.ref._replace(uid=""), path, ("READY",)))


def _group(members: list[Member], read: Reads, result: Assessment) -> None:
    namespace = members[0].subscription.namespace
    groups = read.all_if_readable(OperatorGroup, namespace)
    if groups is None:
        result.questions.append(f"The OperatorGroups of {namespace} cannot be read. Is there exactly one?")
        return
    if len(groups) != 1:
        raise Refused(
            f"{namespace} has {count(len(groups), 'OperatorGroup')}, and OLM installs only where there is one.",
            "Fix that first:",
            olmconsole("fix", "operatorgroup-multiple" if groups else "operatorgroup-missing"),
        )
    targets = groups[0].resolved
    for csv in filter(None, (member.csv for member in members)):
        if targets and csv.install_modes and not supports(csv.install_modes, namespace, targets):
            raise Refused(f"{csv.name} does not support the targets of {groups[0].key}.", "Change those first.")
    result.checked.append(f"{namespace} has one OperatorGroup.")


def _pods(member: Member, read: Reads) -> None:
    """A crash may come from missing permissions, which a dance restores. These causes it cannot touch."""
    for csv in member.csvs:
        for declared in csv.deployments:
            labels = declared.selector.labels
            pods = read.all_if_readable(Pod, csv.namespace, **labels) if labels else None
            trouble = first_problem(pod for pod in pods or () if pod.name.startswith(declared.name[:40]))
            if trouble and trouble.kind in ("pull", "memory", "schedule"):
                cause = f"Pod {trouble.pod.name} {trouble.what}, and it would after a dance too."
                raise Refused(" ".join((cause, *trouble.evidence)), trouble.advice)


def with_its_cause(refusal: Refused, subscription: Key, snapshot: Snapshot) -> Refused:
    root = next(iter(_root_causes({subscription}, snapshot)), None)
    return _caused_by(f"{refusal.cause} The cause is", root) if root else refusal


def _root_causes(ours: set[Key], snapshot: Snapshot) -> list[Finding]:
    errors = [finding for finding in snapshot.findings if finding.active and finding.severity is Severity.ERROR]
    concerning = (finding for finding in errors if finding.object.key in ours or finding.code in _EVERYWHERE)
    return list(
        {
            finding.caused_by or finding.id: snapshot.finding(finding.caused_by) or finding for finding in concerning
        }.values()
    )


def _looping_children(members: list[Member], snapshot: Snapshot) -> None:
    parents = {member.subscription.key for member in members}
    for finding in snapshot.findings:
        if finding.active and finding.code == "recreate-loop" and any(ref.key in parents for ref in finding.related):
            root = snapshot.finding(finding.caused_by) or finding
            cause = f"Its child {finding.object.key.name} is in a loop, and a dance cannot pin what keeps vanishing."
            raise _caused_by(f"{cause} The cause is", root)


def _findings(members: list[Member], snapshot: Snapshot, result: Assessment) -> None:
    ours = keys_of(members)
    for root in _root_causes(ours, snapshot):
        if root.code == _UNEXPLAINED:
            result.questions.append(f"The cause is not known, so a dance may not help. {root.message} Try it?")
        elif root.object.key in ours and ("dance" in root.remedies or root.code in _ALSO_FIXED):
            result.checked.append(f"A dance fixes {root.code} on {root.object.key}.")
            result.fixes.append(root.id)
            if root.remedies and root.remedies[0] != "dance":
                result.warnings.append(f"{root.remedies[0]} is gentler, and is what a fix of {root.id} tries first.")
        else:
            raise _caused_by("A dance cannot fix the cause,", root)
    if not result.fixes and not result.questions:
        result.warnings.append("No fault that a dance fixes was found on this operator.")


def _caused_by(lead: str, root: Finding) -> Refused:
    cause = f"{lead} {root.code}: {root.message}"
    if root.remedies:
        return Refused(cause, "Fix that instead:", olmconsole("fix", root.id))
    return Refused(
        cause, root.advice or "See:", *(root.commands if root.advice else [olmconsole("explain", root.code)])
    )


def _neighbours(members: list[Member], read: Reads) -> None:
    """A namespace is resolved as one, into one plan."""
    ours = keys_of(members)
    for other in read.all(Subscription, members[0].subscription.namespace):
        if other.key in ours:
            continue
        if not other.installed_csv or other.current_csv not in ("", other.installed_csv):
            wanted = other.current_csv or f"package {other.package}"
            raise Refused(
                f"Its neighbour {other.key} is waiting for {wanted}. The plan that reinstalls would carry that "
                "too, or never be made.",
                "Approve, fix or remove that one first.",
            )


def _offer(member: Member, read: Reads, result: Assessment) -> None:
    subscription, pin = member.subscription, member.pin
    catalog, offers = subscription.catalog, offers_of(read, subscription)
    offer = next((offer for offer in offers or () if offer.catalog == catalog), None)
    channel = subscribed_channel(subscription, offer) if offer else None
    where = f"channel {subscription.channel or '(default)'} of {catalog}"
    instead = "A relink, or a change of channel, needs no reinstall."
    # A file holds only the packages that someone asked for.
    if offer is None and (offers is None or not read.live):
        result.questions.append(f"The packages of {catalog} cannot be read. Does {where} still have {pin}?")
    elif offer is None:
        raise Refused(f"{catalog} has no package {subscription.package}, so {pin} could not be reinstalled.", instead)
    elif channel is None:
        has = listing(channel.name for channel in offer.channels)
        raise Refused(f"There is no {where}, so {pin} could not be reinstalled. It has {has}.", instead)
    elif pin == channel.head or pin in channel.entries:
        result.checked.append(f"{pin} is still in {where}.")
    elif channel.entries:
        has = listing(channel.entries)
        raise Refused(f"{pin} is no longer in {where}, so it could not be reinstalled. That has {has}.", instead)
    else:
        result.questions.append(f"This OLM tells only the head of {where}, {channel.head}. Does it still have {pin}?")


def _side_effects(member: Member, result: Assessment) -> None:
    name = member.subscription.name
    if member.managers:
        result.warnings.append(
            f"Subscription {name} may be re-created by {listing(member.managers)}. The dance then pins that one; "
            "if the pin is put back, the operator may be upgraded. It is safest to pause that first."
        )
    if len(member.csvs) > 1:
        others = listing(csv.name for csv in member.csvs[:-1])
        result.warnings.append(f"An upgrade is in flight: {others} goes too, and {member.pin} is what is reinstalled.")
    if (csv := member.csv) is None:
        return
    if foreign := [finalizer for finalizer in csv.meta.finalizers if finalizer != names.CSV_FINALIZER]:
        raise Refused(f"{csv.key} has the finalizer {listing(foreign)}, and might never go.", "Find who serves it.")
    if converted := [crd for hook in csv.webhooks for crd in hook.conversion_crds]:
        result.questions.append(
            f"A conversion webhook cannot be bridged: until the CSV is back, {listing(converted)} is served "
            "without conversion, and a write to it can lose fields. Is nothing writing to it?"
        )
    if csv.api_services:
        result.questions.append(
            f"An APIService cannot be bridged: {listing(csv.api_services)} is down until the CSV is back. Go on?"
        )
    if csv.webhooks or member.subscription.env:
        result.warnings.append(f"OLM may roll the pods of {csv.name}, as it has a webhook or spec.config.")
