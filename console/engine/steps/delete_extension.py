"""Deleting a ClusterExtension so that its CRDs, and everything else that it owns, are kept."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from functools import partial

from console.engine import shell
from console.engine.documents import absence, is_deleting, owners_of, ref_of, restorable
from console.engine.permissions import access, accesses
from console.engine.steps import Create, Patch, Step
from console.engine.steps.context import StepContext
from console.engine.steps.step import Applied, Irreversible, StepType
from console.engine.steps.version_applied import until_applied
from console.engine.updates import Stop
from console.model import kinds, names
from console.model.cluster import Access, Cluster
from console.model.fields import Fields, Json
from console.model.kinds import Key
from console.model.parsing import key_of
from console.model.record import Ref
from console.model.text import listing, one_line
from console.olm.v1.overrides import parse_extension

_TIMEOUT = 180.0
_OF_OLM = "olm.operatorframework.io/"


class DeleteExtension(StepType, frozen=True):
    """An orphaning delete alone is not safe.

    A reconcile that is under way can put an owner reference back after the garbage collector has removed it, and
    that CRD is then deleted with the extension. So a finalizer holds the extension until operator-controller has
    removed its own, which shows that it has stopped. Then the objects are orphaned once more, and checked.
    """

    DELETES = True

    document: Json

    def subject(self) -> Ref:
        return ref_of(self.document)

    def drift(self, cluster: Cluster) -> str:
        present = cluster.get(self.subject().key)
        return "" if present and ref_of(present) == self.subject() else absence(self.subject(), present)

    def _finalizers(self, cluster: Cluster) -> tuple[str, ...] | None:
        """Return None once the extension is gone."""
        present = cluster.get(self.subject().key)
        return (
            Fields(present).at("metadata").texts("finalizers")
            if present and ref_of(present) == self.subject()
            else None
        )

    def apply(self, context: StepContext) -> None:
        target, cluster = self.subject(), context.cluster
        context.patch(target.key, partial(self._with_finalizer, held=True))
        for what in ("operator-controller to stop managing", "the garbage collector to release the objects of"):
            if names.UNINSTALL_FINALIZER in (self._finalizers(cluster) or ()):
                context.delete(target)
                context.pacer.wait(f"{what} {target.key}", partial(self._held_by, cluster), _TIMEOUT)
        if owned := self._still_owned(cluster):
            raise Stop(
                f"{listing(owned)} still has {target.key} as its owner, and would be deleted with it. Resume the run "
                "to try again."
            )
        context.patch(target.key, partial(self._with_finalizer, held=False))
        context.wait_until_gone(target)

    def _with_finalizer(self, document: Json | None, *, held: bool) -> Json | None:
        finalizers = Fields(document).at("metadata").texts("finalizers")
        if document is None or ref_of(document) != self.subject() or (names.UNINSTALL_FINALIZER in finalizers) == held:
            return None
        if held and is_deleting(document):  # An earlier attempt has already let it go.
            return None
        others = [name for name in finalizers if name != names.UNINSTALL_FINALIZER]
        return {"metadata": {"finalizers": [*others, names.UNINSTALL_FINALIZER] if held else others}}

    def _held_by(self, cluster: Cluster) -> str:
        holding = [
            name for name in self._finalizers(cluster) or () if name.startswith((_OF_OLM, names.ORPHAN_FINALIZER))
        ]
        return f"it has the finalizer {listing(holding)}" if holding else ""

    def _still_owned(self, cluster: Cluster) -> list[str]:
        extension = parse_extension(self.document)
        selector = f"{names.EXTENSION_OWNER_NAME}={extension.name}"
        found = [
            *cluster.list(kinds.CRD, None, selector),
            *cluster.list(kinds.DEPLOYMENT, extension.install_namespace, selector),
        ]
        return [str(key_of(it)) for it in found if any(owner.get("uid") == extension.uid for owner in owners_of(it))]

    def dry_run(self, cluster: Cluster) -> bool:
        cluster.delete(self.subject().key, uid=self.subject().uid, propagation="Orphan", dry_run=True)
        return True

    def inverse(self, applied: Applied) -> Iterator[Step]:
        """OLM finds its Helm release again, and so takes the kept objects back and creates the deleted ones."""
        before, present = parse_extension(self.document), applied.cluster.get(self.subject().key)
        if present and not is_deleting(present):
            if changes := self._with_finalizer(present, held=False):
                yield Patch.of(present, changes, "The run added this finalizer.")
            return
        if present:
            yield DeleteExtension(self.document, why="A deletion cannot be cancelled, so it is finished first.")
        restored, version = deepcopy(restorable(self.document)), before.installed_version or before.version_range
        if version:
            restored["spec"]["source"]["catalog"]["version"] = version
        yield Create(restored, if_absent=True, why="It is pinned to the version that was installed.")
        if before.installed_version:
            yield until_applied(Ref(before.key), version)
        if version != before.version_range:
            changes = {"spec": {"source": {"catalog": {"version": before.version_range or None}}}}
            yield Patch(Ref(before.key), changes, None, why="This was its version range before the run.")

    def overwrites(self) -> Iterable[Key]:
        return (self.subject().key,)

    def irreversible(self) -> Irreversible:
        return Irreversible("The UID of {} cannot be restored.", self.subject().key)

    def permissions(self) -> Iterator[Access]:
        yield from accesses(self.subject().key, "get", "patch", "delete")
        yield access("list", Key(kinds.CRD, "", ""))
        yield access("list", Key(kinds.DEPLOYMENT, parse_extension(self.document).install_namespace, ""))

    def describe(self) -> str:
        return f"Delete {self.subject().key}, keeping everything that it owns"

    def diff(self) -> list[str]:
        return [one_line(f"-{self.subject().key}"), " The objects that it owns are kept, and lose that owner"]

    def kubectl(self) -> str:
        key, finalizer = self.subject().key, names.UNINSTALL_FINALIZER
        added = f'[{{"op":"add","path":"/metadata/finalizers/-","value":"{finalizer}"}}]'
        alone = f"[ {shell.field(key, '.metadata.finalizers[*]')} = {finalizer} ]"
        orphaning = [
            shell.kubectl("delete", key, "--cascade=orphan", "--wait=false"),
            shell.wait(alone, _TIMEOUT, optional=False),
        ]
        released = shell.patch(key, {"metadata": {"finalizers": None}})
        return "\n".join((shell.kubectl("patch", key, "--type=json", "-p", added), *orphaning, *orphaning, released))
