"""What a plan can wait for or insist on. Each is data that a journal can hold, and evaluates and describes itself."""

import hashlib
import json
from abc import abstractmethod
from collections.abc import Iterable
from typing import Self

import msgspec
from msgspec import Struct

from console.engine import shell
from console.engine.documents import absence, content_of, owners_of, ref_of
from console.engine.permissions import access, describe_access
from console.model import kinds
from console.model.cluster import Access, Cluster
from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.record import Owner, Ref, find_condition, parse_conditions
from console.model.text import count
from console.model.workloads import Deployment


class PlanCondition:
    __slots__ = ()

    @abstractmethod
    def unmet(self, cluster: Cluster) -> str:
        """Return what is seen instead, or an empty string if the condition holds."""

    def seen(self, cluster: Cluster) -> str:
        """Describe the condition once it holds."""
        return self.describe()

    def failure(self, cluster: Cluster) -> str:
        """Return OLM's report that the condition will never hold, or an empty string while it still may."""
        return ""

    @abstractmethod
    def permission(self) -> Access | None:
        """Return the permission that is needed to evaluate the condition."""

    @abstractmethod
    def describe(self) -> str: ...

    @abstractmethod
    def kubectl(self) -> str:
        """Return a shell command that succeeds if the condition holds."""


class ConditionType(Struct, PlanCondition, frozen=True, tag_field="is", tag=str.lower, omit_defaults=True):
    """The base of every condition. A journal stores it under its class's name."""


def first_unmet(cluster: Cluster, conditions: Iterable[PlanCondition]) -> str:
    return next(filter(None, (condition.unmet(cluster) for condition in conditions)), "")


def all_hold(conditions: Iterable[PlanCondition]) -> str:
    """Return a shell command that succeeds if all the conditions hold."""
    return " &&\n  ".join(condition.kubectl() for condition in conditions) or "true"


class Exists(ConditionType, frozen=True):
    """The object exists, with that UID if one is given, and is not being deleted."""

    target: Ref

    def unmet(self, cluster: Cluster) -> str:
        return absence(self.target, cluster.get(self.target.key))

    def permission(self) -> Access:
        return access("get", self.target.key)

    def describe(self) -> str:
        return f"{self.target.key} exists"

    def kubectl(self) -> str:
        present = shell.uid_of(self.target.key)
        return f"[ {present} = {shell.word(self.target.uid)} ]" if self.target.uid else f"[ -n {present} ]"


class Gone(ConditionType, frozen=True):
    """The object does not exist. If a UID is given, a new object with the same name does not count."""

    target: Ref

    def unmet(self, cluster: Cluster) -> str:
        document = cluster.get(self.target.key)
        if document is None or self.target.uid not in ("", ref_of(document).uid):
            return ""
        finalizers = Fields(document).at("metadata").texts("finalizers")
        return f"{self.target.key} " + (
            f"still has the finalizer {', '.join(finalizers)}" if finalizers else "still exists"
        )

    def permission(self) -> Access:
        return access("get", self.target.key)

    def describe(self) -> str:
        return f"{self.target.key} is deleted"

    def kubectl(self) -> str:
        return f"! {Exists(self.target).kubectl()}"


class Equals(Exists, frozen=True):
    """The object exists, and the field at `path` has one of `values`. An absent field is the empty string."""

    path: tuple[str, ...]
    values: tuple[str, ...]
    negated: bool = False

    def unmet(self, cluster: Cluster) -> str:
        document = cluster.get(self.target.key)
        parent = Fields(document).at(*self.path[:-1])
        value, said = parent.text(self.path[-1]), f" ({parent.text('message')})" if parent.text("message") else ""
        differs = (value in self.values) == self.negated
        seen = f"{'.'.join(self.path)} of {self.target.key} is {value or 'empty'}{said}" if differs else ""
        return absence(self.target, document) or seen

    def failure(self, cluster: Cluster) -> str:
        if self.path != ("status", "phase") or self.negated or "Failed" in self.values:
            return ""
        status = Fields(cluster.get(self.target.key)).at("status")
        # An InstallPlan gives its reason in a condition.
        messages = (status.text("message"), *(condition.message for condition in parse_conditions(status)))
        reason = next(filter(None, messages), "OLM gave no reason")
        return f"{self.target.key} failed: {reason}" if status.text("phase") == "Failed" else ""

    def describe(self) -> str:
        wanted = " or ".join(value or "empty" for value in self.values)
        return f"{'.'.join(self.path)} of {self.target.key} is {'not ' if self.negated else ''}{wanted}"

    def kubectl(self) -> str:
        present = shell.field(self.target.key, "".join("." + part.replace(".", r"\.") for part in self.path))
        tests = [f"[ {present} {'!=' if self.negated else '='} {shell.word(value)} ]" for value in self.values]
        return tests[0] if len(tests) == 1 else f"{{ {(' && ' if self.negated else ' || ').join(tests)}; }}"


def in_phase(target: Ref, *phases: str) -> Equals:
    return Equals(target, ("status", "phase"), phases)


def catalog_ready(catalog: Ref) -> Equals:
    return Equals(catalog, ("status", "connectionState", "lastObservedState"), ("READY",))


class Raised(Exists, frozen=True):
    """The entry of this type in `status.conditions` is True or, if negated, is not."""

    type: str
    negated: bool = False

    def unmet(self, cluster: Cluster) -> str:
        document = cluster.get(self.target.key)
        entry = find_condition(parse_conditions(Fields(document).at("status")), self.type)
        said = f" ({entry.message})" if entry and entry.message else ""
        differs = bool(entry and entry.true) == self.negated
        seen = (
            f"condition {self.type} of {self.target.key} is {entry.status if entry else 'not set'}{said}"
            if differs
            else ""
        )
        return absence(self.target, document) or seen

    def seen(self, cluster: Cluster) -> str:
        return Raised(self.target, self.type, not self.negated).unmet(cluster)

    def describe(self) -> str:
        return f"condition {self.type} of {self.target.key} is {'not ' if self.negated else ''}True"

    def kubectl(self) -> str:
        status = shell.field(self.target.key, f".status.conditions[?(@.type=={json.dumps(self.type)})].status")
        return f"[ {status} {'!=' if self.negated else '='} True ]"


class RolledOut(ConditionType, frozen=True):
    deployment: Key

    def unmet(self, cluster: Cluster) -> str:
        found = parse_record(cluster.get(self.deployment))
        if not isinstance(found, Deployment):
            return f"{self.deployment} does not exist"
        if found.rolled_out and found.observed_generation >= found.meta.generation:
            return ""
        return f"{found.key} has {found.available} of {found.desired} pods available, {found.updated} up to date"

    def permission(self) -> Access:
        return access("get", self.deployment)

    def describe(self) -> str:
        return f"{self.deployment} is rolled out"

    def kubectl(self) -> str:
        return shell.kubectl("rollout status", self.deployment, "--timeout=30s")


class Granted(ConditionType, frozen=True):
    """The API server's authorizer lets the service account do all of this."""

    service_account: Key
    accesses: tuple[Access, ...]

    def unmet(self, cluster: Cluster) -> str:
        account = self.service_account
        try:
            denied = next((wanted for wanted in self.accesses if not cluster.allowed(wanted, account)), None)
        except ApiError as error:
            if error.status != 403:
                raise
            return ""  # We may not ask about others, and pre-flight has said so.
        return f"{kinds.SERVICE_ACCOUNT} {account.path} is not allowed to {describe_access(denied)}" if denied else ""

    def permission(self) -> None:
        return None

    def describe(self) -> str:
        return f"{self.service_account} has {count(len(self.accesses), 'permission')} that its CSV declares"

    def kubectl(self) -> str:
        return " &&\n  ".join(shell.can_i(wanted, self.service_account) for wanted in self.accesses) or "true"


def stale_owner(cluster: Cluster, document: Json, namespace: str) -> str:
    """What is seen in place of an owner that it names. Empty if each is live, or cannot be looked up."""
    owners = (Owner.parse(Fields(reference), namespace) for reference in owners_of(document))
    return first_unmet(cluster, (Exists(Ref(owner.key, owner.uid)) for owner in owners if owner.known))


class OwnersLive(ConditionType, frozen=True):
    """The object exists, and each of its owner references has the live owner's UID."""

    key: Key

    def unmet(self, cluster: Cluster) -> str:
        if (document := cluster.get(self.key)) is None:
            return f"{self.key} does not exist"
        stale = stale_owner(cluster, document, self.key.namespace)
        return stale and f"{self.key} has a stale owner reference: {stale}"

    def permission(self) -> Access:
        return access("get", self.key)

    def describe(self) -> str:
        return f"all owner references of {self.key} are valid"

    def kubectl(self) -> str:
        # The garbage collector checks the UIDs: an object with only stale owners does not last.
        return Exists(Ref(self.key)).kubectl()


class Owned(ConditionType, frozen=True):
    """The object has an owner reference."""

    key: Key

    def unmet(self, cluster: Cluster) -> str:
        return "" if owners_of(cluster.get(self.key) or {}) else f"{self.key} has no owner"

    def permission(self) -> Access:
        return access("get", self.key)

    def describe(self) -> str:
        return f"{self.key} has an owner"

    def kubectl(self) -> str:
        return f"[ -n {shell.field(self.key, '.metadata.ownerReferences')} ]"


class Labelled(ConditionType, frozen=True):
    """An object of this cluster-scoped kind matches the selector. For those whose name is random."""

    kind: str
    selector: str

    def unmet(self, cluster: Cluster) -> str:
        return "" if cluster.list(self.kind, None, self.selector) else f"no {self.kind} has the labels {self.selector}"

    def permission(self) -> Access:
        return access("list", Key(self.kind, "", ""))

    def describe(self) -> str:
        return f"a {self.kind} has the labels {self.selector}"

    def kubectl(self) -> str:
        return f'[ -n "$({shell.kubectl("get", Key(self.kind, "", ""), "-l", self.selector, "-o", "name")})" ]'


class Unchanged(ConditionType, frozen=True):
    """The object has the content that the plan saw: the versions and schemas of a CRD, or the data of a ConfigMap."""

    target: Ref
    digest: str

    @classmethod
    def of(cls, document: Json) -> Self:
        content = msgspec.json.encode(content_of(document), order="sorted")
        return cls(ref_of(document), hashlib.sha256(content).hexdigest())

    def unmet(self, cluster: Cluster) -> str:
        document = cluster.get(self.target.key)
        changed = f"{self.target.key} has changed" if document and self.of(document).digest != self.digest else ""
        return absence(self.target, document) or changed

    def permission(self) -> Access:
        return access("get", self.target.key)

    def describe(self) -> str:
        return f"{self.target.key} is unchanged"

    def kubectl(self) -> str:
        return Exists(self.target).kubectl()
