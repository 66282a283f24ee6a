"""What is worth knowing about an operator on a release, but stops nothing. Each has a kind and a message."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from console.analysis.openshift import minor_of
from console.cluster_upgrade.obstacles import why_unreachable
from console.cluster_upgrade.offers import ReleaseOffers, installed_of
from console.cluster_upgrade.paths import is_behind_release
from console.model.text import listing
from console.olm.operator import ManagedOperator


def support_warnings(operator: ManagedOperator, offers: ReleaseOffers, now: float) -> Iterator[tuple[str, str]]:
    """Yield the kind and the message of each, for the version that it has when it leaves this release."""
    if (located := offers.locate(operator)) is None:
        return
    package, bundle = located[1], installed_of(operator)
    yield from (("deprecated", warning) for warning in package.deprecation_warnings(operator.channels, bundle))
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


def progress_warnings(
    operator: ManagedOperator, offers: ReleaseOffers, conflicts: Sequence[str], *, follows_release: bool
) -> Iterator[tuple[str, str]]:
    """Yield why it cannot keep up with the release, or cannot take any upgrade that its channel has."""
    bundle = installed_of(operator)
    if follows_release and is_behind_release(bundle, offers):
        goal = f"is made for OpenShift {offers.release}"
        why, _ = why_unreachable(operator, offers, lambda to: not is_behind_release(to, offers), goal, conflicts)
        stays = f"The operator's versions follow OpenShift releases, but it stays at {bundle.title}."
        yield "behind-release", f"{stays} {why}"
    elif (successors := offers.successors(operator)) and not any(offers.upgrades(operator)):
        for cause in offers.unmet(successors[0].bundle, operator):
            yield "held", f"It cannot be upgraded. {cause}"
