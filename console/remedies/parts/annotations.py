"""Annotations on which OLM's sync of a namespace aborts, without a word in any status."""

import re

from console.model import kinds, names
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.operators import OperatorGroup
from console.model.record import Record
from console.model.subscription import Subscription
from console.remedies.steps import Patch
from console.session.fresh import FreshView

_UNPACK_TIMEOUT = "operatorframework.io/bundle-unpack-timeout"
_GO_DURATION = re.compile(r"[-+]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)")


def remove_blocking_annotations(view: FreshView, namespace: str) -> list[Patch]:
    steps = []
    for subscription in view.all(Subscription, namespace):
        plan = Key(kinds.INSTALL_PLAN, namespace, subscription.generated_by)
        if plan.name and not subscription.plan and view.absent(plan):
            why = f"OLM looks for {plan.name}, which is gone, and gives up on the whole namespace."
            steps.append(_remove(view, subscription, names.GENERATED_BY, why))
    for group in view.all(OperatorGroup, namespace):
        timeout = Fields(view.document_of(group)).at("metadata").mapping("annotations").get(_UNPACK_TIMEOUT)
        if timeout is not None and not _GO_DURATION.fullmatch(timeout[:100]):
            why = "It is no duration such as 30m, so OLM gives up on the whole namespace. The default is 10m."
            steps.append(_remove(view, group, _UNPACK_TIMEOUT, why))
    return steps


def _remove(view: FreshView, record: Record, annotation: str, why: str) -> Patch:
    return Patch.of(view.document_of(record), {"metadata": {"annotations": {annotation: None}}}, why)
