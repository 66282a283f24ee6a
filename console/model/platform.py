"""The cluster around OLM: namespaces, Kubernetes Events and OpenShift's version."""

from typing import Self

from console.model import kinds
from console.model.clock import latest
from console.model.fields import Fields
from console.model.kinds import Key
from console.model.record import Meta, Record


class Namespace(Record, frozen=True):
    KIND = kinds.NAMESPACE
    terminating: bool

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        return cls(meta, meta.deleted is not None or document.at("status").text("phase") == "Terminating")


class KubeEvent(Record, frozen=True):
    KIND = kinds.EVENT
    about: Key
    warning: bool
    reason: str
    message: str
    reporter: str
    count: int
    last_seen: float | None

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        about = document.at("involvedObject")
        seen = (document.time("lastTimestamp"), document.time("eventTime"), meta.created)
        return cls(
            meta=meta,
            about=Key(about.text("kind"), about.text("namespace"), about.text("name")),
            warning=document.text("type") == "Warning",
            reason=document.text("reason"),
            message=document.text("message"),
            reporter=document.at("source").text("component") or document.text("reportingComponent"),
            count=document.number("count", 1),
            last_seen=latest(*seen, document.at("series").time("lastObservedTime")),
        )

    @property
    def newest(self) -> float | None:
        return latest(super().newest, self.last_seen)


class ClusterVersion(Record, frozen=True):
    KIND = kinds.CLUSTER_VERSION
    version: str

    @classmethod
    def parse(cls, meta: Meta, document: Fields) -> Self:
        status = document.at("status")
        past = (entry.text("version") for entry in status.each("history"))
        return cls(meta, status.at("desired").text("version") or next(past, ""))
