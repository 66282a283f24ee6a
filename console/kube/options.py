"""How to reach a cluster, as the command line says it. This imports nothing heavy."""

from dataclasses import dataclass, field

from console.model.commands import shell_flags
from console.model.masking import masked_text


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

    def flags(self) -> tuple[str, ...]:
        """Return the flags in the form that both kubectl and olmconsole accept. A token is never included."""
        flags = shell_flags(
            ("--kubeconfig", self.kubeconfig),
            ("--context", self.context),
            ("--server", masked_text(self.server or "")),
            ("--as", self.as_user),
            *(("--as-group", group) for group in self.as_groups),
        )
        return flags + ('--token "$TOKEN"',) * bool(self.token) + ("--insecure-skip-tls-verify",) * self.insecure
