"""A dance or a rollback that has begun and not ended, as far as the cluster alone tells."""

from typing import NamedTuple

from console.analysis.rollouts import Rollouts
from console.model import kinds, names
from console.model.csv import Csv
from console.model.kinds import Key
from console.model.rbac import ClusterRole, Role
from console.model.record import Ref
from console.model.reinstall import Marker, clone_name
from console.model.subscription import Subscription
from console.model.text import listing
from console.model.workloads import Deployment
from console.state.indexes import index
from console.state.view import View

_LONGEST_SILENCE = 60.0  # As long as the run's Lease lasts. On a loaded machine, heartbeats were 31 seconds apart.


class Unfinished(NamedTuple):
    """A dance by hand, or by the first release, leaves no marker. It is known by its bridge or an orphan."""

    namespace: str
    evidence: Role | Deployment
    marker: Marker | None
    csvs: dict[str, str]  # What is to be installed, by Subscription.
    unsubscribed: tuple[str, ...] = ()  # CSVs whose Subscription nothing on the cluster recalls.

    @property
    def action(self) -> str:
        return self.marker.intent.action if self.marker else "dance"

    @property
    def run(self) -> str:
        return self.evidence.meta.labels.get(names.RUN, "")

    @property
    def subscriptions(self) -> list[Key]:
        return [Key(kinds.SUBSCRIPTION, self.namespace, name) for name in self.csvs]

    @property
    def who(self) -> str:
        user, host = (self.marker.intent.user, self.marker.host) if self.marker else ("", "")
        return (user or "Someone") + (f" on {host}" if host else "")

    @property
    def what(self) -> str:
        """Such as "a rollback of etcd"."""
        operator = listing(self.csvs or self.unsubscribed) or f"an operator in {self.namespace}"
        return f"a {'reinstall (dance)' if self.action == 'dance' else self.action} of {operator}"

    @property
    def heartbeat(self) -> float | None:
        return (self.marker.heartbeat or self.evidence.meta.created) if self.marker else None


def _bridged_namespace(role: Role) -> list[str]:
    return [role.meta.labels[names.BRIDGE]] if names.BRIDGE in role.meta.labels else []


bridges = index(Role)(_bridged_namespace)
cluster_bridges = index(ClusterRole)(_bridged_namespace)


def is_running(view: View, unfinished: Unfinished) -> bool:
    """Whether the process that began it is still alive."""
    marker = unfinished.marker
    return marker is not None and not marker.stopped and view.within(unfinished.heartbeat, _LONGEST_SILENCE)


def subject_of(view: View, unfinished: Unfinished) -> Ref:
    return _ref(view, unfinished.subscriptions[0]) if unfinished.csvs else unfinished.evidence.ref


def affected_objects(view: View, unfinished: Unfinished) -> tuple[Ref, ...]:
    """Returns the objects whose other symptoms the reinstall explains."""
    namespace, targets = unfinished.namespace, unfinished.marker.intent.targets if unfinished.marker else ()
    removed = (name for target in targets for name in target.removed)
    csvs = [Key(kinds.CSV, namespace, name) for name in (*unfinished.csvs.values(), *unfinished.unsubscribed, *removed)]
    keys, rollouts = [*unfinished.subscriptions, *csvs], Rollouts(view)
    for deployment in view.all(Deployment, namespace):
        if deployment.labelled_csv in csvs:
            problem = rollouts.problem(deployment)
            # A reinstall can take away permissions and Secrets. It has no effect on images, nodes or memory.
            if problem is None or problem.kind in ("crash", "start"):
                keys.append(deployment.key)
    for subscription in view.all(Subscription, namespace):
        if subscription.name in unfinished.csvs and subscription.plan:
            keys.append(subscription.plan.key)
    keys += (Key(kinds.OPERATOR, "", f"{target.package}.{namespace}") for target in targets)
    return tuple(_ref(view, key) for key in dict.fromkeys(keys))


def _ref(view: View, key: Key) -> Ref:
    return record.ref if (record := view.find(key)) else Ref(key)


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
