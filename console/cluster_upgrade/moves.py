"""Describes how one operator changes on one release, and why."""

from collections.abc import Sequence

from console.cluster_upgrade.obstacles import blocking
from console.cluster_upgrade.offers import ReleaseOffers, installed_of
from console.cluster_upgrade.paths import is_behind_release
from console.cluster_upgrade.plan import MoveCause, OperatorMove
from console.olm.bundle import Bundle, depends_on
from console.olm.operator import ManagedOperator, Pick

_BY_ITSELF = "OLM upgrades it automatically as soon as the cluster uses this catalog."


def automatic_move(before: ManagedOperator, hops: Sequence[Pick]) -> OperatorMove:
    after = before._replace(installed=hops[-1].bundle)
    return OperatorMove(before, after, tuple(hops), MoveCause.AUTOMATIC, _BY_ITSELF, automatic=True)


def why_it_moves(
    before: ManagedOperator,
    after: ManagedOperator,
    stages: Sequence[ReleaseOffers],
    *,
    follows_release: bool,
    requirements: Sequence[str],
    neighbours: Sequence[Bundle],
) -> tuple[MoveCause, str] | None:
    """Return the first cause that the cluster upgrade gives, if there is one. `stages` begin with the present one."""
    offers, new = stages[0], installed_of(after)
    if (old := before.installed) is None:
        dependent = next((bundle.name for bundle in neighbours if depends_on(bundle, new)), "Another operator")
        return MoveCause.DEPENDENCY, f"{dependent} requires it, so OLM installs it."
    if offers.blocks(old):
        return MoveCause.MAX_OPENSHIFT_VERSION, blocking(old, offers)
    if follows_release and is_behind_release(old, offers):
        return (
            MoveCause.FOLLOWS_RELEASE,
            f"The operator's versions follow OpenShift releases, and the cluster is on {offers.release}.",
        )
    if dead_end := offers.dead_end(before):
        return MoveCause.THIS_CATALOG, dead_end[1]
    if requirements:
        return MoveCause.DEPENDENCY, " ".join(dict.fromkeys(requirements))
    if dead_end := next(filter(None, (later.dead_end(before) for later in stages[1:])), None):
        return MoveCause.LATER_CATALOG, f"It must be upgraded before its catalog changes. {dead_end[1]}"
    return None


def too_late_otherwise(before: ManagedOperator) -> tuple[MoveCause, str]:
    title = installed_of(before).title
    return (
        MoveCause.LATER_CATALOG,
        f"In the later catalogs, no upgrade leads from {title} to the version that it needs.",
    )
