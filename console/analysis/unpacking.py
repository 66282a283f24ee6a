"""A bundle that does not unpack, as current OLM reports it: on every Subscription in the namespace."""

import re
from typing import NamedTuple

from console.analysis.namespaces import OperatorNamespace
from console.analysis.resolutions import raised_at
from console.model.record import Condition
from console.model.subscription import Subscription

CANNOT_PULL = re.compile("ImagePullBackOff|ErrImagePull|image pull failed")


class Unpacking(NamedTuple):
    condition: Condition
    suspects: list[Subscription]  # Those whose bundle it may be. OLM does not say.
    affected: list[Subscription]
    since: float | None


def failed_unpacking(namespace: OperatorNamespace) -> Unpacking | None:
    raised = [
        (subscription, found)
        for subscription in namespace.subscriptions.values()
        if (found := _condition(subscription))
    ]
    if not raised:
        return None
    affected, condition = [subscription for subscription, _ in raised], raised[0][1]
    waiting = [subscription for subscription in affected if not subscription.installed_csv]
    upgrading = [subscription for subscription in affected if subscription.state.startswith("Upgrade")]
    named = [subscription for subscription in affected if f"/{subscription.package}" in condition.message]
    return Unpacking(condition, named or waiting or upgrading or affected, affected, raised_at(*raised[0]))


def _condition(subscription: Subscription) -> Condition | None:
    """A Job that cannot pull fails only at its deadline, ten minutes on."""
    trying = subscription.raised("BundleUnpacking")
    unpullable = trying if trying and CANNOT_PULL.search(trying.message) else None
    failed = subscription.raised("BundleUnpackFailed")
    # OLM uses this condition too when it cannot write the InstallPlan, as after a passing conflict.
    return failed if failed and failed.reason != "EnsureInstallPlanFailed" else unpullable
