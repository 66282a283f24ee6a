"""Applies an image's layers in order, and keeps the regular files of a few folders."""

import shutil
import tarfile
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from console.model.text import elided, one_line
from console.registry import limits
from console.registry.limits import UnusableImage
from console.registry.tar_members import DAMAGED, TAR_ERRORS, LayerTotals, tar_members

ImagePath = tuple[str, ...]

_WHITEOUT, _OPAQUE = ".wh.", ".wh..wh..opq"


def image_path(name: str) -> ImagePath:
    path = tuple(part for part in name.split("/") if part not in ("", "."))
    if ".." in path or "\0" in name:
        raise UnusableImage(f"it has the unsafe path {_shown(name)}")
    return path


class LayerUnpacker:
    """Files wait under numbers until the end, and no link is ever made, so no name can lead out of the folder."""

    def __init__(self, folders: Sequence[ImagePath], scratch: Path, limit: int) -> None:
        self._folders, self._scratch, self._limit = folders, scratch, limit
        self._files: dict[ImagePath, Path] = {}
        self._totals = LayerTotals()
        self._count = self._bytes = 0

    def apply(self, layer: IO[bytes]) -> None:
        added: dict[ImagePath, Path] = {}
        # Whiteouts hide only what lower layers hold, wherever they come in their own layer.
        emptied: set[ImagePath] = set()
        replaced: set[ImagePath] = set()
        try:
            for tar, member in tar_members(layer, self._totals):
                path = image_path(member.name)
                if not path or not (self._wanted(path) or self._above_wanted(path[:-1])):
                    continue
                if len(path) > limits.PATH_DEPTH:
                    raise UnusableImage(f"it has folders nested deeper than the limit of {limits.PATH_DEPTH}")
                if path[-1] == _OPAQUE:
                    emptied.add(path[:-1])
                    continue
                whiteout = path[-1].startswith(_WHITEOUT)
                path = (*path[:-1], path[-1].removeprefix(_WHITEOUT))
                replaced.update(path[:length] for length in range(1, len(path) + 1))
                if whiteout or not member.isdir():
                    emptied.add(path)
                    if not whiteout and self._wanted(path):
                        added[path] = self._store(tar, member, added)
                if len(replaced) > 4 * limits.FILES:
                    raise _too_many_files()
        except TAR_ERRORS:
            raise UnusableImage(DAMAGED) from None
        self._files = {
            path: file
            for path, file in self._files.items()
            if path not in replaced and not any(path[:length] in emptied for length in range(len(path)))
        } | added

    def move(self, folder: ImagePath, target: Path) -> None:
        """Move the files under this folder of the image to `target`."""
        files = {path[len(folder) :]: file for path, file in self._files.items() if path[: len(folder)] == folder}
        if not files or () in files:
            raise UnusableImage(f"it has no files in {_shown('/' + '/'.join(folder))}")
        for path, file in files.items():
            destination = target.joinpath(*path)
            destination.parent.mkdir(parents=True, exist_ok=True)
            if destination.exists():  # Also on a disk that ignores case.
                raise UnusableImage(f"it has two entries for {_shown('/'.join(path))}")
            file.rename(destination)

    def _wanted(self, path: ImagePath) -> bool:
        return any(path[: len(folder)] == folder for folder in self._folders)

    def _above_wanted(self, path: ImagePath) -> bool:
        return any(folder[: len(path)] == path for folder in self._folders)

    def _store(self, tar: tarfile.TarFile, member: tarfile.TarInfo, added: dict[ImagePath, Path]) -> Path:
        if member.islnk() and (linked := added.get(path := image_path(member.linkname)) or self._files.get(path)):
            return shutil.copyfile(linked, self._reserve(linked.stat().st_size))
        # Skipping such an entry would present part of a catalog as the whole.
        if not member.isreg() or member.issparse() or not (content := tar.extractfile(member)):
            raise UnusableImage(f"{_shown(member.name)} is a link or a special file, and only regular files are read")
        file = self._reserve(member.size)
        with file.open("xb") as output:
            shutil.copyfileobj(content, output)
        return file

    def _reserve(self, size: int) -> Path:
        self._count += 1
        self._bytes += size
        if self._count > limits.FILES:
            raise _too_many_files()
        if self._bytes > self._limit:
            raise UnusableImage(f"its files are larger than the limit of {limits.size(self._limit)}")
        return self._scratch / str(self._count)


def _too_many_files() -> UnusableImage:
    return UnusableImage(f"it has more than the limit of {limits.FILES:,} files")


def _shown(name: str) -> str:
    return elided(one_line(name), 120)
