"""Whether a condition holds on the cluster, and if not, what is seen instead."""

from collections.abc import Iterable

from console.model import kinds
from console.model.cluster import Cluster
from console.model.errors import ApiError
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.record import Owner, Ref, find_condition, parse_conditions
from console.model.workloads import Deployment
from console.remedies.conditions import (
    Condition,
    Equals,
    Exists,
    Gone,
    Granted,
    Labelled,
    OwnersLive,
    Raised,
    RolledOut,
)
from console.remedies.documents import is_deleting, owners_of, ref_of
from console.remedies.wording.conditions import describe_access


def first_unmet(cluster: Cluster, conditions: Iterable[Condition]) -> str:
    """Empty if all hold."""
    return next(filter(None, (unmet(cluster, condition) for condition in conditions)), "")


def unmet(cluster: Cluster, condition: Condition) -> str:
    match condition:
        case Gone(target):
            return _still_there(target, cluster.get(target.key))
        case Labelled(kind, selector):
            return "" if cluster.list(kind, None, selector) else f"no {kind} has the labels {selector}"
        case Granted():
            return _denied(cluster, condition)
        case RolledOut(key):
            return _not_rolled_out(key, cluster.get(key))
        case OwnersLive(key):
            return _stale_owner(cluster, key)
        case Exists(target) | Equals(target) | Raised(target):
            document = cluster.get(target.key)
            return absence(target, document) or _differing(condition, Fields(document))


def absence(target: Ref, document: Json | None) -> str:
    """Empty if the document is that object, and it is not on its way out."""
    if document is None:
        return f"{target.key} does not exist"
    if target.uid and (uid := ref_of(document).uid) != target.uid:
        return f"{target.key} was replaced: its UID is {uid}, not {target.uid}"
    return f"{target.key} is being deleted" if is_deleting(document) else ""


def _still_there(target: Ref, document: Json | None) -> str:
    if document is None or target.uid not in ("", ref_of(document).uid):
        return ""
    finalizers = Fields(document).at("metadata").texts("finalizers")
    return f"{target.key} " + (f"is held by {', '.join(finalizers)}" if finalizers else "still exists")


def _differing(condition: Exists | Equals | Raised, document: Fields) -> str:
    key = condition.target.key
    if isinstance(condition, Equals):
        parent = document.at(*condition.path[:-1])
        value = parent.text(condition.path[-1])
        if (value in condition.values) == condition.negated:
            said = f" ({parent.text('message')})" if parent.text("message") else ""
            return f"{'.'.join(condition.path)} of {key} is {value or 'empty'}{said}"
    elif isinstance(condition, Raised):
        entry = find_condition(parse_conditions(document.at("status")), condition.type)
        if bool(entry and entry.true) == condition.negated:
            said = f" ({entry.message})" if entry and entry.message else ""
            return f"{condition.type} of {key} is {entry.status if entry else 'not set'}{said}"
    return ""


def _not_rolled_out(key: Key, document: Json | None) -> str:
    deployment = parse_record(document)
    if not isinstance(deployment, Deployment):
        return f"{key} does not exist"
    if deployment.rolled_out and deployment.observed_generation >= deployment.meta.generation:
        return ""
    return f"{key} has {deployment.available} of {deployment.desired} pods available, {deployment.updated} up to date"


def _stale_owner(cluster: Cluster, key: Key) -> str:
    if (document := cluster.get(key)) is None:
        return f"{key} does not exist"
    owners = (Owner.parse(Fields(each), key.namespace) for each in owners_of(document))
    faults = (absence(Ref(owner.key, owner.uid), cluster.get(owner.key)) for owner in owners if owner.known)
    return next((f"{key} has a stale owner: {fault}" for fault in faults if fault), "")


def _denied(cluster: Cluster, condition: Granted) -> str:
    account = condition.service_account
    try:
        denied = next((each for each in condition.accesses if not cluster.allowed(each, account)), None)
    except ApiError as error:
        if error.status != 403:
            raise
        return ""  # We may not ask about others, and pre-flight has said so.
    return f"{kinds.SERVICE_ACCOUNT} {account.path} may not {describe_access(denied)}" if denied else ""
