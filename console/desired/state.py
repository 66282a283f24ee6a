"""The operators that a user wants on a cluster, each at one version."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from console.model import kinds
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.manifests import Manifest

KINDS_READ = (kinds.NAMESPACE, kinds.OPERATOR_GROUP, kinds.SUBSCRIPTION, kinds.CLUSTER_EXTENSION)


class WantedOperator(NamedTuple):
    key: Key  # Of its Subscription or ClusterExtension.
    manifest: Manifest | None = None  # None to upgrade what is installed, and change none of its settings.

    @property
    def spec(self) -> Json:
        return Fields(self.manifest and self.manifest.document).at("spec").raw

    @property
    def package(self) -> str:
        spec = Fields(self.spec)
        return spec.text("name") or spec.at("source", "catalog").text("packageName")

    @property
    def version(self) -> str:
        """A Subscription's startingCSV, or a ClusterExtension's version or range. Empty for the channel's head."""
        spec = Fields(self.spec)
        return spec.text("startingCSV") or spec.at("source", "catalog").text("version")


class DesiredState(NamedTuple):
    operators: tuple[WantedOperator, ...]
    namespaces: Mapping[str, Manifest] = {}
    groups: Mapping[str, Manifest] = {}  # By namespace.
    is_complete: bool = False  # It is meant to describe a whole cluster, so a plan lists what it leaves out.

    def within(self, namespace: str | None) -> "DesiredState":
        kept = (wanted for wanted in self.operators if namespace in (None, wanted.key.namespace))
        return self._replace(operators=tuple(kept))

    def in_scope(self, namespace: str | None) -> "DesiredState":
        """Like `within`, but it also keeps the ClusterExtensions that are installed into that namespace."""
        kept = (
            wanted
            for wanted in self.operators
            if namespace in (None, wanted.key.namespace or Fields(wanted.spec).text("namespace") or namespace)
        )
        return self._replace(operators=tuple(kept))

    def wanted_for(self, key: Key, package: str) -> WantedOperator | None:
        """Returns the entry for an operator on the cluster, whose Subscription may have another name."""
        same_place = (wanted for wanted in self.operators if wanted.key[:2] == key[:2])
        return next((wanted for wanted in same_place if wanted.key == key or wanted.package == package), None)


def at_channel_heads(keys: Iterable[Key]) -> DesiredState:
    return DesiredState(tuple(map(WantedOperator, keys)))
