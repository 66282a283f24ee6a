"""Warnings from what a catalog says about deprecation and support. Its silence means nothing."""

from collections.abc import Iterator
from datetime import UTC, datetime

from console.analysis.openshift import minor_of
from console.cluster_upgrade.offers import ReleaseOffers, installed_of
from console.model.text import listing
from console.olm.operator import ManagedOperator


def support_warnings(operator: ManagedOperator, offers: ReleaseOffers, now: float) -> Iterator[tuple[str, str]]:
    """Yield the kind and the message of each, for the version that it has when it leaves this release."""
    if (located := offers.locate(operator)) is None:
        return
    package, bundle = located[1], installed_of(operator)
    subjects = (
        (f"Package {package.name}", package.deprecation("olm.package")),
        *((f"Channel {name}", package.deprecation("olm.channel", name)) for name in operator.channels),
        (f"Version {bundle.title}", package.deprecation("olm.bundle", bundle.name)),
    )
    yield from (("deprecated", f"{subject} is deprecated: {notice}") for subject, notice in subjects if notice)
    if (lifecycle := package.lifecycles.get(str(minor := minor_of(bundle.version)))) is None:
        return
    if (releases := lifecycle.openshift_releases) and str(offers.release) not in releases:
        yield (
            "support",
            f"Version {minor} is supported on OpenShift {listing(releases, 8)}, and not on {offers.release}.",
        )
    if lifecycle.support_ends and lifecycle.support_ends < f"{datetime.fromtimestamp(now, UTC):%Y-%m-%d}":
        yield "support", f"Support for version {minor} ended on {lifecycle.support_ends}."
    elif lifecycle.support_ends and offers.next_release is None:
        yield "support", f"Support for version {minor} ends on {lifecycle.support_ends}."
