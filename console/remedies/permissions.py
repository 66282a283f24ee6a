"""The rights that steps need, RBAC's rule against escalation included."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from console.model import kinds
from console.model.cluster import Access, Cluster
from console.model.kinds import KINDS, Key
from console.model.parsing import parse_record
from console.model.rbac import Role, RoleBinding, Rule
from console.remedies.conditions import Condition, Granted, Labelled, OwnersLive, RolledOut
from console.remedies.steps import Adopt, Approve, Create, Delete, Patch, Restart, SetEnv, Single, Subscribe, Wait

REVIEW_OTHERS = Access("create", "authorization.k8s.io", "subjectaccessreviews")


def access(verb: str, key: Key, subresource: str = "") -> Access:
    kind = KINDS[key.kind]
    return Access(verb, kind.group, kind.plural, key.namespace, "" if verb == "create" else key.name, subresource)


def accesses_of(rule: Rule, namespace: str) -> Iterator[Access]:
    for verb, group, resource, name in product(rule.verbs, rule.groups, rule.resources, rule.names or ("",)):
        plural, _, subresource = resource.partition("/")
        yield Access(verb, group, plural, namespace, name, subresource)


def needed_by(step: Single) -> Iterator[Access]:
    for condition in (*step.unless, *(step.until if isinstance(step, Wait) else ())):
        yield from _to_judge(condition)
    match step:
        case Create():
            yield from (access(verb, step.target.key) for verb in ("get", "create"))
        case Patch():
            yield access("get", step.target.key)
            yield access("patch", step.target.key, "status" if step.status else "")
        case SetEnv() | Adopt():
            yield from (access(verb, step.target.key) for verb in ("get", "patch"))
        case Delete():
            yield from (access(verb, step.target.key) for verb in ("get", "delete"))
        case Subscribe():
            yield from (access(verb, step.target.key) for verb in ("get", "create", "patch"))
        case Restart():
            yield access("get", step.owner.key)
            yield from (access(verb, Key(kinds.POD, step.owner.key.namespace, "")) for verb in ("list", "delete"))
        case Approve():
            yield from (access(verb, Key(kinds.INSTALL_PLAN, step.namespace, "")) for verb in ("get", "patch"))
            yield from (access("patch", Key(kinds.SUBSCRIPTION, step.namespace, name), "status") for name in step.csvs)


def _to_judge(condition: Condition) -> Iterator[Access]:
    match condition:
        case Labelled(kind):
            yield access("list", Key(kind, "", ""))
        case RolledOut(key) | OwnersLive(key):
            yield access("get", key)
        case Granted():
            pass
        case _:
            yield access("get", condition.target.key)


class Authority:
    """Asks broadly first, so that an administrator's plan for a thousand objects costs a few requests."""

    def __init__(self, cluster: Cluster) -> None:
        self._ask = cache(cluster.allowed)

    def allows(self, wanted: Access) -> bool:
        broader = (wanted._replace(namespace="", name=""), wanted._replace(name=""), wanted)
        return any(map(self._ask, broader))

    def missing(self, steps: Iterable[Single]) -> list[Access]:
        """One for each verb and resource: the first that is denied."""
        denied: dict[Access, Access] = {}
        for wanted in (each for step in steps for each in needed_by(step)):
            broad = wanted._replace(namespace="", name="")
            if broad not in denied and not self.allows(wanted):
                denied[broad] = wanted
        return list(denied.values())

    def escalations(self, steps: Sequence[Single]) -> Iterator[tuple[Key, str, Access]]:
        """The role, the verb that is wanted for it, and a right in it that we do not hold ourselves."""
        created = [parse_record(step.document) for step in steps if isinstance(step, Create)]
        bound: dict[Key, list[str]] = defaultdict(list)
        for binding in created:
            if isinstance(binding, RoleBinding):
                bound[binding.role].append(binding.namespace)
        for role in created:
            if not isinstance(role, Role):
                continue
            for verb, namespace in (("escalate", role.namespace), *(("bind", each) for each in bound[role.key])):
                if not self.allows(access(verb, role.key._replace(namespace=namespace))):
                    granted = (each for rule in role.rules for each in accesses_of(rule, namespace))
                    if unheld := next((each for each in granted if not self.allows(each)), None):
                        yield role.key, verb, unheld
                        break
