"""Reads the custom resources that a refusal by the CRD preflight is about."""

from collections import defaultdict
from collections.abc import Sequence

from console.model import kinds
from console.model.dynamic import ApiResource, DynamicClient
from console.model.errors import CannotProceed
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.record import Meta
from console.olm.manifests import CrdManifest
from console.olm.v1.crd_preflight import CrdChange, affects
from console.olm.v1.impact import CrdImpact, PreflightImpact
from console.olm.v1.refusals import parse_refused_changes
from console.session.session import Session

_KEEP_FOR = 60.0  # Custom resources are not watched.


def impact_of(client: DynamicClient, crd: CrdManifest, changes: Sequence[CrdChange]) -> CrdImpact:
    """Return which resources the changes affect. If the changes are not known, any resource may be affected."""
    changes = changes or [CrdChange("", (), "")]
    by_version: dict[str, list[CrdChange]] = defaultdict(list)
    for change in changes:
        by_version[change.version if change.version in crd.served else listed_version(crd)].append(change)
    found: dict[str, bool] = {}
    try:
        for version, own in by_version.items():
            for resource in client.list(crd.resource(version)):
                path = resource_key(resource).path
                found[path] = found.get(path, False) or any(affects(change, resource) for change in own)
    except CannotProceed as error:
        return CrdImpact(crd.name, unread=f"{error.message.rstrip('.')}.")
    return CrdImpact(crd.name, len(found), tuple(path for path, affected in found.items() if affected))


def listed_version(crd: CrdManifest) -> str:
    """Return the storage version if it is served, because listing that calls no conversion webhook."""
    return crd.storage_version if crd.storage_version in crd.served or not crd.served else crd.served[0]


def resource_key(resource: Json) -> Key:
    metadata = Fields(resource).at("metadata")
    return Key(Fields(resource).text("kind"), metadata.text("namespace"), metadata.text("name"))


class ImpactReader:
    """Keeps a PreflightImpact in the store for each ClusterExtension that the preflight holds up."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._made: dict[Key, tuple[float, PreflightImpact]] = {}

    def update(self) -> None:
        with self._session.reading() as view:
            errors = {found.key: found.error.message for found in view.all(ClusterExtension) if found.error}
            now = view.now
        made = {}
        for key, message in errors.items():
            last = self._made.get(key)
            if last and last[1].message == message and now < last[0] + _KEEP_FOR:
                made[key] = last
            elif refused := parse_refused_changes(message):
                crds = tuple(self._impact(name, changes) for name, changes in refused.items())
                made[key] = now, PreflightImpact(Meta(PreflightImpact.key_for(key)), message, crds)
        if made or self._made:
            self._made = made
            self._session.keep(PreflightImpact, (impact for _, impact in made.values()))

    def _impact(self, name: str, changes: Sequence[CrdChange]) -> CrdImpact:
        client = self._session.source.dynamic
        try:
            document = client.get(ApiResource.of(kinds.CRD), "", name)
        except CannotProceed as error:
            return CrdImpact(name, unread=f"{error.message.rstrip('.')}.")
        return impact_of(client, CrdManifest.parse(document), changes) if document else CrdImpact(name)
