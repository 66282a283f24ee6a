"""olm-operator: the Operator of each Subscription, which lists all that carries its label."""

from collections.abc import Iterable

from console.demo.cache import CachedObject
from console.demo.controller import OlmOperator
from console.demo.documents import manifest, pointer
from console.model import kinds, names
from console.model.names import component_labels
from console.model.operators import Operator
from console.model.subscription import Subscription
from console.olm.v0.copies import component_label


class Components(OlmOperator):
    """Its unit of work is a component label."""

    WATCHES = (
        kinds.SUBSCRIPTION,
        kinds.INSTALL_PLAN,
        kinds.CSV,
        kinds.OPERATOR_CONDITION,
        kinds.DEPLOYMENT,
        kinds.SERVICE,
        kinds.SERVICE_ACCOUNT,
        kinds.ROLE,
        kinds.ROLE_BINDING,
        kinds.CLUSTER_ROLE,
        kinds.CLUSTER_ROLE_BINDING,
        kinds.CRD,
    )
    DELAY = 1.0

    def affected(self, entry: CachedObject, *, gone: bool) -> Iterable[str]:
        if entry.key.kind == kinds.SUBSCRIPTION and isinstance(entry.record, Subscription):
            return (_label(entry.record),)
        return component_labels(entry.labels)

    def reconcile(self, label: str) -> None:
        name = label.removeprefix(names.COMPONENT_PREFIX)
        for subscription in self.cache.all(Subscription):
            if _label(subscription) == label and not subscription.deleting:
                self.ensure(manifest(kinds.OPERATOR, "", name, spec={}))
                self.patch(subscription.key, {"metadata": {"labels": {label: ""}}})
        if operator := self.cache.get(Operator, "", name):
            members = (
                entry.key for kind in self.WATCHES for entry in self.cache.entries(kind) if label in entry.labels
            )
            components = {
                "labelSelector": {"matchExpressions": [{"key": label, "operator": "Exists"}]},
                "refs": [pointer(key) for key in sorted(members)],
            }
            self.set_status(operator, {"components": components})


def _label(subscription: Subscription) -> str:
    return component_label(subscription.package, subscription.namespace)
