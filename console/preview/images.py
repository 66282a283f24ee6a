"""Whether the images of a hop exist where the cluster would pull them."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from console.model.images import ImageCheck
from console.model.kinds import Key
from console.model.masking import masked_text
from console.model.text import count, listing
from console.olm.manifests import CsvManifest
from console.preview.result import Blocker, BlockerKind, Outcome, Risk, Unchecked
from console.preview.workloads import containers

_WORKAROUND = (
    "Mirror the image to that registry, or correct the cluster's image mirror configuration. If the image was "
    "never published, choose another version."
)


class HopImages(NamedTuple):
    csv: Key
    needed: frozenset[str]  # Without one of these, the hop fails.
    others: frozenset[str]  # Those of its operands, and those that a node may have already.

    @classmethod
    def of(cls, new: CsvManifest, old: CsvManifest | None) -> "HopImages":
        running = _pulled(new)
        needed = running - (_pulled(old) if old else set())
        return cls(new.record.key, frozenset(needed), frozenset({*running, *new.related_images} - needed - {""}))

    def outcomes(self, checks: Mapping[str, ImageCheck]) -> Iterator[Outcome]:
        found = {image: checks[image] for image in (*sorted(self.needed), *sorted(self.others))}
        missing = [image for image, check in found.items() if check.exists is False]
        if lacking := [image for image in missing if image in self.needed]:
            message = (
                f"{self.csv.name} needs the image {listing(lacking)}, which was not found. {checks[lacking[0]].reason}"
            )
            yield Blocker(BlockerKind.IMAGE_MISSING, self.csv, masked_text(message), _WORKAROUND)
        if related := [image for image in missing if image not in self.needed]:
            yield Risk(masked_text(f"{self.csv.name} also uses the image {listing(related)}, which was not found."))
        if reasons := [check.reason for check in found.values() if check.exists is None]:
            yield Unchecked(
                f"Whether {count(len(reasons), 'image')} of {self.csv.name} can be pulled", masked_text(reasons[0])
            )


def _pulled(csv: CsvManifest) -> set[str]:
    specs = (entry.at("spec") for entry in csv.deployments.values())
    running = (part for spec in specs if spec.number("replicas", 1) for part in containers(spec.at("template", "spec")))
    return {container.text("image") for container in running if container.text("imagePullPolicy") != "Never"} - {""}
