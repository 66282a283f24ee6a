"""The two controllers that make pods from a template: ReplicaSets and Jobs."""

from console.demo.controller import BuiltIn
from console.demo.documents import filled, manifest, owned_by
from console.model import kinds
from console.model.fields import Json
from console.model.record import Record
from console.model.workloads import Job, Pod, ReplicaSet


class ReplicaSets(BuiltIn):
    WATCHES = (kinds.REPLICA_SET, kinds.POD)

    def reconcile(self, namespace: str) -> None:
        for replica_set in self.cache.all(ReplicaSet, namespace):
            if replica_set.deleting:
                continue
            pods = sorted(self.cache.owned(Pod, replica_set), key=lambda pod: not pod.ready)
            for surplus in pods[replica_set.desired :]:
                self.delete(surplus.key)
            for _ in range(len(pods), replica_set.desired):
                self.create(_pod(replica_set, self.cache.document(replica_set)["spec"]["template"], {}))
            ready = sum(pod.ready for pod in pods[: replica_set.desired])
            counts = filled({"readyReplicas": ready, "availableReplicas": ready})
            self.set_status(replica_set, {"replicas": replica_set.desired} | counts)


class Jobs(BuiltIn):
    WATCHES = (kinds.JOB, kinds.POD)

    def reconcile(self, namespace: str) -> None:
        for job in self.cache.all(Job, namespace):
            if not (job.deleting or job.raised("Complete") or job.raised("Failed")):
                started = {"startTime": self.status_of(job).get("startTime", self.timestamp)}
                self.set_status(job, started | self._run(job))

    def _run(self, job: Job) -> Json:
        spec, pods = self.cache.document(job)["spec"], self.cache.owned(Pod, job)
        if any(pod.phase == "Succeeded" for pod in pods):
            done = self.condition(job, "Complete", True)
            return {"succeeded": 1, "completionTime": self.timestamp, "conditions": [done]}
        deadline = spec.get("activeDeadlineSeconds")
        if deadline and self.elapsed(job.namespace, job.meta.created, deadline):
            for pod in pods:
                self.delete(pod.key)
            why = ("DeadlineExceeded", "Job was active longer than specified deadline")
            return {"failed": 1, "conditions": [self.condition(job, "Failed", True, *why)]}
        if not pods:
            self.create(_pod(job, spec["template"], {"job-name": job.name}))
        return {"active": 1}


def _pod(owner: Record, template: Json, labels: dict[str, str]) -> Json:
    metadata = template.get("metadata", {})
    return manifest(
        kinds.POD,
        owner.namespace,
        f"{owner.name}-",
        labels=metadata.get("labels", {}) | labels,
        annotations=metadata.get("annotations"),
        owners=[owned_by(owner, controller=True)],
        spec=template["spec"],
    )
