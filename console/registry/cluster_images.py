"""The registries as one cluster sees them: through its mirrors and, on request, with its pull secret."""

import base64
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from console.model.dynamic import ApiResource, DynamicClient
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json
from console.model.images import ImageCheck
from console.registry.client import RegistryClient
from console.registry.mirrors import cluster_mirrors

_MIRROR_KINDS = (
    ("config.openshift.io/v1", "ImageDigestMirrorSet"),
    ("config.openshift.io/v1", "ImageTagMirrorSet"),
    ("operator.openshift.io/v1alpha1", "ImageContentSourcePolicy"),
)
_SECRETS = ApiResource("v1", "Secret", "secrets")


class ClusterImages:
    def __init__(self, cluster: DynamicClient | None, *, offline: bool, use_pull_secret: bool) -> None:
        self._mirrors_unread = ""
        try:
            mirrors = cluster_mirrors(_mirror_sets(cluster) if cluster and not offline else ())
        except CannotProceed as error:
            mirrors, self._mirrors_unread = (), error.message
        secret = _pull_secret(cluster) if cluster and use_pull_secret and not offline else None
        self._client = RegistryClient(offline=offline, mirrors=mirrors, pull_secret=secret)

    def catalog(self, image: str) -> Path:
        return self._client.catalog(image).folder

    def manifests(self, bundle_image: str) -> list[str]:
        files = sorted((self._client.bundle(bundle_image).folder / "manifests").glob("*"))
        try:
            return [file.read_text("utf-8", errors="replace") for file in files if file.is_file()]
        except OSError as error:
            raise CannotProceed(f"The cached files of {bundle_image} cannot be read: {error.strerror}.") from None

    def check(self, images: Iterable[str]) -> dict[str, ImageCheck]:
        return {image: self._with_doubt(check) for image, check in self._client.check(images).items()}

    def _with_doubt(self, check: ImageCheck) -> ImageCheck:
        if check.exists is not False or not self._mirrors_unread:
            return check
        doubt = f"The cluster may have a mirror for it, as its mirror sets were not read: {self._mirrors_unread}"
        return ImageCheck(None, check.tried, f"{check.reason} {doubt}")


def _mirror_sets(cluster: DynamicClient) -> Iterator[Json]:
    for api_version, kind in _MIRROR_KINDS:
        if resource := cluster.resource(api_version, kind):
            yield from cluster.list(resource)


def _pull_secret(cluster: DynamicClient) -> Json:
    secret = Fields(cluster.get(_SECRETS, "openshift-config", "pull-secret"))
    try:
        return msgspec.json.decode(base64.b64decode(secret.at("data").text(".dockerconfigjson")), type=Json)
    except ValueError:
        raise CannotProceed("The cluster has no pull secret in Secret openshift-config/pull-secret.") from None
