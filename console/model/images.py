"""What olmconsole asks of image registries."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol


class ImageCheck(NamedTuple):
    exists: bool | None  # None if it is not known.
    tried: tuple[str, ...]  # The image's name at each place, in order. If it exists, the last place has it.
    reason: str  # Empty if it exists.


class Images(Protocol):
    def manifests(self, bundle_image: str) -> Sequence[str]:
        """The text of each file in its `manifests/`. Raises CannotProceed."""

    def check(self, images: Iterable[str]) -> Mapping[str, ImageCheck]:
        """Whether each exists where the cluster would pull it."""


class MirroredImages(Protocol):
    def check_mirrors(self, images: Iterable[str]) -> Mapping[str, ImageCheck]:
        """Whether each is in the cluster's mirrors. An image that has no mirror is looked for at its source."""

    def is_left_by_digest_mirror(self, image: str) -> bool:
        """Whether it is named by tag, and the cluster's mirrors for its repository serve only pulls by digest."""
