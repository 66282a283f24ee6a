"""Keeps two people from repairing one namespace at once."""

from contextlib import suppress
from datetime import UTC, datetime

from console.engine.documents import ref_of
from console.engine.updates import Stop
from console.model import kinds
from console.model.clock import Clock, format_age
from console.model.cluster import Cluster
from console.model.errors import ApiError, CannotProceed
from console.model.fields import Fields, Json
from console.model.kinds import KINDS, Key

NAME = "olmconsole-repair"
SECONDS = 60
VERBS = ("get", "create", "patch", "delete")


def lease_key(namespace: str) -> Key:
    return Key(kinds.LEASE, namespace, NAME)


def held_by_another(document: Json | None, holder: str, now: float) -> str:
    """Who holds it and for how long yet, as a sentence. Empty if it is free, expired or ours."""
    spec, namespace = Fields(document).at("spec"), Fields(document).at("metadata").text("namespace")
    left = (spec.time("renewTime") or 0) + spec.number("leaseDurationSeconds") - now
    if left <= 0 or spec.text("holderIdentity") in ("", holder):
        return ""
    return (
        f"Another repair is running in namespace {namespace}. {spec.text('holderIdentity')} holds the Lease "
        f"{NAME}, which expires in {format_age(left)} unless it is renewed."
    )


class Lease:
    def __init__(self, cluster: Cluster, clock: Clock, namespace: str, holder: str) -> None:
        self._cluster = cluster
        self._clock = clock
        self._key = lease_key(namespace)
        self._holder = holder
        self._held: Json | None = None
        self._renewed = 0.0

    def take(self) -> None:
        current = self._cluster.get(self._key)
        now = self._clock.now()
        if other := held_by_another(current, self._holder, now):
            raise Stop(other)
        if self._held and (current is None or current["spec"] != self._held["spec"]):
            raise Stop(
                f"This run lost the Lease {self._key.path}. Another repair may have changed the namespace while "
                "this process was suspended."
            )
        moment = datetime.fromtimestamp(now, UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
        spec = {"holderIdentity": self._holder, "leaseDurationSeconds": SECONDS, "renewTime": moment}
        try:
            if current:
                version = {"resourceVersion": current["metadata"]["resourceVersion"]}
                self._held = self._cluster.patch(self._key, {"metadata": version, "spec": spec})
            else:
                typed = {"apiVersion": KINDS[kinds.LEASE].api_version, "kind": kinds.LEASE}
                metadata = {"name": NAME, "namespace": self._key.namespace}
                self._held = self._cluster.create(typed | {"metadata": metadata, "spec": spec})
        except ApiError as error:
            if error.status == 409:
                raise Stop(f"Another repair has just taken the Lease {self._key.path}.") from error
            raise
        self._renewed = now

    def keep(self) -> None:
        if self._held and self._clock.now() - self._renewed > SECONDS / 3:
            self.take()

    def release(self) -> None:
        """Delete the Lease. If that fails, the Lease expires by itself."""
        if self._held:
            with suppress(CannotProceed):
                version = self._held["metadata"]["resourceVersion"]
                self._cluster.delete(self._key, uid=ref_of(self._held).uid, resource_version=version)
