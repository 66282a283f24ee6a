"""The user's credentials: a token, a client certificate, or what an exec plugin issues."""

import base64
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from console.kube.backoff import Backoff
from console.kube.kubeconfig import ConfigEntry
from console.kube.plugin import run_plugin
from console.kube.target import Target
from console.kube.tokens import authorization, checked_header
from console.model.errors import CannotProceed

_TOKEN_FILE_LIFE = 60  # The kubelet replaces a pod's token well before it expires.


@dataclass(frozen=True)
class Credential:
    authorization: str = field(default="", repr=False)
    certificate: bytes = field(default=b"", repr=False)  # PEM, with its key.
    expires: float | None = field(default=None, compare=False)

    @property
    def expired(self) -> bool:
        return self.expires is not None and self.expires <= time.time()


class Credentials:
    """The present credential, loaded again when it expires or the server refuses it."""

    def __init__(self, target: Target, reread: Callable[[], Target]) -> None:
        self._server = target.server
        self._reread = reread
        self._lock = threading.Lock()
        self.notices: list[str] = []  # For the user, who has not been told yet.
        # Only now, and only from the main thread, is the terminal sure to be free for a prompt.
        self._credential = _load(target, self.notices, prompt=threading.current_thread() is threading.main_thread())
        self._backoff = Backoff(first=1, most=60)
        self._not_before = 0.0
        self.renewal_error = ""  # Why the last renewal failed.

    def current(self) -> Credential:
        credential = self._credential
        return self.renew(credential) if credential.expired else credential

    def renew(self, refused: Credential) -> Credential:
        """Every watch is refused at the same moment, and a plugin must not run once for each."""
        with self._lock:
            if self._credential is refused and time.time() >= self._not_before:
                try:
                    target = self._reread()
                    # A login meant for another cluster must never be sent to this one.
                    if target.server == self._server:
                        self._credential = _load(target, self.notices, prompt=False)
                    self.renewal_error = ""
                except CannotProceed as error:
                    self.renewal_error = str(error)
                self._not_before = time.time() + self._backoff.next()
            return self._credential

    def accepted(self, credential: Credential) -> None:
        if not credential.expired:
            self._backoff.reset()
            self._not_before = 0.0


def read_pem(entry: ConfigEntry, name: str) -> bytes:
    """A field that is given either inline, as `<name>-data`, or as a file."""
    if inline := entry.fields.text(f"{name}-data"):
        try:
            return base64.b64decode(inline)
        except ValueError:
            raise CannotProceed(f"{name}-data in the kubeconfig is not valid base64.") from None
    path = entry.path(name)
    try:
        return path.read_bytes() if path else b""
    except OSError as error:
        raise CannotProceed(f"Cannot read the {name} {path}: {error.strerror}.") from None


def _load(target: Target, notices: list[str], *, prompt: bool) -> Credential:
    user = target.user
    # The client would copy the private key to a temporary file, and leave it there if we are killed.
    certificate = b"\n".join(read_pem(user, name) for name in ("client-certificate", "client-key")).strip()
    header = authorization(user, notices)
    if header or certificate or not user.fields.at("exec"):
        return Credential(header, certificate, time.time() + _TOKEN_FILE_LIFE if user.path("tokenFile") else None)
    status = run_plugin(target, read_pem(target.cluster, "certificate-authority"), prompt=prompt)
    issued = f"{status.text('clientCertificateData')}\n{status.text('clientKeyData')}".strip()
    header = status.text("token") and checked_header(f"Bearer {status.text('token')}")
    return Credential(header, issued.encode(), status.time("expirationTimestamp"))
