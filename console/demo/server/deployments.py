"""The Deployment controller: a rolling update that surges, with revisions on its ReplicaSets."""

from console.demo.controller import BuiltIn
from console.demo.documents import digest, filled, manifest, merged, owned_by
from console.model import kinds
from console.model.fields import Json
from console.model.workloads import Deployment, ReplicaSet

_REVISION = "deployment.kubernetes.io/revision"
_PROGRESS_DEADLINE = 600
_REVISIONS_REMEMBERED = 100


class Deployments(BuiltIn):
    WATCHES = (kinds.DEPLOYMENT, kinds.REPLICA_SET)

    def reconcile(self, namespace: str) -> None:
        for deployment in self.cache.all(Deployment, namespace):
            if not deployment.deleting:
                self._roll(deployment)

    def _roll(self, deployment: Deployment) -> None:
        spec = self.cache.document(deployment)["spec"]
        for orphan in self.cache.all(ReplicaSet, deployment.namespace):
            if not orphan.meta.owners and deployment.selector.matches(orphan.meta.labels):
                self.patch(orphan.key, {"metadata": {"ownerReferences": [owned_by(deployment, controller=True)]}})
        template_hash = digest(spec["template"], 10)
        name = f"{deployment.name}-{template_hash}"
        sets = sorted(self.cache.owned(ReplicaSet, deployment), key=_revision)
        current = next((replica_set for replica_set in sets if replica_set.name == name), None)
        old = [replica_set for replica_set in sets if replica_set is not current]
        renewed = current is None or current is not sets[-1]
        if renewed:
            # A template that comes back takes up its old ReplicaSet, under a new revision.
            past = ",".join(map(str, current.revisions[-_REVISIONS_REMEMBERED:])) if current else ""
            revision = str(max(map(_revision, sets), default=0) + 1)
            labels = {"pod-template-hash": template_hash}
            template = merged(spec["template"], {"metadata": {"labels": labels}})
            self.put(
                manifest(
                    kinds.REPLICA_SET,
                    deployment.namespace,
                    name,
                    labels=template["metadata"]["labels"],
                    annotations=filled({_REVISION: revision, f"{_REVISION}-history": past}),
                    owners=[owned_by(deployment, controller=True)],
                    spec={
                        "replicas": deployment.desired,
                        "selector": merged(spec["selector"], {"matchLabels": labels}),
                        "template": template,
                    },
                )
            )
        elif current:
            self.patch(current.key, {"spec": {"replicas": deployment.desired}})
        arrived = (current.ready if current else 0) >= deployment.desired
        for replica_set in old:
            if arrived or not replica_set.ready:
                self.patch(replica_set.key, {"spec": {"replicas": 0}})
        complete = arrived and not any(replica_set.replicas for replica_set in old)
        if complete:
            for replica_set in old[::-1][spec.get("revisionHistoryLimit", 10) :]:
                self.delete(replica_set.key)
        ready = sum(replica_set.ready for replica_set in sets)
        status = {
            "observedGeneration": deployment.meta.generation,
            "replicas": sum(replica_set.replicas for replica_set in sets),
            "updatedReplicas": current.replicas if current else 0,
            "readyReplicas": ready,
            "availableReplicas": ready,
            "conditions": [
                self._availability(deployment, ready >= deployment.desired),
                self._progress(deployment, name, complete=complete, renewed=renewed),
            ],
        }
        self.set_status(deployment, filled(status))

    def _availability(self, deployment: Deployment, available: bool) -> Json:
        reason, has = (
            ("MinimumReplicasAvailable", "has") if available else ("MinimumReplicasUnavailable", "does not have")
        )
        return self.condition(deployment, "Available", available, reason, f"Deployment {has} minimum availability.")

    def _progress(self, deployment: Deployment, name: str, *, complete: bool, renewed: bool) -> Json:
        before = deployment.condition("Progressing")
        if before is None or renewed:
            reason, state = "ReplicaSetUpdated", "is progressing"
        elif complete or before.reason == "NewReplicaSetAvailable":
            reason, state = "NewReplicaSetAvailable", "has successfully progressed"
        elif before.false or self.elapsed(deployment.namespace, before.updated, _PROGRESS_DEADLINE):
            reason, state = "ProgressDeadlineExceeded", "has timed out progressing"
        else:
            reason, state = before.reason, "is progressing"
        if before and not renewed and before.reason == reason:
            kept: Json = self.status_of(deployment)["conditions"][-1]
            return kept
        progressing = reason != "ProgressDeadlineExceeded"
        condition = self.condition(deployment, "Progressing", progressing, reason, f'ReplicaSet "{name}" {state}.')
        return condition | {"lastUpdateTime": self.timestamp}


def _revision(replica_set: ReplicaSet) -> int:
    return max(replica_set.revisions, default=0)
