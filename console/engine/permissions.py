"""The permissions that steps need, RBAC's rule against escalation included."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import product

from console.model.cluster import Access, Cluster
from console.model.fields import Json
from console.model.kinds import KINDS, Key
from console.model.parsing import parse_record
from console.model.rbac import Role, RoleBinding, Rule

REVIEW_OTHERS = Access("create", "authorization.k8s.io", "subjectaccessreviews")


def access(verb: str, key: Key, subresource: str = "") -> Access:
    kind = KINDS[key.kind]
    return Access(verb, kind.group, kind.plural, key.namespace, "" if verb == "create" else key.name, subresource)


def accesses(key: Key, *verbs: str) -> list[Access]:
    return [access(verb, key) for verb in verbs]


def accesses_of(rule: Rule, namespace: str) -> Iterator[Access]:
    for verb, group, resource, name in product(rule.verbs, rule.groups, rule.resources, rule.names or ("",)):
        plural, _, subresource = resource.partition("/")
        yield Access(verb, group, plural, namespace, name, subresource)


def describe_access(access: Access) -> str:
    resource = ".".join(filter(None, (access.resource, access.group)))
    what = "/".join(filter(None, (resource, access.subresource)))
    return f"{access.verb} {what}" + (f" in namespace {access.namespace}" if access.namespace else " in all namespaces")


class Authorizer:
    """Asks broadly first, so that an administrator's plan for a thousand objects costs a few requests."""

    def __init__(self, cluster: Cluster) -> None:
        self._ask = cache(cluster.allowed)

    def allows(self, wanted: Access) -> bool:
        broader = (wanted._replace(namespace="", name=""), wanted._replace(name=""), wanted)
        return any(map(self._ask, broader))

    def missing(self, needed: Iterable[Access]) -> list[Access]:
        """Return the first denied access for each verb and resource."""
        denied: dict[Access, Access] = {}
        for wanted in needed:
            broad = wanted._replace(namespace="", name="")
            if broad not in denied and not self.allows(wanted):
                denied[broad] = wanted
        return list(denied.values())

    def escalations(self, documents: Iterable[Json]) -> Iterator[tuple[Key, str, Access]]:
        """The role, the verb that is wanted for it, and a permission in it that we do not hold ourselves."""
        created = list(map(parse_record, documents))
        bound: dict[Key, list[str]] = defaultdict(list)
        for binding in created:
            if isinstance(binding, RoleBinding):
                bound[binding.role].append(binding.namespace)
        for role in created:
            if not isinstance(role, Role):
                continue
            for verb, namespace in (("escalate", role.namespace), *(("bind", place) for place in bound[role.key])):
                if not self.allows(access(verb, role.key._replace(namespace=namespace))):
                    granted = (wanted for rule in role.rules for wanted in accesses_of(rule, namespace))
                    if unheld := next((wanted for wanted in granted if not self.allows(wanted)), None):
                        yield role.key, verb, unheld
                        break
