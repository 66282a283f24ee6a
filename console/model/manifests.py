"""An object as a user wrote it in a file, with the lines of its fields."""

from collections.abc import Mapping
from typing import NamedTuple

from console.model.errors import CannotProceed
from console.model.fields import Json

RENDER_FIRST = "Render it first, for example with `helm template` or `envsubst`, and give the result with -f -."


class InvalidManifest(CannotProceed):
    """A manifest cannot be used as it is written. The message gives the file and the line."""


class Manifest(NamedTuple):
    document: Json
    file: str = ""  # Empty for one that olmconsole has made.
    lines: Mapping[tuple[str, ...], int] = {}  # By the path of a field. The empty path is the object's first line.

    def place(self, *path: str) -> str:
        """Returns "file:line" for a field or, if the field is absent, for its nearest parent."""
        parents = (path[:length] for length in range(len(path), -1, -1))
        line = next((self.lines[parent] for parent in parents if parent in self.lines), None)
        return f"{self.file}:{line}" if line else self.file

    def error(self, path: tuple[str, ...], problem: str, hint: str = "") -> InvalidManifest:
        return InvalidManifest(f"{self.place(*path)}: {problem}" if self.file else problem, hint)
