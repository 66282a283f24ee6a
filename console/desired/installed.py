"""The operators that a cluster has, and which of them a person has asked for."""

from collections.abc import Iterator
from typing import NamedTuple

from console.analysis.resolver_input import subscribed_operator
from console.desired.state import DesiredState, at_channel_heads
from console.model.errors import CannotProceed
from console.model.managers import Tool
from console.model.operators import ClusterExtension
from console.model.subscription import Subscription
from console.olm.operator import ManagedOperator
from console.operations.operations import Operations
from console.session.fresh import FreshView

_OLM = Tool.OLM.value


class InstalledOperator(NamedTuple):
    record: Subscription | ClusterExtension
    operator: ManagedOperator
    creator: str  # OLM for a dependency, or a parent operator. Empty if a person or GitOps has created it.

    @property
    def is_dependency(self) -> bool:
        return self.creator == _OLM

    @property
    def has_parent(self) -> bool:
        """Whether another operator has created it, and so decides its version."""
        return bool(self.creator) and not self.is_dependency


def installed_operators(view: FreshView, namespace: str | None) -> Iterator[InstalledOperator]:
    for subscription in view.all(Subscription, namespace):
        if not (subscription.deleting or subscription.is_pin):
            yield InstalledOperator(subscription, subscribed_operator(view, subscription), _creator(subscription))
    for extension in view.all(ClusterExtension):
        if not extension.deleting and namespace in (None, extension.install_namespace):
            yield InstalledOperator(extension, ManagedOperator.of_extension(extension), _creator(extension))


def _creator(record: Subscription | ClusterExtension) -> str:
    managers = record.meta.managers
    if any(manager.from_git and manager.certain for manager in managers):
        return ""
    if parent := next((manager for manager in managers if manager.tool is Tool.OPERATOR), None):
        return str(parent)
    return _OLM if any(manager.tool is Tool.OLM for manager in managers) else ""


def all_at_channel_heads(operations: Operations, namespace: str | None) -> DesiredState:
    """Returns the state for `upgrade --all`. A parent operator decides the versions of its own children."""
    view = FreshView(operations.session).partial
    scope = namespace or operations.source.namespace or None
    if view.live and not view.is_complete(Subscription.KIND, scope):
        raise CannotProceed(
            "You do not have permission to list Subscriptions in all namespaces.", "Name a namespace with -n."
        )
    found = list(installed_operators(view, scope))
    if not found and not view.is_complete(Subscription.KIND, scope):
        raise CannotProceed("No Subscription was read, so it is not known what to upgrade.", "Check -n, or your input.")
    return at_channel_heads(each.record.key for each in found if each.operator.installed and not each.has_parent)
