"""Conditions in words."""

from console.model.cluster import Access
from console.model.text import count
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


def describe(condition: Condition) -> str:
    match condition:
        case Exists(target):
            return f"{target.key} exists"
        case Gone(target):
            return f"{target.key} is gone"
        case Equals(target, path, values, negated):
            wanted = " or ".join(value or "empty" for value in values)
            return f"{'.'.join(path)} of {target.key} is {'not ' if negated else ''}{wanted}"
        case Raised(target, type, negated):
            return f"{type} of {target.key} is {'not ' if negated else ''}True"
        case RolledOut(key):
            return f"{key} is rolled out"
        case Granted(account, accesses):
            return f"{account} has {count(len(accesses), 'right')} that its CSV declares"
        case OwnersLive(key):
            return f"every owner UID of {key} matches"
        case Labelled(kind, selector):
            return f"a {kind} has the labels {selector}"


def describe_access(access: Access) -> str:
    resource = ".".join(filter(None, (access.resource, access.group)))
    what = "/".join(filter(None, (resource, access.subresource)))
    return f"{access.verb} {what}" + (f" in {access.namespace}" if access.namespace else " cluster-wide")
