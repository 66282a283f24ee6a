"""The read-only part of the OCI distribution API: manifests and blobs, verified against their digests."""

import hashlib
from typing import IO

from urllib3 import BaseHTTPResponse
from urllib3.util import Url, parse_url

from console.registry import limits
from console.registry.auth_files import AuthFiles
from console.registry.authorization import RegistryAuthorization
from console.registry.connections import RegistryConnections
from console.registry.errors import ManifestUnknown, PullFailed, RegistryUnreachable
from console.registry.manifests import MEDIA_TYPES, BlobDescriptor, ImageManifest, parse_manifest
from console.registry.pull_sources import PullSource
from console.registry.redirects import next_url
from console.registry.reference import DIGEST, DOCKER_HUB, DOCKER_HUB_API
from console.registry.registries_conf import RegistriesConf
from console.registry.responses import chunks, digest_of, json_fields, small_body

_ACCEPT = {"Accept": ", ".join(MEDIA_TYPES)}
_UNKNOWN = {"MANIFEST_UNKNOWN", "NAME_UNKNOWN", "NOT_FOUND"}  # The last is not in the specification, but in use.
_REDIRECTS = (301, 302, 303, 307, 308)


class DistributionApi:
    def __init__(self, conf: RegistriesConf, files: AuthFiles) -> None:
        self.conf = conf
        self._connections = RegistryConnections()
        self._authorization = RegistryAuthorization(self._connections, conf, files)

    def require_manifest(self, source: PullSource) -> None:
        """Raise unless the image is there. HEAD comes first, because registries count a GET as a pull."""
        response = self._request(source, "HEAD", f"manifests/{source.image.digest or source.image.tag}")
        small_body(response, source.image.host)
        # A proxy's own page can have any status, and only the body of a GET shows who answered.
        if response.status != 200 or response.headers.get("Content-Type", "").partition(";")[0] not in MEDIA_TYPES:
            self.manifest(source)

    def manifest(self, source: PullSource, digest: str = "") -> ImageManifest:
        """Return the image's own manifest, or the one with this digest in its repository."""
        image = source.image
        digest = digest or image.digest
        response = self._request(source, "GET", f"manifests/{digest or image.tag}")
        body = small_body(response, image.host)
        document = json_fields(body)
        if response.status == 404 and any(error.text("code") in _UNKNOWN for error in document.each("errors")):
            raise ManifestUnknown(f"{f'{image.name}@{digest}' if digest else image} was not found.")
        if response.status != 200 or not document.number("schemaVersion"):
            raise PullFailed(f"{image.host} did not return a manifest for {image.repository} (HTTP {response.status}).")
        if document.number("schemaVersion") != 2:
            raise PullFailed(
                f"{image} has a manifest in the obsolete schema 1.", "Push the image again with a current tool."
            )
        claimed = response.headers.get("Docker-Content-Digest", "")
        expected = digest or (claimed if DIGEST.fullmatch(claimed) else digest_of(body))
        if digest_of(body, like=expected) != expected:
            raise PullFailed(f"The manifest that {image.host} sent does not match its digest {expected}.")
        return parse_manifest(expected, document)

    def download(self, source: PullSource, blob: BlobDescriptor, file: IO[bytes]) -> None:
        """Write the blob, and leave the file at its start."""
        host = source.image.host
        response = self._request(source, "GET", f"blobs/{blob.digest}")
        if response.status != 200:
            response.close()
            raise PullFailed(f"{host} did not send the blob {blob.digest} (HTTP {response.status}).")
        algorithm, _, expected = blob.digest.partition(":")
        checksum = hashlib.new(algorithm)
        for chunk in chunks(response, blob.size, host):
            checksum.update(chunk)
            file.write(chunk)
        if checksum.hexdigest() != expected:
            raise PullFailed(f"The blob that {host} sent does not match its digest {blob.digest}.")
        file.seek(0)

    def _request(self, source: PullSource, method: str, path: str) -> BaseHTTPResponse:
        image = source.image
        if source.blocked_in:
            raise PullFailed(f"{image.name} is blocked in {source.blocked_in}.")
        host = DOCKER_HUB_API if image.host == DOCKER_HUB else image.host
        try:
            url = parse_url(f"https://{host}/v2/{image.repository}/{path}")
        except ValueError:
            raise PullFailed(f"{host} is not a valid address.") from None
        try:
            response = self._send(source, method, url)
        except RegistryUnreachable:
            if not source.insecure:
                raise
            url = url._replace(scheme="http")
            response = self._send(source, method, url)
        if response.status == 401:
            small_body(response, image.host)
            headers = self._authorization.answer(source, url, response.headers.getlist("WWW-Authenticate"))
            response = self._connections.send(source, method, url, _ACCEPT | headers)
            if response.status != 401:
                self._authorization.accepted(source)
        if response.status in (401, 403):
            response.close()
            raise self._authorization.denied(source)
        return self._follow(source, method, url, response)

    def _send(self, source: PullSource, method: str, url: Url) -> BaseHTTPResponse:
        return self._connections.send(source, method, url, _ACCEPT | self._authorization.remembered(source, url))

    def _follow(self, source: PullSource, method: str, url: Url, response: BaseHTTPResponse) -> BaseHTTPResponse:
        """Follow redirects with no credential, and answer no challenge that comes after one."""
        followed = 0
        while response.status in _REDIRECTS:
            small_body(response, source.image.host)
            if (followed := followed + 1) > limits.REDIRECTS:
                raise PullFailed(f"{source.image.host} redirected a request more than {limits.REDIRECTS} times.")
            url = next_url(source, url, response.headers.get("Location", ""), self.conf)
            response = self._connections.send(source, method, url, _ACCEPT)
        return response
