"""What RBAC grants, as the API server's authorizer would decide it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product

from msgspec import structs

from console.model.kinds import Key
from console.model.rbac import Role, RoleBinding, Rule


def identities(service_account: Key) -> set[Key]:
    """The subjects by which a binding can name it."""
    namespace = service_account.namespace
    groups = ("system:authenticated", "system:serviceaccounts", f"system:serviceaccounts:{namespace}")
    user = Key("User", "", f"system:serviceaccount:{namespace}:{service_account.name}")
    return {service_account, user, *(Key("Group", "", group) for group in groups)}


def binds(binding: RoleBinding, service_account: Key) -> bool:
    return not identities(service_account).isdisjoint(binding.subjects)


def granted_rules(
    service_account: Key, bindings: Iterable[RoleBinding], look_up: Callable[[Key], Role | None]
) -> list[Rule]:
    roles = (look_up(binding.role) for binding in bindings if binds(binding, service_account))
    return [rule for role in roles if role for rule in role.rules]


def ungranted(wanted: Iterable[Rule], granted: Sequence[Rule]) -> list[Rule]:
    """The parts of `wanted` that nothing grants, as one rule for each resource or URL."""
    missing = []
    for rule in wanted:
        if rule in granted:
            continue
        for part in _parts(rule):
            relevant = [each for each in granted if _reaches(each, part)]
            verbs = tuple(verb for verb in part.verbs if not any(_has(each.verbs, verb) for each in relevant))
            if verbs:
                missing.append(structs.replace(part, verbs=verbs))
    return missing


def describe(rule: Rule) -> str:
    resources = (f"{name}.{group}" if group else name for group, name in product(rule.groups, rule.resources))
    named = f" named {', '.join(rule.names)}" if rule.names else ""
    return f"{', '.join(rule.verbs)} on {', '.join((*resources, *rule.urls))}{named}"


def _parts(rule: Rule) -> Iterator[Rule]:
    for group, resource, name in product(rule.groups, rule.resources, rule.names or ("",)):
        yield Rule(rule.verbs, (group,), (resource,), (name,) if name else ())
    for url in rule.urls:
        yield Rule(rule.verbs, urls=(url,))


def _reaches(rule: Rule, part: Rule) -> bool:
    if part.urls:
        url = part.urls[0]
        return any(each == url or (each.endswith("*") and url.startswith(each[:-1])) for each in rule.urls)
    resource = part.resources[0]
    subresource = resource.partition("/")[2]
    return (
        _has(rule.groups, part.groups[0])
        and (_has(rule.resources, resource) or f"*/{subresource}" in rule.resources)
        and (not rule.names or any(name in rule.names for name in part.names))
    )


def _has(values: tuple[str, ...], value: str) -> bool:
    return value in values or "*" in values
