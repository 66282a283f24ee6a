"""The registries as one cluster sees them: through its mirrors and, on request, with its pull secret."""

import base64
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

import msgspec

from console.model.dynamic import ApiResource, DynamicClient
from console.model.errors import CannotProceed, Unreadable
from console.model.fields import Fields, Json
from console.model.images import ImageCheck
from console.registry.client import RegistryClient
from console.registry.mirrors import MirrorRule, cluster_mirrors, lacks_tag_mirror, mirrors_only
from console.registry.reference import ImageReference

_MIRROR_KINDS = (
    ApiResource("config.openshift.io/v1", "ImageDigestMirrorSet", "imagedigestmirrorsets", namespaced=False),
    ApiResource("config.openshift.io/v1", "ImageTagMirrorSet", "imagetagmirrorsets", namespaced=False),
    ApiResource(
        "operator.openshift.io/v1alpha1", "ImageContentSourcePolicy", "imagecontentsourcepolicies", namespaced=False
    ),
)
_SECRETS = ApiResource("v1", "Secret", "secrets")


class ClusterImages:
    def __init__(self, cluster: DynamicClient | None, *, offline: bool, use_pull_secret: bool) -> None:
        self._cluster = cluster
        self._mirrors_unread = ""
        secret = _pull_secret(cluster) if cluster and use_pull_secret and not offline else None
        self._client = RegistryClient(offline=offline, mirrors=() if offline else self.mirrors, pull_secret=secret)

    @cached_property
    def mirrors(self) -> tuple[MirrorRule, ...]:
        documents, self._mirrors_unread = _mirror_sets(self._cluster) if self._cluster else ([], "")
        return cluster_mirrors(documents)

    def catalog(self, image: str) -> Path:
        return self._client.catalog(image).folder

    def manifests(self, bundle_image: str) -> list[str]:
        files = sorted((self._client.bundle(bundle_image).folder / "manifests").glob("*"))
        try:
            return [file.read_text("utf-8", errors="replace") for file in files if file.is_file()]
        except OSError as error:
            raise CannotProceed(f"Cannot read the cached files of {bundle_image}: {error.strerror}.") from None

    def check(self, images: Iterable[str]) -> dict[str, ImageCheck]:
        return {image: self._with_doubt(check) for image, check in self._client.check(images).items()}

    def check_mirrors(self, images: Iterable[str]) -> dict[str, ImageCheck]:
        """The source is not asked, as this machine may reach it while the cluster's nodes do not."""
        mirrors = {image: self._mirror_names(image) for image in images}
        checks = self._client.check(name for image, names in mirrors.items() for name in names or [image])
        return {
            image: _in_any([checks[name] for name in names]) if names else self._with_doubt(checks[image])
            for image, names in mirrors.items()
        }

    def is_left_by_digest_mirror(self, image: str) -> bool:
        try:
            return lacks_tag_mirror(ImageReference.parse(image), self.mirrors)
        except CannotProceed:
            return False

    def _mirror_names(self, image: str) -> list[str]:
        try:
            return [str(name) for name in mirrors_only(ImageReference.parse(image), self.mirrors)]
        except CannotProceed:  # The check reports an invalid name.
            return []

    def _with_doubt(self, check: ImageCheck) -> ImageCheck:
        if check.exists is not False or not self._mirrors_unread:
            return check
        doubt = (
            "The cluster may have a mirror for this image, but its mirror configuration could not be read: "
            f"{self._mirrors_unread}"
        )
        return ImageCheck(None, check.tried, f"{check.reason} {doubt}")


def _in_any(checks: list[ImageCheck]) -> ImageCheck:
    if found := next((check for check in checks if check.exists), None):
        return found
    exists = False if all(check.exists is False for check in checks) else None
    tried = tuple(name for check in checks for name in check.tried)
    return ImageCheck(exists, tried, " ".join(dict.fromkeys(check.reason for check in checks)))


def _mirror_sets(cluster: DynamicClient) -> tuple[list[Json], str]:
    """Return those that could be read, and why there may be others."""
    documents: list[Json] = []
    unread = ""
    for kind in _MIRROR_KINDS:
        try:
            try:
                resource = cluster.resource(kind.api_version, kind.kind)
            except Unreadable:  # A file does not say which APIs exist, but it may hold the objects.
                resource = kind
            documents += cluster.list(resource) if resource else ()
        except CannotProceed as error:
            unread = unread or error.message
    return documents, unread


def _pull_secret(cluster: DynamicClient) -> Json:
    secret = Fields(cluster.get(_SECRETS, "openshift-config", "pull-secret"))
    try:
        return msgspec.json.decode(base64.b64decode(secret.at("data").text(".dockerconfigjson")), type=Json)
    except ValueError:
        raise CannotProceed("The Secret openshift-config/pull-secret does not contain a pull secret.") from None
