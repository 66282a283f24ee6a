"""Moving the version of a ClusterExtension, with the safety checks of OLM v1 that this one change needs off."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from console.engine import shell
from console.engine.documents import absence, agrees, combined, diff_lines, project, ref_of, without_nulls
from console.engine.permissions import accesses
from console.engine.steps import Patch, Step
from console.engine.steps.context import Changed, StepContext, retry_on_conflict
from console.engine.steps.step import Applied, Irreversible, StepType
from console.engine.steps.version_applied import until_applied
from console.engine.updates import Stop
from console.model import names
from console.model.cluster import Access, Cluster
from console.model.errors import CannotProceed
from console.model.fields import Json
from console.model.kinds import Key
from console.model.operators import ClusterExtension
from console.model.record import Ref
from console.model.text import listing
from console.olm.v1.overrides import EDGES, PREFLIGHT, overriding_patch, parse_extension, restoring_patch
from console.olm.versions import is_newer

VERSION_PATH = ("spec", "source", "catalog", "version")


class SetVersion(StepType, frozen=True):
    """Pin a ClusterExtension to one version, and wait until OLM has applied it.

    The `overrides` are restored however the wait ends. After a kill, this step or its inverse restores them.
    """

    document: Json  # The ClusterExtension as it was planned on.
    version: str
    overrides: tuple[str, ...] = ()
    channels: tuple[str, ...] | None = None  # None keeps them.

    @property
    def before(self) -> ClusterExtension:
        return parse_extension(self.document)

    def subject(self) -> Ref:
        return ref_of(self.document)

    def required(self) -> Ref:
        return self.subject()

    def _pin(self) -> Json:
        catalog: Json = {"version": self.version} | ({} if self.channels is None else {"channels": [*self.channels]})
        installed = self.before.installed_version
        note = f"{installed} to {self.version}" if is_newer(self.version, installed) else None
        return {"metadata": {"annotations": {names.LAST_UPGRADE: note}}, "spec": {"source": {"catalog": catalog}}}

    @property
    def lasting_patch(self) -> Patch:
        """The part of its change that stays after the step."""
        return Patch.of(self.document, self._pin(), self.why)

    def _changes(self, document: Json) -> Json:
        return combined(self._pin(), overriding_patch(document, self.overrides))

    def edited(self, document: Json) -> str:
        now, before = parse_extension(document), self.before
        if now.version_range not in (before.version_range, self.version):
            return f"the version of {now.key} is now {now.version_range or 'empty'}"
        if now.installed_version not in (before.installed_version, self.version):
            return f"{now.key} has installed {now.installed_version or 'nothing'}"
        return ""

    def apply(self, context: StepContext) -> None:
        target = self.subject()

        def changes_for(document: Json | None) -> Json | None:
            if fault := absence(target, document) or self.edited(document or {}):
                raise Changed(fault)
            present = parse_extension(document or {})
            has_landed = present.version_range == present.installed_version == self.version and not present.error
            changes = self._pin() if has_landed else self._changes(document or {})
            return None if agrees(document or {}, changes) else changes

        try:
            context.patch(target.key, changes_for)
            until_applied(target, self.version).apply(context)
        except BaseException:
            if context.wrote:
                with suppress(CannotProceed, Stop):  # The first error says more, and the annotation stays.
                    _restore(context.cluster, target)
            raise
        _restore(context.cluster, target)

    def dry_run(self, cluster: Cluster) -> bool:
        return bool(cluster.patch(self.subject().key, self._changes(self.document), dry_run=True))

    def inverse(self, applied: Applied) -> Iterator[Step | Irreversible]:
        key, before = self.subject().key, self.before
        document = applied.cluster.get(key)
        if document is None or absence(self.subject(), document):
            yield Irreversible("{} was deleted or replaced after the run.", key)
            return
        now, pin = parse_extension(document), project(self.document, self._pin())
        is_ours = now.version_range == self.version
        if is_ours and now.installed_version == self.version != before.installed_version and EDGES in self.overrides:
            channels = None if self.channels is None else before.channels
            # The preflight can refuse one direction and not the other. The guard checks the resources in its place.
            both = (EDGES, PREFLIGHT)
            yield SetVersion(document, before.installed_version, both, channels, why="It ran before the run.")
            return
        # With SelfCertified, OLM would follow the earlier pin back from a version that it has just applied.
        may_go_back = now.self_certified and EDGES not in now.overrides and not now.error
        is_applied = now.installed_version != before.installed_version or now.is_rolling_out or may_go_back
        changes = restoring_patch(now) if is_applied or not is_ours else combined(pin, restoring_patch(now))
        if changes and not agrees(document, changes):
            yield Patch.of(document, changes, "These are its settings from before the run.")
        if is_applied and before.installed_version != self.version:
            yield Irreversible("OLM has installed another version of {}. To go back, use olmconsole rollback.", key)

    def overwrites(self) -> Iterable[Key]:
        return (self.subject().key,)

    def permissions(self) -> Iterable[Access]:
        return accesses(self.subject().key, "get", "patch")

    def describe(self) -> str:
        words = {PREFLIGHT: "the CRD preflight off", EDGES: "SelfCertified"}
        meanwhile = f", with {listing(words[name] for name in self.overrides)} until OLM has applied it"
        return f"Set the version of {self.subject().key} to {self.version}{meanwhile if self.overrides else ''}"

    def diff(self) -> list[str]:
        changes = {"spec": self._changes(self.document)["spec"]}
        return diff_lines(without_nulls(project(self.document, changes)), without_nulls(changes))

    def kubectl(self) -> str:
        key, changes = self.subject().key, self._changes(self.document)
        restoring = restoring_patch(parse_extension(combined(self.document, changes)))
        lines = [shell.patch(key, changes), until_applied(self.subject(), self.version).kubectl()]
        return "\n".join((*lines, *([shell.patch(key, restoring)] if restoring else [])))


def _restore(cluster: Cluster, target: Ref) -> None:
    """This bypasses the guards and an abort, because nothing may keep a safety check from being restored."""

    def attempt() -> None:
        document = cluster.get(target.key)
        if document and ref_of(document) == target and (changes := restoring_patch(parse_extension(document))):
            precondition = {"uid": target.uid, "resourceVersion": document["metadata"]["resourceVersion"]}
            cluster.patch(target.key, combined(changes, {"metadata": precondition}))

    retry_on_conflict(target.key, attempt)
