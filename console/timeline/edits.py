"""The edits that people and their tools made to an operator's objects, attributed by field manager."""

from collections.abc import Iterator, Sequence

from console.engine.documents import CONTROLLERS
from console.model import kinds, names
from console.model.events import Change
from console.model.fields import Fields, Json
from console.model.record import Record
from console.model.text import elided, listing
from console.timeline.difference import ABSENT, FieldChange, field_changes
from console.timeline.milestone import Milestone

# The kinds that a person writes to choose what OLM does.
SETTINGS = {
    *(kinds.SUBSCRIPTION, kinds.OPERATOR_GROUP, kinds.CATALOG_SOURCE, kinds.OLM_CONFIG, kinds.OPERATOR_HUB),
    *(kinds.CLUSTER_EXTENSION, kinds.CLUSTER_CATALOG),
}
_OLM_KINDS = SETTINGS | {kinds.INSTALL_PLAN, kinds.CSV}
_INSTALLED_KINDS = {
    *(kinds.DEPLOYMENT, kinds.SERVICE, kinds.SERVICE_ACCOUNT, kinds.API_SERVICE),
    *(kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING),
    *(kinds.VALIDATING_WEBHOOKS, kinds.MUTATING_WEBHOOKS),
}
_OLM_APPS = (names.OLM_OPERATOR, names.CATALOG_OPERATOR)
_OWNER_LABELS = (names.OWNER, names.EXTENSION_OWNER_NAME)
_NOT_PEOPLE = (
    *CONTROLLERS,
    "kube-apiserver",
    "operator-controller",
    "olm.operatorframework.io",
    "catalogd",
    "before-first-apply",
)
_SECOND_WRITE = 30.0  # The time of a managedFields entry is in whole seconds, and a watch can lag.
_WATCH_LAG = 5.0
_MOST_FIELDS = 3
_LONGEST_VALUE = 200


def is_followed(record: Record) -> bool:
    """Return whether it is one of OLM's objects, or one that OLM installed for an operator."""
    kind, meta = record.key.kind, record.meta
    if kind not in _INSTALLED_KINDS:
        return kind in _OLM_KINDS or kind in (kinds.NAMESPACE, kinds.CRD)
    return (
        any(owner.key.kind in (kinds.CSV, kinds.CLUSTER_EXTENSION) for owner in meta.owners)
        or any(label in meta.labels for label in _OWNER_LABELS)
        or meta.labels.get("app") in _OLM_APPS
    )


def edit(change: Change, before: Json) -> Iterator[Milestone]:
    """Yield the milestone for a write to an existing object, unless a controller made it."""
    after, record = change.document(), change.record
    changes = list(field_changes(before | {"status": None}, after | {"status": None}))
    content = [found for found in changes if not found.path.startswith("metadata.")]
    if record.key.kind == kinds.NAMESPACE:  # Its labels decide Pod Security, and which OperatorGroups select it.
        content += (found for found in changes if found.path.startswith("metadata.labels"))
    bumped = record.meta.generation > Fields(before).at("metadata").number("generation") and not record.deleting
    writers = _writers(Fields(before), Fields(after), content, change.time)
    people = [writer for writer in writers if writer not in _NOT_PEOPLE]
    # Removing a field, or scaling a Deployment, can leave no field manager behind.
    anonymous = not writers and content and record.key.kind in (*SETTINGS, kinds.DEPLOYMENT)
    if (people and (changes or bumped)) or anonymous:
        hidden = bumped and not changes
        text = "Changed a masked value, such as an environment variable." if hidden else _describe(content or changes)
        related = tuple(owner.key for owner in record.meta.owners if record.key.kind != kinds.INSTALL_PLAN)
        if any(path == "spec.approved" and new is True for path, _, new in content):
            text = f"Approved the install of {listing(Fields(after).at('spec').texts('clusterServiceVersionNames'))}."
        minor = not (content or hidden)
        # The server's time keeps the edit ahead of a finding that is dated by it.
        written = record.meta.written or 0
        time = written if people and 0 <= change.time - written < _WATCH_LAG else change.time
        yield Milestone(time, "edit", record.key, text, " or ".join(people), related, minor=minor)


def past_edits(change: Change, *, is_new: bool, recreated: bool) -> Iterator[Milestone]:
    """Yield what an object's managedFields say about its past: who created it, and each manager's last edit."""
    record, entries = change.record, _entries(Fields(change.document()))
    created = record.meta.created or 0
    creators = [entry for entry in entries if entry.time("time") == created and "f:spec" in entry.at("fieldsV1").raw]
    people = [name for entry in creators if (name := entry.text("manager")) not in _NOT_PEOPLE]
    if record.key.kind in (*SETTINGS, kinds.CSV) and (
        people or (is_new and not entries and record.key.kind in SETTINGS)
    ):
        # A creation time is in whole seconds, which could put it ahead of the deletion before it.
        time = change.time if recreated or not created else created
        yield Milestone(time, "edit", record.key, "Created.", " or ".join(people), routine=True)
    for entry in entries:
        time, manager = entry.time("time") or 0, entry.text("manager")
        if time > created and manager not in _NOT_PEOPLE and (owned := _owned_fields(entry)):
            approved = record.key.kind == kinds.INSTALL_PLAN and "spec.approved" in owned
            text = (
                "Set the approval."
                if approved
                else f"Last edit by this manager, which has set {listing(owned, _MOST_FIELDS)}."
            )
            yield Milestone(time, "edit", record.key, text, manager, routine=approved)


def _entries(document: Fields) -> list[Fields]:
    return [entry for entry in document.at("metadata").each("managedFields") if entry.text("subresource") != "status"]


def _owned_fields(entry: Fields) -> list[str]:
    owned = entry.at("fieldsV1")
    return [
        f"{section[2:]}.{field[2:]}".rstrip(".")
        for section in owned.raw
        if section not in ("f:metadata", "f:status")
        for field in [name for name in owned.at(section).raw if name.startswith("f:")] or [""]
    ]


def _writers(before: Fields, after: Fields, changes: Sequence[FieldChange], time: float) -> list[str]:
    """Return the field managers that may have made this write. A manager that merely lost a field to it did not."""
    earlier = {(entry.text("manager"), entry.time("time")) for entry in _entries(before)}
    writers = [entry for entry in _entries(after) if (entry.text("manager"), entry.time("time")) not in earlier]
    if not writers:  # A second write within one second leaves its entry's time as it was.
        recent = [entry for entry in _entries(after) if time - (entry.time("time") or 0) < _SECOND_WRITE]
        paths = [found.path for found in changes]
        writers = [entry for entry in recent if any(path.startswith(tuple(_owned_fields(entry))) for path in paths)]
    return list(dict.fromkeys(entry.text("manager") for entry in writers))


def _describe(changes: Sequence[FieldChange]) -> str:
    phrases = list(dict.fromkeys(map(_phrase, changes)))
    text = "; ".join(phrases[:_MOST_FIELDS])
    more = f"; and {len(phrases) - _MOST_FIELDS} more" if len(phrases) > _MOST_FIELDS else ""
    return f"{text[0].upper()}{text[1:]}{more}."


def _phrase(change: FieldChange) -> str:
    path, old, new = change.path.removesuffix("[]"), _value(change.old), _value(change.new)
    if change.path.endswith("[]"):
        return (
            f"removed {old or 'an item'} from {path}" if change.new is ABSENT else f"added {new or 'an item'} to {path}"
        )
    if change.new is ABSENT:
        return f"removed {path}"
    if change.old is ABSENT:
        return f"set {path} to {new}" if new else f"set {path}"
    return f"changed {path} from {old} to {new}" if old and new else f"changed {path}"


def _value(value: object) -> str:
    """Return a plain value as text, or an empty string for a list or an object."""
    if isinstance(value, bool):
        return str(value).lower()
    return elided(str(value), _LONGEST_VALUE) if isinstance(value, str | int | float) else ""
