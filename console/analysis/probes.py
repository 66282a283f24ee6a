"""Whether the kubelet killed a container because of a probe. Such a container looks like one that crashes."""

from collections.abc import Iterable
from typing import NamedTuple

from console.model.platform import KubeEvent
from console.model.workloads import ContainerStatus, Probe
from console.olm.messages import match_error

_KILLING_PROBES = ("liveness", "startup")
_SIGNALLED = (137, 143)
_TERMINATION_GRACE = 30


class ProbeKill(NamedTuple):
    type: str  # "startup" or "liveness".
    probe: Probe | None  # None if the pod's spec was left out.
    event: KubeEvent | None  # With none, the exit code and the timing are the only evidence.


def probe_kill(status: ContainerStatus, probes: tuple[Probe, ...], events: Iterable[KubeEvent]) -> ProbeKill | None:
    """Returns the probe that ended the container's last run, if one did."""
    failures = [(event, type) for event in events if (type := _failed_probe(event)) in _KILLING_PROBES]
    # A probe cannot kill before its last attempt, and a process that dies by itself fails its probes too.
    possible = [probe for probe in probes if status.ran_for is None or status.ran_for >= probe.allows - probe.period]
    if probes and not possible:
        return None
    killed = any(event.reason == "Killing" for event, _ in failures)
    if failures and (status.exit_code != 1 or killed):
        event, type = max(failures, key=lambda failure: (failure[0].reason != "Killing", failure[0].last_seen or 0))
        return ProbeKill(type, next((probe for probe in probes if probe.type == type), None), event)
    for probe in possible:
        on_time = status.ran_for is not None and status.ran_for <= probe.allows + probe.period + _TERMINATION_GRACE
        if on_time and status.exit_code in _SIGNALLED:
            return ProbeKill(probe.type, probe, None)
    if possible and status.exit_code in _SIGNALLED:
        probe = possible[0 if status.ran_for is None else -1]
        return ProbeKill(probe.type, probe, None)
    return None


def _failed_probe(event: KubeEvent) -> str:
    return (match_error("probe-failed", event.message) or {}).get("probe", "").lower()
