"""Where to look for an image: the cluster's mirrors choose the names, and registries.conf how to reach each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from console.model.errors import CannotProceed
from console.registry.mirrors import MirrorRule, mirrored
from console.registry.prefixes import rewritten
from console.registry.reference import DOCKER_HUB, ImageReference
from console.registry.registries_conf import RegistriesConf


@dataclass(frozen=True, slots=True)
class PullSource:
    image: ImageReference
    insecure: bool
    blocked_in: Path | None


def pull_sources(image: ImageReference, rules: Sequence[MirrorRule], conf: RegistriesConf) -> list[PullSource]:
    """Return at least one source, in the order in which to try them."""
    sources: dict[ImageReference, PullSource] = {}
    for qualified in _qualified(image, conf):
        for name in mirrored(qualified, rules):
            for source in _configured(name, conf):
                sources.setdefault(source.image, source)
    if not sources:
        raise CannotProceed(
            f"{image} cannot be pulled from anywhere: the cluster's mirror rules set its source to "
            f"NeverContactSource, and no mirror serves pulls by {'digest' if image.digest else 'tag'}."
        )
    return list(sources.values())


def _qualified(image: ImageReference, conf: RegistriesConf) -> list[ImageReference]:
    if image.host:
        return [image]
    if alias := conf.aliases.get(image.repository):
        target = ImageReference.parse(alias)
        return [replace(image, host=target.host or DOCKER_HUB, repository=target.repository)]
    return [ImageReference.parse(f"{host}/{image}") for host in conf.search or (DOCKER_HUB,)]


def _configured(image: ImageReference, conf: RegistriesConf) -> Iterator[PullSource]:
    table = conf.table_for(str(image))
    for mirror in table.mirrors:
        if mirror.for_digests if image.digest else mirror.for_tags:
            yield _source(rewritten(image, table.prefix, mirror.location), mirror.insecure, conf)
    primary = _source(rewritten(image, table.prefix, table.location), table.insecure, conf)
    yield replace(primary, blocked_in=table.file) if table.blocked else primary


def _source(image: ImageReference, insecure: bool, conf: RegistriesConf) -> PullSource:
    if not image.host:
        raise CannotProceed(
            f"An entry in unqualified-search-registries produces the image name {image}, which does not include a "
            "registry."
        )
    table = conf.table_for(str(image))
    return PullSource(image, insecure, table.file if table.blocked else None)
