"""Pulls catalogs and bundles, and checks that images exist."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from console.model.errors import CannotProceed
from console.model.fields import Json
from console.model.images import ImageCheck
from console.registry.auth_files import AuthFiles
from console.registry.cache import DigestCache
from console.registry.connections import PARALLEL_REQUESTS
from console.registry.content import unpack_bundle, unpack_catalog
from console.registry.distribution import DistributionApi
from console.registry.errors import ManifestUnknown, PullFailed
from console.registry.limits import UnusableImage
from console.registry.manifests import ImageManifest
from console.registry.mirrors import MirrorRule
from console.registry.pull_sources import PullSource, pull_sources
from console.registry.reference import ImageReference
from console.registry.registries_conf import load_registries_conf

_Unpack = Callable[[DistributionApi, PullSource, ImageManifest, Path], None]


@dataclass(frozen=True, slots=True)
class PulledImage:
    digest: str
    """What the name resolved to. For a multi-architecture image, the digest of its index."""
    folder: Path
    """In the cache: read it at once, and change nothing in it."""


class RegistryClient:
    def __init__(
        self,
        *,
        offline: bool = False,
        mirrors: Sequence[MirrorRule] = (),
        pull_secret: Json | None = None,
        cache: DigestCache | None = None,
    ) -> None:
        self._offline, self._mirrors, self._pull_secret = offline, tuple(mirrors), pull_secret
        self._cache = cache or DigestCache()
        self._lock = threading.Lock()
        self._opened: DistributionApi | None = None

    def catalog(self, image: str) -> PulledImage:
        """Return the file-based catalog of a catalog image."""
        return self._pull("catalog", ImageReference.parse(image), unpack_catalog)

    def bundle(self, image: str) -> PulledImage:
        """Return a folder with the `manifests/` and `metadata/` of a bundle image."""
        return self._pull("bundle", ImageReference.parse(image), unpack_bundle)

    def check(self, images: Iterable[str]) -> dict[str, ImageCheck]:
        """Say whether each image exists where the cluster would pull it. The keys are the names as given."""
        checks: dict[str, ImageCheck | Future[ImageCheck]] = {}
        # Each route has its own workers, so that the timeouts of dead hosts pass together and delay no other host.
        pools: dict[tuple[str, ...], ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(PARALLEL_REQUESTS))
        try:
            for text in dict.fromkeys(images):
                try:
                    image = ImageReference.parse(text)
                    sources = pull_sources(image, self._mirrors, self._api().conf)
                except CannotProceed as error:
                    checks[text] = ImageCheck(None, (), str(error))
                else:
                    route = tuple(source.image.host for source in sources)
                    checks[text] = pools[route].submit(self._check, image, sources)
            return {text: check.result() if isinstance(check, Future) else check for text, check in checks.items()}
        finally:
            for pool in pools.values():
                pool.shutdown(wait=False, cancel_futures=True)

    def _api(self) -> DistributionApi:
        """The only way to a connection. The user's files are read at first need."""
        if self._offline:
            raise CannotProceed("Registries are not contacted in offline mode.")
        with self._lock:
            self._opened = self._opened or DistributionApi(load_registries_conf(), AuthFiles(self._pull_secret))
            return self._opened

    def _check(self, image: ImageReference, sources: list[PullSource]) -> ImageCheck:
        names = tuple(str(source.image) for source in sources)
        failures: list[PullFailed] = []
        for source in sources:
            try:
                self._api().require_manifest(source)
                return ImageCheck(True, names[: len(failures) + 1], "")
            except PullFailed as failure:
                failures.append(failure)
        if not all(isinstance(failure, ManifestUnknown) for failure in failures):
            return ImageCheck(None, names, _joined(failures))
        if not image.host:
            doubt = (
                f"The image name {image} does not include a registry, and the cluster's nodes may search registries "
                "that olmconsole does not."
            )
            return ImageCheck(None, names, f"{_joined(failures)} {doubt}")
        return ImageCheck(False, names, _joined(failures))

    def _pull(self, kind: str, image: ImageReference, unpack: _Unpack) -> PulledImage:
        if image.digest and (folder := self._cache.get(f"{kind} image {image.digest}")):
            return PulledImage(image.digest, folder)
        failed = f"Cannot read the {kind} image {image}"
        if self._offline:
            cause = (
                "it is not in the cache" if image.digest else "its tag can be resolved only by contacting the registry"
            )
            raise CannotProceed(f"{failed} in offline mode: {cause}.")
        api, failures = self._api(), []
        for source in pull_sources(image, self._mirrors, api.conf):
            try:
                manifest = api.manifest(source)
                folder = self._cache.put(f"{kind} image {manifest.digest}", partial(unpack, api, source, manifest))
                return PulledImage(manifest.digest, folder)
            except PullFailed as failure:
                failures.append(failure)
            except UnusableImage as error:
                raise CannotProceed(f"{failed}: {error.message}.", error.hint) from None
            except OSError as error:
                raise CannotProceed(f"{failed}: its files cannot be written to the cache ({error.strerror}).") from None
        raise CannotProceed(f"{failed}. {_joined(failures)}")


def _joined(failures: Iterable[PullFailed]) -> str:
    return " ".join(dict.fromkeys(map(str, failures)))
