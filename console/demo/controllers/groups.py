"""olm-operator: the status of OperatorGroups."""

from collections.abc import Iterable

from console.demo.cache import CachedObject
from console.demo.controller import OlmOperator
from console.demo.documents import filled
from console.model import kinds
from console.model.operators import OperatorGroup
from console.model.platform import Namespace
from console.olm.v0.targets import selects, targets

_MULTIPLE = ("MultipleOperatorGroupsFound", "Multiple OperatorGroup found in the same namespace")


class Groups(OlmOperator):
    WATCHES = (kinds.OPERATOR_GROUP, kinds.NAMESPACE)
    DELAY = 0.1

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        if entry.key.kind == kinds.NAMESPACE:
            return [group.namespace for group in self.cache.all(OperatorGroup) if selects(group)]
        return (entry.key.namespace,)

    def reconcile(self, namespace: str) -> None:
        groups = self.cache.all(OperatorGroup, namespace)
        for group in groups:
            targeted = targets(group, self.cache.all(Namespace))
            unchanged = targeted == group.resolved and self.status_of(group).get("lastUpdated")
            crowded = [self.condition(group, "MultipleOperatorGroup", True, *_MULTIPLE)] if len(groups) > 1 else []
            status = {"namespaces": list(targeted), "lastUpdated": unchanged or self.timestamp, "conditions": crowded}
            self.set_status(group, filled(status))
