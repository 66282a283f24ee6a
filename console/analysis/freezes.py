"""Annotations on which catalog-operator abandons a whole namespace, and writes no condition."""

import re
from typing import NamedTuple

from console.analysis.groups import groups_in
from console.analysis.namespaces import OperatorNamespace
from console.analysis.timeouts import START
from console.model import kinds, names
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.subscription import Subscription
from console.state.view import View

_GO_DURATION = re.compile(r"[-+]?(0|((\d{1,20}(\.\d{0,20})?|\.\d{1,20})(ns|us|µs|μs|ms|s|m|h)){1,10})")


class Freeze(NamedTuple):
    object: Subscription | OperatorGroup
    annotation: str
    value: str


def freezes(view: View, namespace: OperatorNamespace) -> list[Freeze]:
    if not namespace.subscriptions:
        return []
    durations = [
        Freeze(group, annotation, value)
        for group in groups_in(view, namespace.name)
        for annotation, value in group.unpack_durations
        if not _GO_DURATION.fullmatch(value)
    ]
    return durations + [
        Freeze(subscription, names.GENERATED_BY, subscription.generated_by)
        for subscription in namespace.subscriptions.values()
        if subscription.generated_by and not subscription.plan and _is_plan_gone(view, subscription)
    ]


def _is_plan_gone(view: View, subscription: Subscription) -> bool:
    """Where plans were not read, the Subscription tells: OLM links it within seconds to a plan that exists."""
    key = Key(kinds.INSTALL_PLAN, subscription.namespace, subscription.generated_by)
    if view.find(key):
        return False
    created = subscription.meta.created
    return view.absent(key) or bool(subscription.has_status and created and not view.within(created, START))
