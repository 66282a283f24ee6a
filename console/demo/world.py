"""What the simulated controllers share beside the cluster: the machines and registries around it."""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from functools import partial

from console.demo.registry import Registry
from console.demo.variants import Variant
from console.model.clock import Clock

_LINES_KEPT = 500


@dataclass
class World:
    clock: Clock
    pace: float = 1.0  # Multiplies every delay and timeout. Tests on a real server hurry.
    csv_workers: int = 2  # How many CSVs olm-operator can hang on before it serves none.
    registry: Registry = field(default_factory=Registry)
    variants: set[tuple[Variant, str]] = field(default_factory=set)
    broken_pods: set[str] = field(default_factory=set)  # By UID.
    olm_pods: dict[str, str] = field(default_factory=dict)  # The UID of each of OLM's running processes.
    logs: defaultdict[str, deque[str]] = field(  # By the pod's UID.
        default_factory=lambda: defaultdict(partial(deque, maxlen=_LINES_KEPT))
    )

    def faulty(self, variant: Variant, namespace: str) -> bool:
        return (variant, namespace) in self.variants
