"""Whether a rollout fits the namespace's quotas at its fullest. A dry run knows of one pod only."""

import re
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from console.model import kinds
from console.model.commands import kubectl
from console.model.dynamic import ApiResource
from console.model.fields import Fields
from console.model.kinds import Key
from console.preview.install import Install
from console.preview.result import Blocker, BlockerKind, Outcome, Unchecked
from console.preview.rules import openshift
from console.preview.workloads import containers

QUOTAS = ApiResource("v1", "ResourceQuota", "resourcequotas")
CLUSTER_QUOTAS = ApiResource("quota.openshift.io/v1", "AppliedClusterResourceQuota", "appliedclusterresourcequotas")
LIMIT_RANGES = ApiResource("v1", "LimitRange", "limitranges")

_QUANTITY = re.compile(r"(\d+\.?\d*|\.\d+)(?:[eE]([-+]?\d{1,2})|([numkMGTPE])|([KMGTPE])i)?")
_ALIASES = {"count/pods": "pods"} | {name: f"requests.{name}" for name in ("cpu", "memory", "ephemeral-storage")}
_MANDATORY = ("requests.cpu", "requests.memory", "limits.cpu", "limits.memory")

Amounts = dict[str, Decimal]


class _Quota(NamedTuple):
    key: Key
    spec: Fields
    used: Fields


def resource_quotas(install: Install, deployment: Fields) -> Iterator[Outcome]:
    quotas = [
        _Quota(install.key(QUOTAS.kind, _name(found)), found.at("spec"), found.at("status", "used"))
        for found in map(Fields, install.client.list(QUOTAS, install.namespace))
    ]
    return _exceeded(install, deployment, quotas)


def cluster_quotas(install: Install, deployment: Fields) -> Iterator[Outcome]:
    """OpenShift shows in each namespace the ClusterResourceQuotas that select it, with their use in all namespaces."""
    if openshift.release(install) is None:
        return
    quotas = [
        _Quota(
            Key("ClusterResourceQuota", "", _name(found)),
            found.at("spec", "quota"),
            found.at("status", "total", "used"),
        )
        for found in map(Fields, install.client.list(CLUSTER_QUOTAS, install.namespace))
    ]
    yield from _exceeded(install, deployment, quotas)


def _name(document: Fields) -> str:
    return document.at("metadata").text("name")


def _exceeded(install: Install, deployment: Fields, quotas: list[_Quota]) -> Iterator[Outcome]:
    if not quotas:
        return
    defaults = _defaults(install)
    workaround = f"Raise the quota, or change the operator's requests and limits in {install.CONFIG}."
    growth = _growth_until_then(install, defaults)
    name, spec = _name(deployment), deployment.at("spec")
    live = Fields(install.view.document(install.key(kinds.DEPLOYMENT, name)))
    pod = spec.at("template", "spec")
    new, old = _pod_usage(pod, defaults), _pod_usage(live.at("spec", "template", "spec"), defaults)
    replicas, running = spec.number("replicas", 1), live.at("status").number("replicas")
    stopped_first = min(running, _unavailable(spec))
    stopped_before_last = running if stopped_first else max(0, running - 1)
    for key, limits, usage in quotas:
        if limits.texts("scopes") or limits.at("scopeSelector"):
            yield Unchecked(
                f"Whether the rollout fits in {key}", "The quota has scopes, which olmconsole does not evaluate."
            )
            continue
        edit = (kubectl("edit", key.kind.lower(), key.name, *(("-n", key.namespace) if key.namespace else ())),)
        for listed, hard in limits.mapping("hard").items():
            resource, used = _ALIASES.get(listed, listed), usage.text(listed) or "0"
            if resource in _MANDATORY and any(resource not in _usage(part, defaults) for part in containers(pod)):
                message = f"{key} limits {listed}, but a container of Deployment {name} does not set that value."
                yield Blocker(
                    BlockerKind.QUOTA,
                    key,
                    message,
                    f"{workaround} A LimitRange can also provide a default value.",
                    edit,
                )
                continue
            first = new[resource] - old[resource] * stopped_first
            last = new[resource] * replicas - old[resource] * stopped_before_last
            if new[resource] and quantity(used) + growth[resource] + (needed := max(first, last)) > quantity(hard):
                amount = f"{needed / 2**20:.0f}Mi" if needed >= 2**20 else f"{needed.normalize():f}"
                message = (
                    f"The rollout of {name} needs {amount} more {listed}, but {key} has already used {used} of {hard}."
                )
                if growth[resource] > 0:
                    message += " The earlier hops also increase the usage."
                yield Blocker(BlockerKind.QUOTA, key, message, workaround, edit)


def _growth_until_then(install: Install, defaults: Amounts) -> Amounts:
    """Return how much the earlier hops add to each quota's usage. A quota's status shows only the current usage."""
    growth: Amounts = defaultdict(Decimal)
    for key, then in install.view.assumed.items():
        if key.kind == kinds.DEPLOYMENT:
            now = install.view.dynamic.get(ApiResource.of(key.kind), key.namespace, key.name)
            for sign, deployment in ((1, Fields(then)), (-1, Fields(now))):
                for resource, amount in _pod_usage(deployment.at("spec", "template", "spec"), defaults).items():
                    growth[resource] += sign * amount * deployment.at("status").number("replicas")
    return growth


def quantity(text: str) -> Decimal:
    """Parse a quantity. An invalid one is zero, since the server rejects it anyway."""
    if not (match := _QUANTITY.fullmatch(text)):
        return Decimal(0)
    number, exponent, decimal, binary = match.groups()
    if binary:
        return Decimal(number) * Decimal(1024) ** ("KMGTPE".index(binary) + 1)
    return Decimal(number).scaleb(3 * ("num kMGTPE".index(decimal) - 3) if decimal else int(exponent or 0))


def _unavailable(spec: Fields) -> int:
    """How many old pods a rollout may stop before a new one is ready."""
    strategy, replicas = spec.at("strategy"), spec.number("replicas", 1)
    if strategy.text("type") == "Recreate":
        return 1 << 31
    allowed = strategy.at("rollingUpdate").text("maxUnavailable") or "25%"
    number = int(quantity(allowed.removesuffix("%")))
    no_surge = strategy.at("rollingUpdate").text("maxSurge") in ("0", "0%")
    return max(replicas * number // 100 if allowed.endswith("%") else number, no_surge)


def _defaults(install: Install) -> Amounts:
    defaults: Amounts = {}
    for limit_range in install.client.list(LIMIT_RANGES, install.namespace):
        for limit in Fields(limit_range).at("spec").each("limits"):
            if limit.text("type") == "Container":
                defaults |= _amounts("limits", limit.at("default")) | _amounts("requests", limit.at("defaultRequest"))
    return defaults


def _amounts(side: str, amounts: Fields) -> Amounts:
    return {f"{side}.{name}": quantity(amounts.text(name)) for name in amounts.raw}


def _usage(container: Fields, defaults: Amounts) -> Amounts:
    limits, requests = (container.at("resources", side) for side in ("limits", "requests"))
    # A limit without a request is the request too.
    return defaults | _amounts("limits", limits) | _amounts("requests", limits) | _amounts("requests", requests)


def _pod_usage(pod: Fields, defaults: Amounts) -> Amounts:
    total: Amounts = defaultdict(Decimal, pods=Decimal(1))
    for container in pod.each("containers"):
        for resource, amount in _usage(container, defaults).items():
            total[resource] += amount
    for container in pod.each("initContainers"):
        for resource, amount in _usage(container, defaults).items():
            total[resource] = max(total[resource], amount)
    return total


def stops_old_pod_first(deployment: Fields) -> bool:
    return _unavailable(deployment.at("spec")) > 0
