"""Deployments, ReplicaSets, Pods and Jobs."""

from collections.abc import Mapping
from typing import Literal, Self

from msgspec import Struct

from console.model import kinds, names
from console.model.clock import latest
from console.model.fields import Fields
from console.model.pod_settings import Setting, Settings, Write, other_writers, pod_settings, settings_written
from console.model.record import Conditioned, Meta, Selector, parse_conditions

_REVISION = "deployment.kubernetes.io/revision"


class EnvVar(Struct, frozen=True, gc=False):
    name: str
    value: str = ""
    indirect: bool = False  # It has a `valueFrom`.
    field_path: str = ""

    @classmethod
    def parse(cls, fields: Fields) -> Self:
        source = fields.at("valueFrom")
        return cls(fields.text("name"), fields.text("value"), bool(source), source.at("fieldRef").text("fieldPath"))


class Probe(Struct, frozen=True, gc=False):
    """A probe that makes the kubelet kill its container."""

    type: Literal["startup", "liveness"]
    delay: int
    period: int
    failures: int

    @classmethod
    def parse(cls, type: Literal["startup", "liveness"], fields: Fields) -> Self:
        delay, period = fields.number("initialDelaySeconds"), fields.number("periodSeconds") or 10
        return cls(type, delay, period, fields.number("failureThreshold") or 3)

    @property
    def allows(self) -> int:
        """The seconds that a container has to answer before it is killed."""
        return self.delay + self.period * self.failures


class Container(Struct, frozen=True, gc=False):
    name: str
    image: str = ""
    condition_name: EnvVar | None = None
    watch_namespace: EnvVar | None = None
    memory_limit: str = ""
    cpu_limit: str = ""
    probes: tuple[Probe, ...] = ()  # The startup probe comes first.

    @classmethod
    def parse(cls, fields: Fields) -> Self:
        # Of two entries with one name, the kubelet uses the last.
        env = {variable.text("name"): variable for variable in fields.each("env")}
        condition_name, watch_namespace = (
            EnvVar.parse(env[name]) if name in env else None for name in (names.CONDITION_NAME, names.WATCH_NAMESPACE)
        )
        limits = fields.at("resources", "limits")
        return cls(
            name=fields.text("name"),
            image=fields.text("image"),
            condition_name=condition_name,
            watch_namespace=watch_namespace,
            memory_limit=limits.text("memory"),
            cpu_limit=limits.text("cpu"),
            probes=tuple(
                Probe.parse(type, probe) for type in ("startup", "liveness") if (probe := fields.at(f"{type}Probe"))
            ),
        )

    @property
    def condition_value(self) -> str:
        """OPERATOR_CONDITION_NAME as it is compared and shown. Absent is the empty string."""
        variable = self.condition_name
        return "" if variable is None else "(valueFrom)" if variable.indirect else variable.value


def _containers(pod_spec: Fields) -> tuple[Container, ...]:
    """Init containers are left out: OLM injects nothing into them."""
    return tuple(Container.parse(container) for container in pod_spec.each("containers"))


class Deployment(Conditioned, frozen=True):
    KIND = kinds.DEPLOYMENT
    containers: tuple[Container, ...]
    selector: Selector
    pod_labels: Mapping[str, str]
    service_account: str
    targets: tuple[str, ...] | None  # The pod template's `olm.targetNamespaces`.
    group: str  # The pod template's `olm.operatorGroup`.
    arguments: tuple[str, ...]  # Of all its containers.
    has_status: bool
    desired: int
    replicas: int
    updated: int
    ready: int
    available: int
    unavailable: int
    observed_generation: int
    settings: Settings  # Empty unless a CSV owns it.
    edits: Mapping[Setting, Write] | None  # The fields that others than OLM wrote. None without managedFields.
    scaled_by: Write | None

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status = document.at("spec"), document.at("status")
        pod, pod_metadata = spec.at("template", "spec"), spec.at("template", "metadata")
        from_csv = names.OWNER in meta.labels or any(owner.key.kind == kinds.CSV for owner in meta.owners)
        settings, writers = pod_settings(pod) if from_csv else {}, other_writers(document.at("metadata"))
        return cls(
            meta=meta,
            conditions=parse_conditions(status),
            containers=_containers(pod),
            selector=Selector.parse(spec.at("selector")),
            pod_labels=pod_metadata.mapping("labels"),
            service_account=pod.text("serviceAccountName") or "default",
            targets=pod_metadata.at("annotations").comma_list(names.TARGET_NAMESPACES),
            group=pod_metadata.at("annotations").text(names.OPERATOR_GROUP),
            arguments=tuple(word for container in pod.each("containers") for word in container.texts("args")),
            has_status=bool(status),
            desired=spec.number("replicas", 1),
            replicas=status.number("replicas"),
            updated=status.number("updatedReplicas"),
            ready=status.number("readyReplicas"),
            available=status.number("availableReplicas"),
            unavailable=status.number("unavailableReplicas"),
            observed_generation=status.number("observedGeneration"),
            settings=settings,
            edits=None if writers is None else settings_written(writers, settings),
            scaled_by=next((write for write, spec in writers or () if "f:replicas" in spec.raw), None),
        )

    @property
    def rolled_out(self) -> bool:
        return self.available >= self.desired and self.replicas <= self.updated


class ReplicaSet(Conditioned, frozen=True):
    KIND = kinds.REPLICA_SET
    containers: tuple[Container, ...]
    revisions: tuple[int, ...]  # Every revision of its Deployment that it has been, oldest first.
    desired: int
    replicas: int
    ready: int

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        spec, status = document.at("spec"), document.at("status")
        annotations = document.at("metadata", "annotations")
        numbers = (*(annotations.comma_list(f"{_REVISION}-history") or ()), annotations.text(_REVISION))
        return cls(
            meta=meta,
            conditions=parse_conditions(status),
            containers=_containers(spec.at("template", "spec")),
            revisions=tuple(sorted({int(name) for name in numbers if name.isdecimal() and len(name) < 20})),
            desired=spec.number("replicas", 1),
            replicas=status.number("replicas"),
            ready=status.number("readyReplicas"),
        )


class ContainerStatus(Struct, frozen=True, gc=False):
    name: str
    image: str
    init: bool
    ready: bool
    restarts: int
    waiting: str  # The reason, while it waits.
    message: str
    exit_reason: str  # Of the present or the last termination.
    exit_code: int
    exited: float | None
    started: float | None
    exit_message: str  # The termination message.
    ran_for: float | None  # The seconds from its start to that termination.

    @classmethod
    def parse(cls, fields: Fields, *, init: bool) -> Self:
        waiting = fields.at("state", "waiting")
        ended = fields.at("state", "terminated") or fields.at("lastState", "terminated")
        began, exited = ended.time("startedAt"), ended.time("finishedAt")
        return cls(
            name=fields.text("name"),
            image=fields.text("image"),
            init=init,
            ready=fields.flag("ready"),
            restarts=fields.number("restartCount"),
            waiting=waiting.text("reason"),
            message=waiting.text("message") or ended.text("message"),
            exit_reason=ended.text("reason"),
            exit_code=ended.number("exitCode"),
            exited=exited,
            started=fields.at("state", "running").time("startedAt"),
            exit_message=ended.text("message"),
            ran_for=exited - began if began and exited else None,
        )


class Pod(Conditioned, frozen=True):
    KIND = kinds.POD
    containers: tuple[Container, ...]
    init_images: tuple[str, ...]
    statuses: tuple[ContainerStatus, ...]
    phase: str
    reason: str
    message: str
    node: str
    pull_secrets: tuple[str, ...]  # Without the one that OpenShift adds for its internal registry.

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        status = document.at("status")
        secrets = (secret.text("name") for secret in document.at("spec").each("imagePullSecrets"))
        return cls(
            meta=meta,
            conditions=parse_conditions(status),
            containers=_containers(document.at("spec")),
            init_images=tuple(container.text("image") for container in document.at("spec").each("initContainers")),
            statuses=tuple(
                ContainerStatus.parse(fields, init=init)
                for name, init in (("initContainerStatuses", True), ("containerStatuses", False))
                for fields in status.each(name)
            ),
            phase=status.text("phase"),
            reason=status.text("reason"),
            message=status.text("message"),
            node=document.at("spec").text("nodeName"),
            pull_secrets=tuple(name for name in secrets if "-dockercfg-" not in name),
        )

    @property
    def ready(self) -> bool:
        return self.raised("Ready") is not None

    @property
    def newest(self) -> float | None:
        return latest(super().newest, *(latest(status.exited, status.started) for status in self.statuses))


class Job(Conditioned, frozen=True):
    KIND = kinds.JOB
    images: tuple[str, ...]  # Init containers' too: an unpack Job pulls the bundle in one.
    bundle_image: str  # Of an unpack Job: its last init container's.

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        pod, status = document.at("spec", "template", "spec"), document.at("status")
        images = tuple(entry.text("image") for name in ("initContainers", "containers") for entry in pod.each(name))
        pulled = [container.text("image") for container in pod.each("initContainers")]
        return cls(meta, parse_conditions(status), images, pulled[-1] if pulled else "")
