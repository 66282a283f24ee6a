"""The versions from which a plan starts."""

from collections.abc import Sequence

from msgspec import structs

from console.analysis.openshift import Minor
from console.cluster_upgrade.offers import ReleaseOffers
from console.cluster_upgrade.plan import (
    ObstacleKind,
    OperatorWarning,
    UpgradeObstacle,
)
from console.model import kinds
from console.olm.channels import BrokenChannel
from console.olm.operator import ManagedOperator
from console.olm.v0.candidates import NotKnown
from console.olm.v0.resolver import NamespaceState
from console.olm.versions import precedence


def starting_state(
    state: NamespaceState, stages: Sequence[ReleaseOffers]
) -> tuple[NamespaceState, list[UpgradeObstacle], list[OperatorWarning]]:
    """Return the operators that can be planned, each with a version. The others are taken to stay as they are."""
    known, staying, obstacles, warnings = [], list(state.unreferenced), [], []
    release = stages[0].release
    for operator in state.operators:
        try:
            complete = _with_version(operator, stages)
            for offers in stages:
                offers.dead_end(complete)  # This reads its catalog on that release.
        except (NotKnown, BrokenChannel) as error:
            staying += filter(None, [operator.installed])
            obstacles.append(unknown_obstacle(operator, release, error))
            continue
        known.append(complete)
        if operator.installed is None and complete.installed:
            message = (
                f"It is not installed yet. The plan starts from {complete.installed.name}, which OLM would install."
            )
            warnings.append(OperatorWarning(operator.key, release, "not-installed", message))
    return state._replace(operators=tuple(known), unreferenced=tuple(staying)), obstacles, warnings


def _with_version(operator: ManagedOperator, stages: Sequence[ReleaseOffers]) -> ManagedOperator:
    """Take from the catalogs what the cluster does not tell. A ClusterExtension never tells its limit."""
    if (installed := operator.installed) is None:
        if not (picks := stages[0].successors(operator)):
            raise NotKnown("It is not installed, and its catalog has nothing that OLM could install for it.")
        return operator._replace(installed=picks[0].bundle)
    is_read = operator.key.kind == kinds.SUBSCRIPTION and precedence(installed.version)
    # OLM annotates every CSV that it installs from a catalog, so a dump without the annotation has been trimmed.
    if is_read and installed.annotation:
        return operator
    packages = (located[1] for offers in stages if (located := offers.locate(operator)))
    if listed := next(filter(None, (package.bundles.get(installed.name) for package in packages)), None):
        return operator._replace(installed=structs.replace(listed, version=installed.version or listed.version))
    if is_read:
        return operator
    raise NotKnown(f"The olm.maxOpenShiftVersion of {installed.name} is not known, as no catalog has that version.")


def unknown_obstacle(operator: ManagedOperator, release: Minor, error: Exception) -> UpgradeObstacle:
    return UpgradeObstacle(operator.key, release, ObstacleKind.UNKNOWN, f"{str(error).rstrip('.')}.")
