"""The logins that `podman login` and `docker login` store, and those of a pull secret."""

import base64
import os
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from console.model.fields import Fields, Json
from console.registry.reference import DOCKER_HUB, DOCKER_HUB_API, ImageReference
from console.registry.registries_conf import user_folder


@dataclass(frozen=True, slots=True)
class RegistryLogin:
    stored_in: str
    basic: str = field(repr=False)
    """`user:password` in base64."""
    identity_token: str = field(repr=False)


class AuthFiles:
    def __init__(self, pull_secret: Json | None) -> None:
        # The pull secret comes first, because the cluster would use it.
        self._documents = {"the pull secret": Fields(pull_secret)}
        self._unreadable: list[Path] = []
        for path in _paths():
            try:
                self._documents[str(path)] = Fields(msgspec.json.decode(path.read_bytes().strip() or b"{}"))
            except (FileNotFoundError, NotADirectoryError):
                continue
            except (OSError, ValueError, RecursionError):
                self._unreadable.append(path)  # A public image needs no login, so this is no error yet.

    def login_for(self, image: ImageReference) -> RegistryLogin | None:
        """Return the login for the longest part of the name, from the first file that has one."""
        parts = image.name.split("/")
        for stored_in, document in self._documents.items():
            auths = document.at("auths")
            for length in range(len(parts), 0, -1):
                scope = "/".join(parts[:length])
                for key in sorted((key for key in auths.raw if _scope(key) == scope), key=len):
                    if login := _login(auths.at(key), stored_in):
                        return login
        return None

    def advice(self, host: str) -> str:
        """Say why there is no login for this host, and how to add one."""
        command = f"podman login {host}"
        for stored_in, document in self._documents.items():
            helpers = {_scope(key): helper for key, helper in document.mapping("credHelpers").items()}
            if helpers.get(host) or (document.text("credsStore") and host in map(_scope, document.at("auths").raw)):
                return (
                    f"{stored_in} uses a credential helper for this login, and olmconsole does not run "
                    f"credential helpers. Save the login to a file with `{command} --authfile FILE`, and set "
                    "REGISTRY_AUTH_FILE to that file."
                )
        if self._unreadable:
            return f"{self._unreadable[0]} is not valid JSON. Fix the file, or run `{command}`."
        return f"Run `{command}`."


def _paths() -> list[Path]:
    if chosen := os.environ.get("REGISTRY_AUTH_FILE"):
        return [Path(chosen)]
    runtime = os.environ.get("XDG_RUNTIME_DIR")
    return [
        *([Path(runtime, "containers/auth.json")] if runtime else []),
        user_folder() / "auth.json",
        Path(os.environ.get("DOCKER_CONFIG") or Path.home() / ".docker", "config.json"),
    ]


def _scope(key: str) -> str:
    """Older clients wrote a URL, whose path is the API's version and not a namespace."""
    if "://" in key:
        key = key.partition("://")[2].partition("/")[0]
    return DOCKER_HUB if key in (f"index.{DOCKER_HUB}", DOCKER_HUB_API) else key


def _login(entry: Fields, stored_in: str) -> RegistryLogin | None:
    try:
        pair = base64.b64decode(entry.text("auth"))
        if not pair and entry.text("username"):
            pair = f"{entry.text('username')}:{entry.text('password')}".encode()
    except ValueError:
        return None
    if b":" not in pair and not entry.text("identitytoken"):
        return None
    return RegistryLogin(stored_in, base64.b64encode(pair).decode(), entry.text("identitytoken"))
