"""Says why an operator cannot get through a release, and what can be done about it."""

from collections.abc import Callable, Iterator, Sequence

from console.analysis.openshift import describe_limit
from console.cluster_upgrade.offers import ReleaseOffers, installed_of
from console.cluster_upgrade.plan import ObstacleKind, UpgradeObstacle, Workaround
from console.model import kinds
from console.model.commands import Command, olmconsole
from console.model.text import listing
from console.olm.bundle import Bundle
from console.olm.catalog import CatalogPackage
from console.olm.followed_channels import followed_channels
from console.olm.operator import ManagedOperator
from console.olm.versions import LOWEST, is_newer, precedence


def blocking(bundle: Bundle, offers: ReleaseOffers) -> str:
    limit = describe_limit(bundle.max_openshift_versions)
    return f"{bundle.title} {limit}, so it blocks the upgrade to {offers.next_release}."


def blocking_obstacle(operator: ManagedOperator, offers: ReleaseOffers, conflicts: Sequence[str]) -> UpgradeObstacle:
    """`conflicts` are the requirements between it and its neighbours that the plan had to respect."""
    message = blocking(installed_of(operator), offers)
    if operator.key.kind == kinds.CSV:
        message += " No Subscription to it was found, and without one OLM does not upgrade it."
        ways = [Workaround("Subscribe to its package and plan again, or delete the CSV.")]
    else:
        goal = f"allows OpenShift {offers.next_release}"
        why, reinstall = why_unreachable(operator, offers, lambda bundle: not offers.blocks(bundle), goal, conflicts)
        message += f" {why}"
        ask = Workaround(f"Ask its vendor for a version that {goal}. If the catalog is a mirror, add what is missing.")
        ways = [*filter(None, [reinstall]), ask, _uninstall(operator)]
    return UpgradeObstacle(operator.key, offers.release, ObstacleKind.BLOCKS, message, tuple(ways))


def dead_end_obstacle(operator: ManagedOperator, stages: Sequence[ReleaseOffers], stage: int) -> UpgradeObstacle | None:
    offers = stages[stage]
    if (dead_end := offers.dead_end(operator)) is None:
        return None
    (kind, message), ways = dead_end, list[Workaround]()
    if located := offers.locate(operator):
        why, reinstall = why_unreachable(operator, offers, lambda _: True, "could replace it", ())
        channels = f" Its channels are {listing(located[1].channel_names(), 8)}." if kind is ObstacleKind.GONE else ""
        message += f"{channels} {why}"
        ways += filter(None, [reinstall])
    elif back := next((later.release for later in stages[stage + 1 :] if later.locate(operator)), None):
        ways.append(Workaround(f"Leave it as it is until the cluster is on {back}, whose catalog has it again."))
    if kind is ObstacleKind.GONE and operator.key.kind == kinds.SUBSCRIPTION:
        message += f" Until that is fixed, OLM upgrades no operator in namespace {operator.key.namespace}."
    if stage and not stages[stage - 1].dead_end(operator):
        earlier = stages[stage - 1].release
        ways.append(Workaround(f"Keep the catalog for {earlier} under another name, and point the operator at that."))
    ways.append(Workaround("If the catalog is a mirror, add what is missing. Otherwise look for a replacement."))
    return UpgradeObstacle(operator.key, offers.release, kind, message, (*ways, _uninstall(operator)))


def why_unreachable(
    operator: ManagedOperator,
    offers: ReleaseOffers,
    is_wanted: Callable[[Bundle], bool],
    goal: str,
    conflicts: Sequence[str],
) -> tuple[str, Workaround | None]:
    """Return why it reaches no version that `goal` describes, and a reinstall if only an edge is missing."""
    installed, located = installed_of(operator), offers.locate(operator)
    package = located[1] if located else CatalogPackage(operator.package)
    newer = (bundle for bundle in package.bundles.values() if is_newer(bundle.version, installed.version))
    later = sorted(newer, key=lambda bundle: precedence(bundle.version) or LOWEST)
    if (nearest := next(filter(is_wanted, later), None)) is None:
        return f"The catalog for {offers.release} has no later version that {goal}.", None
    on_the_way = later[: later.index(nearest) + 1]
    causes = (cause for bundle in on_the_way for cause in (offers.too_new(bundle), *offers.unmet(bundle, operator)))
    if found := [*filter(None, causes), *conflicts]:
        return f"{nearest.title} {goal}, but cannot be reached. {' '.join(dict.fromkeys(found))}", None
    missing = listing(dict.fromkeys(_missing_predecessors(package, on_the_way, installed)))
    gap = f" The catalog lacks {missing}, which the later versions replace." if missing else ""
    return f"{nearest.title} {goal}, but no upgrade leads there.{gap}", _reinstall(operator, package, nearest, offers)


def _missing_predecessors(package: CatalogPackage, bundles: Sequence[Bundle], installed: Bundle) -> Iterator[str]:
    names = {bundle.name for bundle in bundles}
    for entry in (entry for entries in package.channels.values() for entry in entries if entry.name in names):
        if entry.replaces not in ("", installed.name) and entry.replaces not in package.bundles:
            yield entry.replaces


def _reinstall(operator: ManagedOperator, package: CatalogPackage, to: Bundle, offers: ReleaseOffers) -> Workaround:
    channels = (*followed_channels(operator, package), *package.channel_names())
    channel = next((name for name in channels if any(entry.name == to.name for entry in package.channels[name])), "")
    text = (
        f"While the cluster is on {offers.release}, move it to {to.title} in channel {channel} without an upgrade path"
    )
    if operator.key.kind != kinds.SUBSCRIPTION:
        return Workaround(f"{text}, with upgradeConstraintPolicy: SelfCertified.")
    return Workaround(f"{text}:", _command("upgrade", operator, "--channel", channel, "--to", to.title, "--reinstall"))


def _uninstall(operator: ManagedOperator) -> Workaround:
    return Workaround("Uninstall it before the upgrade:", _command("uninstall", operator))


def _command(name: str, operator: ManagedOperator, *arguments: str) -> Command:
    namespace = ("-n", operator.key.namespace) if operator.key.namespace else ()
    return olmconsole(name, operator.key.name, *namespace, *arguments)
