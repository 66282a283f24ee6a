"""Answers a registry's challenge with a login or a token, and decides who may see the login."""

import re
import threading
from collections import Counter
from urllib.parse import urlencode

from urllib3.util import Url

from console.registry import limits
from console.registry.auth_files import AuthFiles, RegistryLogin
from console.registry.connections import RegistryConnections, origin
from console.registry.errors import PullFailed
from console.registry.pull_sources import PullSource
from console.registry.redirects import next_url
from console.registry.registries_conf import RegistriesConf
from console.registry.responses import json_fields, small_body

_PARAMETER = re.compile(r'(\w{1,32}) ?= ?(?:"([^"]*)"|([^\s,]*))')
_TOKEN = re.compile(r"[!-~]+")  # Python would quote any other header value in its error.


class RegistryAuthorization:
    def __init__(self, connections: RegistryConnections, conf: RegistriesConf, files: AuthFiles) -> None:
        self._connections, self._conf, self._files = connections, conf, files
        self._headers: dict[str, dict[tuple[str, bool], dict[str, str]]] = {}
        """By repository, then by origin and insecurity: a header never moves to a less protected connection."""
        self._lock = threading.Lock()
        self._accepted: set[tuple[str, RegistryLogin]] = set()
        self._refusals: Counter[tuple[str, RegistryLogin]] = Counter()

    def remembered(self, source: PullSource, url: Url) -> dict[str, str]:
        return self._headers.get(source.image.name, {}).get((origin(url), source.insecure), {})

    def answer(self, source: PullSource, url: Url, challenges: list[str]) -> dict[str, str]:
        """Return the headers for a second try. `url` is the registry's own, and not that of a redirect."""
        login, host = self._files.login_for(source.image), source.image.host
        # A wrong password that is sent for each of a hundred images can lock the account.
        if login and (host, login) not in self._accepted and self._refusals[host, login] >= limits.REFUSED_LOGINS:
            raise PullFailed(
                f"{host} has repeatedly rejected the login from {login.stored_in}, so olmconsole stopped sending it.",
                "The login may have expired.",
            )
        schemes = {challenge.partition(" ")[0].lower(): challenge for challenge in challenges}
        if "bearer" in schemes:
            header = f"Bearer {self._token(source, url, schemes['bearer'], login)}"
        elif "basic" in schemes and login:
            header = f"Basic {login.basic}"
        else:
            raise self.denied(source)
        headers = {"Authorization": header}
        self._headers.setdefault(source.image.name, {})[origin(url), source.insecure] = headers
        return headers

    def accepted(self, source: PullSource) -> None:
        if login := self._files.login_for(source.image):
            self._accepted.add((source.image.host, login))

    def denied(self, source: PullSource) -> PullFailed:
        """Forget what was refused, and return the error to raise."""
        image = source.image
        with self._lock:
            self._headers.pop(source.image.name, None)
            if login := self._files.login_for(image):
                self._refusals[image.host, login] += 1
        if login:
            return PullFailed(
                f"{image.host} refused access to {image.repository} with the login from {login.stored_in}.",
                "The login may have expired, or the repository may not exist.",
            )
        return PullFailed(
            f"{image.host} requires a login for {image.repository}, and none was found.", self._files.advice(image.host)
        )

    def _token(self, source: PullSource, registry: Url, challenge: str, login: RegistryLogin | None) -> str:
        host = source.image.host
        parameters = {name.lower(): quoted or bare for name, quoted, bare in _PARAMETER.findall(challenge)}
        if not parameters.get("realm"):
            raise PullFailed(f"{host} requires a token, but did not say which server issues it.")
        realm = next_url(source, registry, parameters["realm"], self._conf)
        # Without verified TLS, anyone on the way could have named this server.
        withheld = login is not None and source.insecure and realm.netloc != registry.netloc
        query = {"service": parameters["service"]} if "service" in parameters else {}
        query["scope"] = f"repository:{source.image.repository}:pull"
        if login and login.identity_token and not withheld:
            query |= {"grant_type": "refresh_token", "refresh_token": login.identity_token, "client_id": "olmconsole"}
            form = {"Content-Type": "application/x-www-form-urlencoded"}
            response = self._connections.send(source, "POST", realm, form, urlencode(query))
        else:
            headers = {"Authorization": f"Basic {login.basic}"} if login and not withheld else {}
            url = realm._replace(query="&".join(filter(None, (realm.query, urlencode(query)))))
            response = self._connections.send(source, "GET", url, headers)
        reply = json_fields(small_body(response, realm.netloc or host))
        if response.status in (400, 401, 403):
            if withheld:
                raise PullFailed(
                    f"The token server {realm.netloc} requires a login. Because {host} is marked insecure, "
                    "olmconsole does not send its login to another host.",
                    "Put the registry's certificate authority in certs.d, and remove insecure = true.",
                )
            raise self.denied(source)
        token = reply.text("token") or reply.text("access_token")
        if response.status != 200 or not _TOKEN.fullmatch(token):
            raise PullFailed(
                f"The token server {realm.netloc} did not issue a token for {host} (HTTP {response.status})."
            )
        if not withheld:
            self.accepted(source)
        return token
