"""The entries for a change that was seen to happen."""

from collections.abc import Iterator
from typing import NamedTuple

from console.graph.status import status_of
from console.model import names
from console.model.csv import Csv
from console.model.events import Change
from console.model.fields import Json
from console.model.operators import ClusterExtension
from console.model.record import Record
from console.model.subscription import InstallPlan, Subscription
from console.model.text import listing
from console.model.workloads import Deployment, Pod, ReplicaSet
from console.timeline.difference import diff, manager
from console.timeline.entry import TimelineEntry, Topic

_STATUS = ("f:status",)
_OWNERS = ("f:metadata", "f:ownerReferences")
_CONDITION_NAME = (
    *("f:spec", "f:template", "f:spec", "f:containers", "*", "f:env"),
    *(f'k:{{"name":"{names.CONDITION_NAME}"}}', "f:value"),
)
_BAD_WORDS = ("Fail", "FAILURE", "BackOff", "Err", "NotUpgradeable", "NotAvailable", "NotServing")


class ObservedChange(NamedTuple):
    topic: Topic
    text: str
    field: tuple[str, ...]  # As `managedFields` spells it.
    warning: bool = False


def observed_changes(before: Record, after: Record) -> list[ObservedChange]:
    """Return the changes that are worth an entry. Most writes have none, so this does not decode the documents."""
    found = []
    if (old := phase(before)) != (new := phase(after)):
        detail = after.message if isinstance(after, Csv | InstallPlan) else ""
        text = f"{old or 'no status'} → {new or 'no status'}{f': {detail}' if detail else ''}"
        field = (*_STATUS, "f:phase") if isinstance(after, Csv | InstallPlan) else _STATUS
        # Who deleted an object is not recorded in it.
        found.append(ObservedChange("phase", text, () if after.deleting else field, is_bad(new)))
    if before.meta.owners != after.meta.owners:
        found.append(ObservedChange("owner", f"owner {_owners(before)} → {_owners(after)}", _OWNERS))
    if isinstance(before, Deployment) and isinstance(after, Deployment):
        found += _condition_names(before, after)
    if isinstance(before, Subscription) and isinstance(after, Subscription):
        found += _subscription(before, after)
    if isinstance(before, ClusterExtension) and isinstance(after, ClusterExtension):
        found += _extension(before, after)
    return found


def change_entries(change: Change, before: Json, found: list[ObservedChange]) -> Iterator[TimelineEntry]:
    after = change.document()
    lines = diff(before, after)
    for topic, text, field, warning in found:
        writer = manager(before, after, field) if field else ""
        yield TimelineEntry(change.time, change.record.key, topic, text, writer, lines, warning)


def creation_entry(change: Change, former_uid: str) -> TimelineEntry:
    record = change.record
    writer = manager({}, change.document(), ("f:spec",))
    owned = f", owned by {_owners(record)}" if record.meta.owners else ""
    if former_uid and record.uid and former_uid != record.uid:
        text = f"created again, UID {former_uid[:8]} → {record.uid[:8]}{owned}"
        lines = (f"- metadata.uid: {former_uid}", f"+ metadata.uid: {record.uid}")
        return TimelineEntry(change.time, record.key, "uid", text, writer, lines, warning=True)
    return TimelineEntry(change.time, record.key, "created", f"created{_uid(record)}{owned}", writer)


def deletion_entry(change: Change) -> TimelineEntry:
    return TimelineEntry(change.time, change.record.key, "deleted", f"deleted{_uid(change.record)}")


def phase(record: Record) -> str:
    if isinstance(record, ReplicaSet):
        return f"{record.desired} wanted"
    reason = record.reason if isinstance(record, Csv) and not record.deleting else ""
    restarts = sum(status.restarts for status in record.statuses) if isinstance(record, Pod) else 0
    return status_of(record) + (f" ({reason})" if reason else "") + (f" (restart {restarts})" if restarts else "")


def is_bad(words: str) -> bool:
    return any(word in words for word in _BAD_WORDS)


def _uid(record: Record) -> str:
    return f", UID {record.uid[:8]}" if record.uid else ""


def _owners(record: Record) -> str:
    return listing(f"{owner.key.name} ({owner.uid[:8] or 'no UID'})" for owner in record.meta.owners) or "none"


def _condition_names(before: Deployment, after: Deployment) -> Iterator[ObservedChange]:
    was = {container.name: container.condition_value for container in before.containers}
    moves: dict[tuple[str, str], list[str]] = {}
    for container in after.containers:
        if (old := was.get(container.name, container.condition_value)) != container.condition_value:
            moves.setdefault((old, container.condition_value), []).append(container.name)
    for (old, new), containers in moves.items():
        where = "" if len(containers) == len(after.containers) else f" in {listing(containers)}"
        text = f"{names.CONDITION_NAME} {old or '(absent)'} → {new or '(absent)'}{where}"
        yield ObservedChange("condition-name", text, _CONDITION_NAME, warning=not new)


def _subscription(before: Subscription, after: Subscription) -> Iterator[ObservedChange]:
    for section, field, old, new in (
        ("spec", "channel", before.channel, after.channel),
        ("spec", "source", before.catalog.name, after.catalog.name),
        ("status", "installedCSV", before.installed_csv, after.installed_csv),
    ):
        if old != new:
            yield ObservedChange("phase", f"{field} {old or 'none'} → {new or 'none'}", (f"f:{section}", f"f:{field}"))
    for type in {condition.type: None for condition in (*before.conditions, *after.conditions)}:
        raised = after.raised(type)
        # OLM turns InstallPlanPending on and off every second for a while after each install.
        if type != "InstallPlanPending" and bool(raised) != bool(before.raised(type)):
            text = f"{type}: {raised.message or raised.reason}" if raised else f"{type} cleared"
            yield ObservedChange("phase", text, (*_STATUS, "f:conditions"), warning=bool(raised))


def _extension(before: ClusterExtension, after: ClusterExtension) -> Iterator[ObservedChange]:
    catalog = ("f:spec", "f:source", "f:catalog")
    for label, field, old, new in (
        ("version", (*catalog, "f:version"), before.version_range, after.version_range),
        ("channels", (*catalog, "f:channels"), ",".join(before.channels), ",".join(after.channels)),
        ("installed", (*_STATUS, "f:install"), before.installed_version, after.installed_version),
    ):
        if old != new:
            yield ObservedChange("phase", f"{label} {old or 'none'} → {new or 'none'}", field)
    if before.self_certified != after.self_certified:
        policy = "SelfCertified" if after.self_certified else "CatalogProvided"
        yield ObservedChange(
            "phase", f"upgradeConstraintPolicy set to {policy}", (*catalog, "f:upgradeConstraintPolicy")
        )
    if before.skips_crd_preflight != after.skips_crd_preflight:
        text = f"CRD preflight turned {'off' if after.skips_crd_preflight else 'on'}"
        yield ObservedChange("phase", text, ("f:spec", "f:install"))
    if (error := after.error) and error.message != (before.error and before.error.message):
        yield ObservedChange("phase", f"{error.reason}: {error.message}", (*_STATUS, "f:conditions"), warning=True)
