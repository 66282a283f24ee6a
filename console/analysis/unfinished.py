"""A dance or a rollback that has begun and not ended, as far as the cluster alone tells."""

from typing import NamedTuple

from console.model import kinds, names
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.rbac import ClusterRole, Role
from console.model.reinstall import Marker, clone_name
from console.model.subscription import Subscription
from console.model.workloads import Deployment
from console.state.indexes import index
from console.state.view import View


class Unfinished(NamedTuple):
    """A dance by hand, or by the first release, leaves no marker: there the bridge or an orphan tells."""

    namespace: str
    evidence: Role | Deployment
    marker: Marker | None
    csvs: dict[str, str]  # What is to be installed, by Subscription.
    unsubscribed: tuple[str, ...] = ()  # CSVs whose Subscription nothing on the cluster recalls.

    @property
    def action(self) -> str:
        return self.marker.intent.action if self.marker else "dance"


def _bridged_namespace(role: Role) -> list[str]:
    return [role.meta.labels[names.BRIDGE]] if names.BRIDGE in role.meta.labels else []


bridges = index(Role)(_bridged_namespace)
cluster_bridges = index(ClusterRole)(_bridged_namespace)


def unfinished_reinstall(view: View, namespace: str) -> Unfinished | None:
    bridge = [role for role in view.all(Role, namespace) if role.meta.labels.get(names.BRIDGE) == namespace]
    for role in bridge:
        if role.marker:
            return Unfinished(
                namespace, role, role.marker, {target.name: target.csv for target in role.marker.intent.targets}
            )
    bridge += view.lookup(cluster_bridges, namespace)
    orphans = {
        csv.name: deployment
        for deployment in view.all(Deployment, namespace)
        if not deployment.meta.owners and not deployment.deleting
        if (csv := deployment.labelled_csv) and view.absent(csv)
    }
    if not bridge and not orphans:
        return None
    # The Role of a CSV's OperatorCondition has the CSV's name, and is a part of the bridge.
    cloned, candidates = {role.name for role in bridge}, (*orphans, *(csv.name for csv in view.all(Csv, namespace)))
    bridged = [name for name in candidates if clone_name(Key(kinds.ROLE, namespace, name)) in cloned]
    bridged = bridged or (list(orphans) if bridge else [])
    csvs = {}
    for subscription in view.all(Subscription, namespace):
        pin = subscription.starting_csv if subscription.manual and not subscription.installed_csv else ""
        if (name := subscription.installed_csv or pin) in bridged or pin in orphans:
            csvs[subscription.name] = name
    if not bridge and not csvs:
        return None
    unsubscribed = () if csvs else tuple(bridged)
    return Unfinished(namespace, bridge[0] if bridge else orphans[next(iter(csvs.values()))], None, csvs, unsubscribed)
