"""kubectl in a POSIX shell. Text from a cluster is quoted, and never becomes an option or a command."""

import json
from collections.abc import Sequence
from math import ceil
from shlex import join, quote

from console.engine.documents import owners_of, ref_of, to_yaml, with_metadata
from console.model import kinds, names
from console.model.cluster import Access
from console.model.events import SourceInfo
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key
from console.model.record import Owner
from console.model.text import one_line

POLL = 2


def word(text: str) -> str:
    return quote(one_line(text))


def kubectl(verb: str, key: Key, *arguments: str) -> str:
    resource = KINDS[key.kind].resource
    named = [f"{resource}/{key.name}"] if key.name.startswith("-") else [resource, key.name]
    where = ["-n", key.namespace] if key.namespace else []
    return join(map(one_line, ("kubectl", *verb.split(), *filter(None, named), *where, *arguments)))


def as_json(value: Json) -> str:
    return json.dumps(value, separators=(",", ":"))


def field(key: Key, path: str) -> str:
    """Expands to the field's value, or to nothing if the object is absent."""
    return f'"$({kubectl("get", key, "--ignore-not-found", "-o", f"jsonpath={{{path}}}")})"'


def uid_of(key: Key) -> str:
    return field(key, ".metadata.uid")


def subshell(commands: str, source: SourceInfo) -> str:
    """It stops at the first error, and acts on the source's cluster whichever context is current."""
    flags = " ".join(source.flags) if source.type == "cluster" else ""
    pinned = f'kubectl() {{ command kubectl {flags} "$@"; }}\n' if flags else ""
    return f"(\nset -e\n{pinned}{commands}\n)"


def only_if(test: str, commands: str) -> str:
    return f"if {test}; then\n{commands}\nfi"


def wait(test: str, timeout: float, *, optional: bool) -> str:
    """A wait that must succeed has no limit: nothing after it may run unless it does."""
    if optional:
        return f"for _ in $(seq {ceil(timeout / POLL)}); do {test} && break; sleep {POLL}; done"
    return f"until {test}; do sleep {POLL}; done"


def patch(key: Key, changes: Json, *, status: bool = False) -> str:
    return kubectl("patch", key, *(["--subresource=status"] if status else []), "--type=merge", "-p", as_json(changes))


def create(document: Json) -> str:
    # The delimiter is quoted, and no line of a YAML mapping is a bare word.
    creation = f"kubectl create -f - <<'EOF'\n{to_yaml(with_metadata(document, ownerReferences=None))}EOF"
    owners = owners_of(document)
    return f"{creation}\n{set_owners(ref_of(document).key, owners)}" if owners else creation


def delete(key: Key, generated: Sequence[str]) -> str:
    """Delete without cascade, and then the objects of each generated kind, such as ReplicaSets and their pods."""
    deletion = kubectl("delete", key, "--cascade=orphan", "--ignore-not-found")
    if not generated:
        return deletion
    listings, deletions = [f"uids={uid_of(key)}"], [deletion]
    owned = r".items[?(@.metadata.ownerReferences[0].uid==\"$uid\")].metadata."
    for number, kind in enumerate(generated):
        every = Key(kind, key.namespace, "")
        for variable, name in ((f"names{number}", "name"), ("uids", "uid")):
            get = f'{kubectl("get", every, "-o")} "jsonpath={{{owned}{name}}} "'
            listings.append(f'{variable}=$(for uid in $(echo "$uids"); do {get}; done)')
        options = ("--wait=false",) if kind == kinds.POD else ("--cascade=orphan",)
        by_name = kubectl("delete", every, *options, "--ignore-not-found")
        deletions.append(f'for name in $(echo "$names{number}"); do {by_name} "$name"; done')
    return "\n".join((*listings[:-1], *deletions))


def orphan_when_deleted(of_kinds: Sequence[str], selector: str) -> str:
    resources = ",".join(KINDS[kind].resource for kind in of_kinds)
    changes = word(as_json({"metadata": {"finalizers": [names.ORPHAN_FINALIZER]}}))
    listed = f"found=$(kubectl get {resources} -l {word(selector)} -o name)"
    return f'{listed}\nfor name in $(echo "$found"); do kubectl patch "$name" -p {changes}; done'


def set_owners(key: Key, references: list[Json]) -> str:
    """Each owner's UID is looked up when the command runs."""
    parts = []
    for reference in references:
        owner = Owner.parse(Fields(reference), key.namespace)
        if owner.known:
            start = as_json({name: value for name, value in reference.items() if name != "uid"})[:-1]
            parts.append(word(start + ',"uid":"') + uid_of(owner.key) + word('"}'))
        else:
            parts.append(word(as_json(reference)))
    changes = word('{"metadata":{"ownerReferences":[') + ",".join(parts) + word("]}}")
    return f"{kubectl('patch', key, '--type=merge', '-p')} {changes}"


def can_i(access: Access, account: Key) -> str:
    resource = ".".join(filter(None, (access.resource, access.group)))
    options = [
        f"--as=system:serviceaccount:{account.namespace}:{account.name}",
        f"--namespace={access.namespace}" if access.namespace else "--all-namespaces",
        *([f"--subresource={access.subresource}"] if access.subresource else []),
    ]
    what = "/".join(filter(None, (resource, access.name)))
    return join(map(one_line, ("kubectl", "auth", "can-i", "-q", *options, "--", access.verb, what)))
