"""Tokens, token files, passwords and OIDC, which the official client turns into an Authorization header."""

import base64
import json
import logging
import ssl
import threading
import time
from concurrent.futures import Future
from dataclasses import replace

import certifi
from kubernetes.client import Configuration
from kubernetes.config import load_kube_config_from_dict

from console.kube.kubeconfig import ConfigEntry
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json

log = logging.getLogger(__name__)

_SECONDS = 30
# As kubectl does. The client would refresh five minutes ahead, which can void the refresh token that kubectl holds.
_REFRESH_AHEAD = 10
_EXPIRED_JWT = "e30.eyJleHAiOjB9."  # The client refreshes only an id-token that it can see has expired.
_ROTATED = (
    "The OIDC provider issued a new refresh token. olmconsole never changes your kubeconfig, so you may have "
    "to log in again before the next command."
)

# By the refresh token on disk, which may work only once, while several contexts share it.
_refreshed: dict[str, Json] = {}
_refreshing = threading.Lock()


def authorization(user: ConfigEntry, notices: list[str]) -> str:
    """Empty if the user has none of these."""
    fields, provider = user.fields, user.fields.at("auth-provider", "config")
    if path := user.path("tokenFile"):  # The client would prefer `token`; kubectl does not.
        return _header({"tokenFile": str(path)}, f"Cannot read the tokenFile {path}")
    if fields.text("token") or not provider.text("refresh-token") or not provider.text("idp-issuer-url"):
        token = fields.text("token") or provider.text("id-token") or provider.text("access-token")
        login = {name: fields.text(name) for name in ("username", "password") if fields.text("username")}
        return _header({"token": token} | login, "Cannot load the user from the kubeconfig")
    with _refreshing:
        config = _refreshed.setdefault(provider.text("refresh-token"), _oidc(replace(user, fields=provider)))
        if _seconds_left(config["id-token"]) > _REFRESH_AHEAD:
            return _header({"token": config["id-token"]}, "Cannot load the user from the kubeconfig")
        before = config["refresh-token"]
        failure = f"Cannot refresh the OIDC token at {config['idp-issuer-url']}"
        header = _header({"auth-provider": {"name": "oidc", "config": config}}, failure)
        notices += [_ROTATED] * (config["refresh-token"] != before)
        return header or _header({"token": config["id-token"]}, failure)


def _seconds_left(id_token: str) -> float:
    try:
        claims = json.loads(base64.urlsafe_b64decode(id_token.split(".")[1] + "=="))
        return float(claims["exp"]) - time.time()
    except (ValueError, LookupError, TypeError):
        return 0


def _oidc(provider: ConfigEntry) -> Json:
    # Given no authority, the client would not check the provider's certificate.
    authority = str(
        provider.path("idp-certificate-authority") or ssl.get_default_verify_paths().cafile or certifi.where()
    )
    given = {name: value for name, value in provider.fields.raw.items() if value}
    return {"id-token": _EXPIRED_JWT, "client-secret": ""} | given | {"idp-certificate-authority": authority}


def _header(user: Json, failure: str) -> str:
    settings = Configuration()
    kubeconfig = {
        "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
        "clusters": [{"name": "only", "cluster": {}}],
        "users": [{"name": "only", "user": user}],
    }
    loaded: Future[None] = Future()

    def load() -> None:
        try:
            loaded.set_result(load_kube_config_from_dict(kubeconfig, "only", settings, persist_config=False))
        except Exception as error:
            loaded.set_exception(error)

    # The client sets no timeout on an OIDC provider, and every request waits for this.
    threading.Thread(target=load, name="login", daemon=True).start()
    try:
        loaded.result(_SECONDS)
    except Exception as error:  # The client passes on whatever its own libraries raise, and that may quote a token.
        cause = getattr(error, "strerror", None) or getattr(error, "error", None) or type(error).__name__
        log.warning("%s: %s", failure, cause)
        raise CannotProceed(f"{failure}: {cause}.", "Log in again.") from None
    return checked_header(Fields(settings.api_key).text("BearerToken"))


def checked_header(header: str) -> str:
    header = " ".join(header.strip().split(None, 1))
    # The HTTP library would quote the whole header in its own complaint.
    if not (header.isascii() and header.isprintable()):
        raise CannotProceed("The token contains a line break or another invalid character.")
    return header
