"""Annotations on which catalog-operator abandons a whole namespace, and writes no condition."""

import re
from typing import NamedTuple

from console.analysis.groups import groups_in
from console.analysis.namespaces import OperatorNamespace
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
        if subscription.generated_by
        and not subscription.plan
        and view.absent(Key(kinds.INSTALL_PLAN, namespace.name, subscription.generated_by))
    ]
