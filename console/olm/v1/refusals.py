"""The lists inside two of OLM v1's errors: the changes that its CRD preflight refuses, and missing permissions."""

import re
from collections.abc import Iterator
from itertools import islice, zip_longest

from console.model.rbac import Rule
from console.model.text import elided, listing
from console.olm.v1.crd_preflight import CrdChange

_NAME = r"[\w.-]{1,253}"
_PATH = r"\^([^\s\":]{0,600})"
_CRD = re.compile(rf'validating upgrade for CRD "({_NAME})"|CustomResourceDefinition ({_NAME}) failed upgrade safety')
# Each captures a version, a field and what follows. The last two are from before OLM v1 used crdify.
_FIELD_CHANGES = (
    re.compile(rf"removed field ?: (\w{{1,63}})\.{_PATH}()"),
    re.compile(rf"version/(\w{{1,63}}) field/{_PATH}()"),
    re.compile(rf"\b(\w{{1,63}})(?: -> \w{{1,63}})?: {_PATH}: ([^\n^]{{0,600}})"),
    re.compile(rf'version "(\w{{1,63}})", field "{_PATH}":? ([^\n^]{{0,600}})'),
)
_REQUIRED = re.compile(r"new required fields[^\[]{0,20}\[([^\]]{0,600})\]")
_WHOLE_CRD = {
    "scope": (re.compile("scope changed"), "the scope changes"),
    "storedVersions": (re.compile(r"stored versions? (\S{1,70} )?removed"), "a stored version is removed"),
}
_FORBIDDEN = re.compile(
    r'cannot (\w{1,30}) resource "([^"]{1,253})" in API group "([^"]{0,253})"(?: in the namespace "([^"]{1,63})")?'
)
_LISTED_RULE = re.compile(r"(?:Namespace:\"([^\"]{0,63})\" )?((?:\b[A-Z]\w{1,20}:\[[^\]]{0,4000}\],? ?){2,5})")
_RULE_FIELD = re.compile(r"(\w+):\[([^\]]*)\]")
_MOST = 200


def parse_refused_changes(message: str) -> dict[str, list[CrdChange]]:
    """Return the changes that the CRD preflight lists in this message, by the CRD's name."""
    starts = list(islice(_CRD.finditer(message), _MOST))
    changes: dict[str, list[CrdChange]] = {}
    for start, following in zip_longest(starts, starts[1:]):
        text = message[start.end() : following.start() if following else None]
        changes.setdefault(start[1] or start[2], []).extend(_changes(text))
    return changes


def _changes(text: str) -> Iterator[CrdChange]:
    yield from (CrdChange("", (), rule, words) for rule, (pattern, words) in _WHOLE_CRD.items() if pattern.search(text))
    removed: set[tuple[str, ...]] = set()
    for version, field, rest in (found for pattern in _FIELD_CHANGES for found in pattern.findall(text)[:_MOST]):
        path = tuple(filter(None, field.replace("[*]", ".items").split(".")))
        if any(path[:length] in removed for length in range(1, len(path) + 1)):
            continue
        if not rest:
            removed.add(path)
            yield CrdChange(version, path, "removed", "is removed")
        elif required := _REQUIRED.search(rest):
            fields = tuple(required[1].split())
            yield CrdChange(version, path, "required", f"newly requires {listing(fields)}", fields)
        elif rest.startswith("default"):
            yield CrdChange(version, path, "default", "changes its default")
        elif rest.startswith(("unhandled", "has unknown change")):
            yield CrdChange(version, path, "", "changes in a way that the preflight does not recognize")
        else:
            yield CrdChange(version, path, "", f"changes ({elided(rest.strip(), 120)})")


def parse_missing_rules(message: str) -> list[tuple[str, Rule]]:
    """Return the rules that the installer lacks, each with its namespace, which is empty for a ClusterRole."""
    rules = [
        (namespace, Rule((verb,), (group,), (resource,)))
        for verb, resource, group, namespace in _FORBIDDEN.findall(message)
    ]
    for namespace, written in _LISTED_RULE.findall(message):
        fields = {name: re.split("[, ]+", values.replace('"', "")) for name, values in _RULE_FIELD.findall(written)}
        parts = ("Verbs", "APIGroups", "Resources", "ResourceNames", "NonResourceURLs")
        rules.append((namespace, Rule(*(tuple(fields.get(part, ())) for part in parts))))
    return [(namespace, rule) for namespace, rule in dict.fromkeys(rules) if rule.verbs][:_MOST]
