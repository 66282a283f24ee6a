"""Whether a cluster could pull the images of the bundles that a plan installs."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

from console.model.images import MirroredImages
from console.model.masking import masked_text
from console.model.text import count, listing
from console.olm.bundle import Bundle


class ImageFault(StrEnum):
    MISSING = "image-missing"
    BY_TAG = "image-by-tag"
    NOT_CHECKED = "image-not-checked"


class ImageProblem(NamedTuple):
    csv: str
    image: str
    fault: ImageFault
    message: str


def image_problems(bundles: Iterable[Bundle], images: MirroredImages) -> Iterator[ImageProblem]:
    """Yield the problems of each bundle's own image, and of the related images that its catalog lists."""
    used = {
        (bundle.name, image): None for bundle in bundles for image in (bundle.image, *bundle.related_images) if image
    }
    by_tag = {image for _, image in used if images.is_left_by_digest_mirror(image)}
    checks = images.check_mirrors(image for _, image in used if image not in by_tag)
    for csv, image in used:
        shown = masked_text(image)
        if image in by_tag:
            message = (
                f"{csv} refers to {shown} by tag, and the cluster's mirror for it redirects only pulls by digest. "
                "Add an ImageTagMirrorSet."
            )
            yield ImageProblem(csv, shown, ImageFault.BY_TAG, message)
        elif checks[image].exists is False:
            message = f"{csv} needs the image {shown}, which is missing. {checks[image].reason}"
            yield ImageProblem(csv, shown, ImageFault.MISSING, message)
        elif checks[image].exists is None:
            yield ImageProblem(csv, shown, ImageFault.NOT_CHECKED, checks[image].reason)


def not_checked_notices(problems: Iterable[ImageProblem]) -> Iterator[str]:
    """Yield one sentence for each reason."""
    by_reason: dict[str, dict[str, None]] = {}
    for problem in problems:
        if problem.fault is ImageFault.NOT_CHECKED:
            by_reason.setdefault(problem.message, {})[problem.image] = None
    for reason, images in by_reason.items():
        yield f"{count(len(images), 'image was', 'images were')} not checked ({listing(images, 2)}). {reason}"
