"""kubectl in a POSIX shell. Text from a cluster is quoted, and never becomes an option or a command."""

import json
from shlex import join, quote

from console.model.cluster import Access
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.record import Ref
from console.model.text import one_line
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

UID = ".metadata.uid"


def word(text: str) -> str:
    return quote(one_line(text))


def kubectl(verb: str, key: Key, *arguments: str) -> str:
    resource = KINDS[key.kind].resource
    named = [f"{resource}/{key.name}"] if key.name.startswith("-") else [resource, key.name]
    where = ["-n", key.namespace] if key.namespace else []
    return join(map(one_line, ("kubectl", verb, *filter(None, named), *where, *arguments)))


def as_json(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))


def field(key: Key, path: str) -> str:
    """Expands to the field's value, or to nothing if the object is absent."""
    return f'"$({kubectl("get", key, "--ignore-not-found", "-o", f"jsonpath={{{path}}}")})"'


def test(condition: Condition) -> str:
    """A command that succeeds if the condition holds."""
    match condition:
        case Exists(Ref(key, uid)):
            return f"[ {field(key, UID)} = {word(uid)} ]" if uid else f"[ -n {field(key, UID)} ]"
        case Gone(Ref(key, uid)):
            return f"[ {field(key, UID)} != {word(uid)} ]" if uid else f"[ -z {field(key, UID)} ]"
        case Equals(target, path, values, negated):
            value = field(target.key, "".join("." + part.replace(".", r"\.") for part in path))
            tests = [f"[ {value} {'!=' if negated else '='} {word(each)} ]" for each in values]
            return tests[0] if len(tests) == 1 else f"{{ {(' && ' if negated else ' || ').join(tests)}; }}"
        case Raised(target, type, negated):
            status = field(target.key, f".status.conditions[?(@.type=={json.dumps(type)})].status")
            return f"[ {status} {'!=' if negated else '='} True ]"
        case RolledOut(key):
            return kubectl("status", key, "--timeout=30s").replace("kubectl", "kubectl rollout", 1)
        case Granted(account, accesses):
            return " &&\n  ".join(_can(each, account) for each in accesses) or "true"
        case OwnersLive(key):
            # The garbage collector judges the UIDs: an object with only stale owners does not last.
            return test(Exists(Ref(key)))
        case Labelled(kind, selector):
            return f'[ -n "$({kubectl("get", Key(kind, "", ""), "-l", selector, "-o", "name")})" ]'


def _can(access: Access, account: Key) -> str:
    resource = ".".join(filter(None, (access.resource, access.group)))
    options = [
        f"--as=system:serviceaccount:{account.namespace}:{account.name}",
        f"--namespace={access.namespace}" if access.namespace else "--all-namespaces",
        *([f"--subresource={access.subresource}"] if access.subresource else []),
    ]
    what = "/".join(filter(None, (resource, access.name)))
    return join(map(one_line, ("kubectl", "auth", "can-i", "-q", *options, "--", access.verb, what)))
