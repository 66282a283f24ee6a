"""Recognizes an operator whose versions follow OpenShift's, such as 4.17.2 for OpenShift 4.17."""

from collections.abc import Sequence

from console.analysis.openshift import Minor, minor_of
from console.cluster_upgrade.offers import ReleaseOffers, installed_of
from console.olm.operator import ManagedOperator


def follows_release(operator: ManagedOperator, stages: Sequence[ReleaseOffers]) -> bool:
    """No catalog says so. Its version is the cluster's or the one before, and the catalogs keep in step."""
    current, own = stages[0].release, minor_of(installed_of(operator).version)
    if own is None or not Minor(4, current.minor - 1 if current.major == 4 else 22) <= own <= current:
        return False
    offered = {
        offers.release: set(filter(None, (minor_of(bundle.version) for bundle in located[1].bundles.values())))
        for offers in stages
        if (located := offers.locate(operator))
    }
    # An unrelated 4.16 has its 4.18 or 5.0 in the catalog for 4.16 too.
    in_step = all(max(minors, default=own) <= (release.major, release.minor + 1) for release, minors in offered.items())
    named = any(str(own) in channel for channel in operator.channels)
    return (in_step or named) and any(release in minors for release, minors in offered.items() if release > own)
