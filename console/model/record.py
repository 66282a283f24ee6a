"""What all records share: metadata, owner references, conditions and selectors."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, NamedTuple, Self

from msgspec import Struct

from console.model import kinds, names
from console.model.clock import latest
from console.model.fields import Fields
from console.model.kinds import CSV, KINDS, Key, known_kind
from console.model.managers import Manager, parse_managers

# What people install and configure. The other kinds are too many to spend the time on.
_WITH_MANAGERS = frozenset(
    (
        kinds.SUBSCRIPTION,
        kinds.OPERATOR_GROUP,
        kinds.CATALOG_SOURCE,
        kinds.CLUSTER_EXTENSION,
        kinds.CLUSTER_CATALOG,
        kinds.DEPLOYMENT,
        kinds.NAMESPACE,
        kinds.OLM_CONFIG,
        kinds.VALIDATING_WEBHOOKS,
        kinds.MUTATING_WEBHOOKS,
        kinds.API_SERVICE,
        kinds.SERVICE_ACCOUNT,
    )
)


class Ref(NamedTuple):
    """One specific object, by key and UID. The UID is empty if it is not known."""

    key: Key
    uid: str = ""


class Owner(Struct, frozen=True, gc=False):
    key: Key
    uid: str
    known: bool  # False for a kind that olmconsole never reads, whatever its name.

    @classmethod
    def parse(cls, fields: Fields, namespace: str) -> Self:
        kind = known_kind(fields.text("apiVersion"), fields.text("kind"))
        where = "" if kind and not kind.namespaced else namespace
        name = fields.text("name")
        return cls(Key(fields.text("kind"), where, name), fields.text("uid"), bool(kind and name))


class Meta(Struct, frozen=True, gc=False):
    key: Key
    uid: str = ""
    generation: int = 0
    created: float | None = None
    deleted: float | None = None
    written: float | None = None  # The newest write to anything but the status, from managedFields.
    labels: Mapping[str, str] = {}
    owners: tuple[Owner, ...] = ()
    finalizers: tuple[str, ...] = ()
    managers: tuple[Manager, ...] = ()  # Only for the kinds in _WITH_MANAGERS.

    @classmethod
    def parse(cls, kind: str, fields: Fields) -> Self:
        namespace = fields.text("namespace") if KINDS[kind].namespaced else ""
        writes = (entry for entry in fields.each("managedFields") if not entry.text("subresource"))
        return cls(
            key=Key(kind, namespace, fields.text("name")),
            uid=fields.text("uid"),
            generation=fields.number("generation"),
            created=fields.time("creationTimestamp"),
            deleted=fields.time("deletionTimestamp"),
            written=latest(*(entry.time("time") for entry in writes)),
            labels=fields.mapping("labels"),
            owners=tuple(Owner.parse(owner, namespace) for owner in fields.each("ownerReferences")),
            finalizers=fields.texts("finalizers"),
            managers=parse_managers(fields) if kind in _WITH_MANAGERS else (),
        )


class Condition(Struct, frozen=True, gc=False):
    type: str
    status: str
    reason: str = ""
    message: str = ""
    since: float | None = None
    updated: float | None = None
    observed_generation: int = 0

    @property
    def true(self) -> bool:
        return self.status == "True"

    @property
    def false(self) -> bool:
        return self.status == "False"


def parse_conditions(parent: Fields, name: str = "conditions") -> tuple[Condition, ...]:
    return tuple(
        Condition(
            type=fields.text("type"),
            status=fields.text("status"),
            reason=fields.text("reason"),
            message=fields.text("message"),
            since=fields.time("lastTransitionTime"),
            updated=fields.time("lastUpdateTime"),
            observed_generation=fields.number("observedGeneration"),
        )
        for fields in parent.each(name)
    )


def find_condition(conditions: Iterable[Condition], type: str) -> Condition | None:
    return next((condition for condition in conditions if condition.type == type), None)


class Selector(Struct, frozen=True, gc=False):
    labels: Mapping[str, str] = {}
    expressions: tuple[tuple[str, str, tuple[str, ...]], ...] = ()  # Label, operator, values.

    @classmethod
    def parse(cls, fields: Fields) -> Self:
        terms = fields.each("matchExpressions")
        expressions = tuple((term.text("key"), term.text("operator"), term.texts("values")) for term in terms)
        return cls(fields.mapping("matchLabels"), expressions)

    @property
    def empty(self) -> bool:
        return not self.labels and not self.expressions

    def matches(self, labels: Mapping[str, str]) -> bool:
        return all(labels.get(label) == value for label, value in self.labels.items()) and all(
            {
                "In": labels.get(label) in values,
                "NotIn": labels.get(label) not in values,
                "Exists": label in labels,
                "DoesNotExist": label not in labels,
            }.get(operator, False)
            for label, operator, values in self.expressions
        )


class Record(Struct, frozen=True, gc=False):
    """One object, reduced to the fields that olmconsole uses."""

    KIND: ClassVar[str]
    meta: Meta

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        return cls(meta)

    @property
    def key(self) -> Key:
        return self.meta.key

    @property
    def name(self) -> str:
        return self.meta.key.name

    @property
    def namespace(self) -> str:
        return self.meta.key.namespace

    @property
    def uid(self) -> str:
        return self.meta.uid

    @property
    def ref(self) -> Ref:
        return Ref(self.meta.key, self.meta.uid)

    @property
    def deleting(self) -> bool:
        return self.meta.deleted is not None

    @property
    def labelled_csv(self) -> Key | None:
        """The CSV that the `olm.owner` labels name. With no namespace to look in, they name none."""
        labels = self.meta.labels
        name, namespace = labels.get(names.OWNER), labels.get(names.OWNER_NAMESPACE) or self.namespace
        return Key(CSV, namespace, name) if name and namespace and labels.get(names.OWNER_KIND, CSV) == CSV else None

    @property
    def changed(self) -> float | None:
        """When the object last changed in substance, by its own timestamps."""
        return latest(self.meta.created, self.meta.deleted, self.meta.written)

    @property
    def newest(self) -> float | None:
        """Return the newest timestamp in the object that is certainly in the past. A dump is judged at this time."""
        # A deletion timestamp is left out: a pod's lies in the future, by its grace period.
        return latest(self.meta.created, self.meta.written)


class Conditioned(Record, frozen=True):
    """A record whose `status.conditions` describe the present."""

    conditions: tuple[Condition, ...]

    def condition(self, type: str) -> Condition | None:
        return find_condition(self.conditions, type)

    def raised(self, type: str) -> Condition | None:
        """The condition of this type, if it is True."""
        condition = self.condition(type)
        return condition if condition and condition.true else None

    @property
    def newest(self) -> float | None:
        return latest(super().newest, *(latest(condition.since, condition.updated) for condition in self.conditions))
