"""What a catalog has deprecated, as a Subscription's or ClusterExtension's conditions tell it."""

import re
from typing import NamedTuple

from console.model.record import Conditioned

_SUBJECT = re.compile(r"olm\.(?:package|channel|bundle)/\S{1,253}: ")
_PARTS = {"PackageDeprecated": "package", "ChannelDeprecated": "channel", "BundleDeprecated": "version"}


class DeprecationNotice(NamedTuple):
    part: str  # package, channel, version, or operator where OLM does not say which.
    text: str
    since: float | None


def deprecation_notices(record: Conditioned) -> list[DeprecationNotice]:
    """`Deprecated` only sums up the other three."""
    raised = [(part, found) for type, part in _PARTS.items() if (found := record.raised(type))]
    if not raised and (summary := record.raised("Deprecated")):
        raised = [("operator", summary)]
    return [DeprecationNotice(part, _SUBJECT.sub("", condition.message), condition.since) for part, condition in raised]
