"""Plans for the operators that a user has picked from the inventory, with or without manifests."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from msgspec import structs

from console.desired.installed import installed_operators
from console.desired.plan import ClusterPlan
from console.desired.planner import plan_cluster
from console.desired.state import DesiredState, WantedOperator
from console.model import kinds
from console.model.kinds import Key
from console.operations.operations import Operations
from console.session.fresh import FreshView
from console.upgrades.facts import OperatorFacts
from console.upgrades.inventory import Inventory
from console.upgrades.versions import version_in


class WantedVersion(NamedTuple):
    text: str
    differs: bool  # False also where that is not known, as for a version range.


def wanted_version(wanted: WantedOperator, facts: OperatorFacts | None) -> WantedVersion:
    """Return the version that a manifest asks for. `facts` is None for an operator that is not on the cluster."""
    if not wanted.version:
        return WantedVersion("latest", facts is None or facts.latest not in ("", facts.version))
    if wanted.key.kind == kinds.CLUSTER_EXTENSION:
        is_exact = version_in(f"-{wanted.version}", None) == wanted.version
        return WantedVersion(wanted.version, facts is None or (is_exact and wanted.version != facts.version))
    if facts and facts.csv == wanted.version:
        return WantedVersion(facts.version or facts.csv, differs=False)
    return WantedVersion(version_in(wanted.version, None) or wanted.version, differs=True)


def not_in_inventory(desired: DesiredState, inventory: Inventory) -> list[WantedOperator]:
    present = [desired.wanted_for(row.key, row.package) for row in inventory.operators]
    return [wanted for wanted in desired.operators if wanted not in present]


def plan_selection(
    operations: Operations,
    manifests: DesiredState | None,
    keys: Collection[Key],
    on_progress: Callable[[str], None] = lambda text: None,
) -> ClusterPlan:
    """Plan to take each operator to the version in its manifest or, if it has none, to the latest in its channel."""
    manifests, view = manifests or DesiredState(()), FreshView(operations.session).partial
    chosen = {wanted.key: wanted for wanted in manifests.operators if wanted.key in keys}
    unplanned, notices = set(keys) - chosen.keys(), []
    for namespace in _namespaces(keys):
        for installed in installed_operators(view, namespace):
            if (key := installed.record.key) not in unplanned:
                continue
            unplanned.remove(key)
            if wanted := manifests.wanted_for(key, installed.operator.package):
                chosen[wanted.key] = wanted
            elif installed.has_parent:
                notices.append(f"{key.path} is left out, because {installed.creator} decides its version.")
            else:
                chosen[key] = WantedOperator(key)
    notices += (f"{key.path} is left out, because it no longer exists or cannot be read." for key in sorted(unplanned))
    desired = manifests._replace(operators=tuple(chosen.values()), is_complete=False)
    plan = plan_cluster(operations, desired, on_progress=on_progress)
    return structs.replace(plan, notices=(*plan.notices, *notices))


def _namespaces(keys: Collection[Key]) -> Iterator[str | None]:
    """Yield each namespace by itself, because a user may not be allowed to list all of them at once."""
    return (namespace or None for namespace in dict.fromkeys(key.namespace for key in keys))
