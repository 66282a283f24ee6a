"""What proves who we are: tokens, token files, client certificates and exec plugins."""

import base64
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from console.kube.backoff import Backoff
from console.kube.kubeconfig import ConfigEntry
from console.kube.plugin import run_plugin
from console.kube.target import Target
from console.model.errors import CannotProceed

_TOKEN_FILE_LIFE = 60  # The kubelet replaces a pod's token well before it expires.


@dataclass(frozen=True)
class Credential:
    authorization: str = field(default="", repr=False)
    certificate: bytes = field(default=b"", repr=False)  # PEM, with its key.
    expires: float | None = field(default=None, compare=False)


class Credentials:
    """The present credential, loaded again when it expires or the server refuses it."""

    def __init__(self, target: Target, reread: Callable[[], Target], now: Callable[[], float] = time.time) -> None:
        self._server = target.server
        self._reread = reread
        self._now = now
        self._lock = threading.Lock()
        # Only now, and only from the main thread, is the terminal sure to be free for a prompt.
        self._credential = _load(target, prompt=threading.current_thread() is threading.main_thread())
        self._backoff = Backoff(first=1, most=60)
        self._not_before = 0.0
        self.renewal_error = ""  # Why the last renewal failed.

    def current(self) -> Credential:
        credential = self._credential
        expired = credential.expires is not None and credential.expires <= self._now()
        return self.renew(credential) if expired else credential

    def renew(self, refused: Credential) -> Credential:
        """Every watch is refused at the same moment, and a plugin must not run once for each."""
        with self._lock:
            if self._credential is refused and self._now() >= self._not_before:
                try:
                    target = self._reread()
                    # A login meant for another cluster must never be sent to this one.
                    if target.server == self._server:
                        self._credential = _load(target, prompt=False)
                    self.renewal_error = ""
                except CannotProceed as error:
                    self.renewal_error = str(error)
                self._not_before = self._now() + self._backoff.next()
            return self._credential

    def accepted(self, credential: Credential) -> None:
        if credential.expires is None or credential.expires > self._now():
            self._backoff.reset()
            self._not_before = 0.0


def read_pem(entry: ConfigEntry, name: str) -> bytes:
    """A field that is given either inline, as `<name>-data`, or as a file."""
    if inline := entry.fields.text(f"{name}-data"):
        try:
            return base64.b64decode(inline)
        except ValueError:
            raise CannotProceed(f"The kubeconfig's {name}-data is not base64.") from None
    path = entry.path(name)
    return _read(path, name) if path else b""


def _load(target: Target, *, prompt: bool) -> Credential:
    user, fields = target.user, target.user.fields
    certificate = b"\n".join(read_pem(user, name) for name in ("client-certificate", "client-key")).strip()
    # A provider's token is used but never refreshed: that could spend the refresh token on disk.
    provider = fields.at("auth-provider", "config")
    if path := user.path("tokenFile"):
        token = _read(path, "tokenFile").decode("latin-1")
        return Credential(_bearer(token), certificate, time.time() + _TOKEN_FILE_LIFE)
    if token := fields.text("token") or provider.text("id-token") or provider.text("access-token"):
        return Credential(_bearer(token), certificate)
    if fields.text("username"):
        pair = f"{fields.text('username')}:{fields.text('password')}"
        return Credential(f"Basic {base64.b64encode(pair.encode()).decode()}", certificate)
    if certificate or not fields.at("exec"):
        return Credential("", certificate)
    status = run_plugin(target, read_pem(target.cluster, "certificate-authority"), prompt=prompt)
    issued = f"{status.text('clientCertificateData')}\n{status.text('clientKeyData')}".strip()
    return Credential(_bearer(status.text("token")), issued.encode(), status.time("expirationTimestamp"))


def _bearer(token: str) -> str:
    token = token.strip()
    # The HTTP library would quote the whole header in its own complaint.
    if not (token.isascii() and token.isprintable()):
        raise CannotProceed("The token holds a line break or another character that no token has.")
    return f"Bearer {token}" if token else ""


def _read(path: Path, name: str) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CannotProceed(f"The {name} {path} cannot be read: {error.strerror}.") from None
