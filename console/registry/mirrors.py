"""The mirrors that an OpenShift cluster gives to its nodes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from console.model.fields import Fields, Json
from console.registry.prefixes import longest_prefix, rewritten
from console.registry.reference import ImageReference

# Each kind has a field of its own, so the items of a list, which may have no kind, are read too.
_BY_DIGEST = {"imageDigestMirrors": True, "repositoryDigestMirrors": True, "imageTagMirrors": False}


@dataclass(frozen=True, slots=True)
class MirrorRule:
    source: str
    mirrors: tuple[str, ...]
    by_digest: bool = True
    """Whether the mirrors serve only pulls by digest. Otherwise they serve only pulls by tag."""
    never_contact_source: bool = False


def cluster_mirrors(documents: Iterable[Json]) -> tuple[MirrorRule, ...]:
    """Read ImageDigestMirrorSets, ImageTagMirrorSets and ImageContentSourcePolicies."""
    rules = []
    for document in documents:
        for field, by_digest in _BY_DIGEST.items():
            for entry in Fields(document).at("spec").each(field):
                source, mirrors = entry.text("source"), tuple(filter(None, entry.texts("mirrors")))
                if source and set(mirrors) - {source}:
                    never = entry.text("mirrorSourcePolicy") == "NeverContactSource"
                    rules.append(MirrorRule(source, mirrors, by_digest, never))
    return tuple(rules)


def mirrored(image: ImageReference, rules: Sequence[MirrorRule]) -> list[ImageReference]:
    """Return the names under which a node would try to pull the image, in order."""
    names = [
        rewritten(image, rule.source, mirror)
        for rule in _rules_for(image, rules)
        if rule.by_digest == bool(image.digest)
        for mirror in rule.mirrors
    ]
    # A node blocks a NeverContactSource source as a whole: for tags and digests, and as a mirror too.
    return [
        name
        for name in dict.fromkeys([*names, image])
        if not any(rule.never_contact_source for rule in _rules_for(name, rules))
    ]


def _rules_for(image: ImageReference, rules: Sequence[MirrorRule]) -> list[MirrorRule]:
    """Only the longest source counts, even if it has no mirror for this kind of pull."""
    source = longest_prefix((rule.source for rule in rules), str(image))
    return [rule for rule in rules if rule.source == source]


def mirrors_only(image: ImageReference, rules: Sequence[MirrorRule]) -> list[ImageReference]:
    """Return the names of the image at its mirrors, without its source."""
    return [name for name in mirrored(image, rules) if name != image]


def lacks_tag_mirror(image: ImageReference, rules: Sequence[MirrorRule]) -> bool:
    """Whether the image is named by tag, and all the mirrors of its repository serve only pulls by digest."""
    applicable = _rules_for(image, rules)
    return bool(applicable) and not image.digest and all(rule.by_digest for rule in applicable)
