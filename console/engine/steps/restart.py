from collections.abc import Iterable
from typing import Self

from console.engine import shell
from console.engine.conditions import Exists
from console.engine.permissions import access
from console.engine.steps.context import Changed, StepContext
from console.engine.steps.step import Applied, Irreversible, Step, StepType
from console.model import kinds
from console.model.cluster import Access, Cluster
from console.model.errors import ApiError
from console.model.kinds import Key
from console.model.parsing import parse_record
from console.model.record import Ref
from console.model.text import one_line
from console.model.workloads import Deployment, Pod


class Restart(StepType, frozen=True):
    """Delete the owner's pods, and wait until they are gone and as many are ready as were before."""

    DELETES = True
    owner: Ref  # A Deployment or a CatalogSource.
    selector: str
    wait_ready: bool = True
    timeout: float = 300

    @classmethod
    def of(cls, deployment: Deployment, why: str) -> Self:
        labels = {**deployment.pod_labels, **deployment.selector.labels}
        selector = ",".join(f"{label}={value}" for label, value in labels.items())
        return cls(deployment.ref, selector, why=why)

    def subject(self) -> Ref:
        return self.owner

    def required(self) -> Ref | None:
        return self.owner if self.owner.uid else None

    def apply(self, context: StepContext) -> None:
        if fault := Exists(self.owner).unmet(context.cluster):
            raise Changed(fault)
        old = {pod.uid: pod for pod in self._pods(context.cluster)}
        for pod in old.values():
            try:
                context.delete(pod.ref)
            except ApiError as error:
                if error.status not in (404, 409):
                    raise
        wanted = sum(pod.ready and not pod.deleting for pod in old.values()) if self.wait_ready else 0

        def not_yet() -> str:
            pods = self._pods(context.cluster)
            if lingering := [pod.name for pod in pods if pod.uid in old]:
                return f"pod {lingering[0]} is still stopping"
            ready = sum(pod.ready for pod in pods)
            return f"{ready} of {wanted} new pods are ready" if ready < wanted else ""

        context.pacer.wait(f"the pods of {self.owner.key} to be replaced", not_yet, self.timeout)

    def _pods(self, cluster: Cluster) -> list[Pod]:
        """Labels prove nothing: a neighbour's pod or a bare one may have them too. Owner references decide."""
        owners = {self.owner.uid}
        for kind in self._owned_kinds():
            listed = filter(None, map(parse_record, cluster.list(kind, self.owner.key.namespace, self.selector)))
            owned = [record for record in listed if any(owner.uid in owners for owner in record.meta.owners)]
            owners = {record.uid for record in owned}
        return [record for record in owned if isinstance(record, Pod)]

    def _owned_kinds(self) -> tuple[str, ...]:
        return (kinds.REPLICA_SET, kinds.POD) if self.owner.key.kind == kinds.DEPLOYMENT else (kinds.POD,)

    def _all(self, kind: str) -> Key:
        return Key(kind, self.owner.key.namespace, "")

    def dry_run(self, cluster: Cluster) -> bool:
        pods = self._pods(cluster)
        for pod in pods:
            cluster.delete(pod.key, uid=pod.uid, dry_run=True)
        return bool(pods)

    def inverse(self, applied: Applied) -> Iterable[Step]:
        return ()

    def irreversible(self) -> Irreversible:
        return Irreversible("Restarting the pods of {} cannot be undone.", self.owner.key)

    def forbidden(self) -> str:
        return "" if self.selector else "deletes all pods in a namespace"

    def permissions(self) -> Iterable[Access]:
        lists = (access("list", self._all(kind)) for kind in self._owned_kinds())
        return access("get", self.owner.key), *lists, access("delete", self._all(kinds.POD))

    def describe(self) -> str:
        return f"Restart the pods of {self.owner.key}"

    def diff(self) -> list[str]:
        return [one_line(f"-Pods that match {self.selector}"), "-Objects that those pods own, such as a leader lock"]

    def kubectl(self) -> str:
        lines = [f"found={shell.uid_of(self.owner.key)}"]
        for kind in self._owned_kinds():
            get = shell.kubectl("get", self._all(kind), "-l", self.selector, "-o")
            owned = r".items[?(@.metadata.ownerReferences[0].uid==\"$uid\")].metadata."
            field = "name" if kind == kinds.POD else "uid"
            lines.append(f'found=$(for uid in $(echo "$found"); do {get} "jsonpath={{{owned}{field}}} "; done)')
        lines.append(f'for pod in $(echo "$found"); do {shell.kubectl("delete", self._all(kinds.POD))} "$pod"; done')
        if self.wait_ready and self.owner.key.kind == kinds.DEPLOYMENT:
            lines.append(shell.kubectl("rollout status", self.owner.key))
        return "\n".join(lines)
