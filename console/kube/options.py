"""How to reach a cluster, as the command line says it. This imports nothing heavy."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ConnectOptions:
    kubeconfig: str | None = None
    context: str | None = None
    as_user: str | None = None
    as_groups: tuple[str, ...] = ()
    token: str | None = field(default=None, repr=False)
    server: str | None = None
    insecure: bool = False
    request_timeout: float | None = None  # Seconds. None or 0 leaves the defaults.
    readonly: bool = False
