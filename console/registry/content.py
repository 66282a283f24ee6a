"""Takes the catalog or the bundle out of an image."""

import contextlib
import io
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from console.registry import limits
from console.registry.distribution import DistributionApi
from console.registry.layers import ImagePath, LayerUnpacker, image_path
from console.registry.limits import UnusableImage
from console.registry.manifests import BlobDescriptor, ImageManifest
from console.registry.pull_sources import PullSource
from console.registry.responses import json_fields

CONFIGS_LABEL = "operators.operatorframework.io.index.configs.v1"
DATABASE_LABEL = "operators.operatorframework.io.index.database.v1"

_NESTED_INDEXES = 3


def unpack_catalog(api: DistributionApi, source: PullSource, manifest: ImageManifest, target: Path) -> None:
    config, layers = _linux_image(api, source, manifest)
    if config.size > limits.MANIFEST_BYTES:
        raise UnusableImage(f"its configuration is larger than the limit of {limits.size(limits.MANIFEST_BYTES)}")
    body = io.BytesIO()
    api.download(source, config, body)
    labels = json_fields(body.getvalue()).at("config").mapping("Labels")
    if not labels.get(CONFIGS_LABEL):
        if DATABASE_LABEL in labels:
            raise UnusableImage(
                "it is a SQLite index, and only file-based catalogs can be read", "Convert it with `opm migrate`."
            )
        raise UnusableImage(f"it has no label {CONFIGS_LABEL}, so it is not a file-based catalog")
    folder = image_path(labels[CONFIGS_LABEL])
    with _unpacked(api, source, layers, [folder], target, limits.CATALOG_BYTES) as unpacker:
        unpacker.move(folder, target)


def unpack_bundle(api: DistributionApi, source: PullSource, manifest: ImageManifest, target: Path) -> None:
    _, layers = _linux_image(api, source, manifest)
    folders = [("manifests",), ("metadata",)]
    with _unpacked(api, source, layers, folders, target, limits.BUNDLE_BYTES) as unpacker:
        for folder in folders:
            unpacker.move(folder, target.joinpath(*folder))


def _linux_image(
    api: DistributionApi, source: PullSource, manifest: ImageManifest
) -> tuple[BlobDescriptor, Sequence[BlobDescriptor]]:
    """Return the configuration and the layers, once their stated sizes are within the limits."""
    for _ in range(_NESTED_INDEXES):
        if manifest.preferred:
            manifest = api.manifest(source, manifest.preferred)
    if not manifest.config:
        raise UnusableImage("its index lists no Linux image")
    if len(manifest.layers) > limits.LAYERS:
        raise UnusableImage(f"it has more than the limit of {limits.LAYERS} layers")
    if sum(layer.size for layer in manifest.layers) > limits.DOWNLOAD_BYTES:
        raise UnusableImage(f"its layers are larger than the limit of {limits.size(limits.DOWNLOAD_BYTES)}")
    return manifest.config, manifest.layers


@contextlib.contextmanager
def _unpacked(
    api: DistributionApi,
    source: PullSource,
    layers: Sequence[BlobDescriptor],
    folders: Sequence[ImagePath],
    target: Path,
    limit: int,
) -> Iterator[LayerUnpacker]:
    # Beside the target, because /tmp is often small and in memory.
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        unpacker = LayerUnpacker(folders, Path(scratch), limit)
        for layer in layers:
            with tempfile.TemporaryFile(dir=scratch) as file:
                api.download(source, layer, file)  # Nothing is parsed before its digest is verified.
                unpacker.apply(file)
        yield unpacker
