from collections.abc import Iterable, Iterator

from console.engine import shell
from console.engine.conditions import Gone
from console.engine.documents import agrees, creating_run, diff_lines, is_deleting, owners_of, ref_of, with_metadata
from console.engine.permissions import accesses
from console.engine.steps.context import Changed, StepContext, retry_on_conflict
from console.engine.steps.step import Applied, Irreversible, Step, StepType
from console.model import kinds
from console.model.cluster import Access, Cluster
from console.model.fields import Json
from console.model.parsing import key_of
from console.model.record import Ref


class Create(StepType, frozen=True):
    """Each owner reference gets the live owner's UID as it is written, or is dropped if there is none."""

    document: Json
    if_absent: bool = False  # Otherwise an object of that name stops the run.

    @property
    def target(self) -> Ref:
        return Ref(key_of(self.document))

    def subject(self) -> Ref:
        return self.target

    def apply(self, context: StepContext) -> None:
        def attempt() -> None:
            existing = context.cluster.get(self.target.key)
            if existing and is_deleting(existing):
                context.wait_until_gone(ref_of(existing))
            elif existing:
                context.wrote = context.resumed and creating_run(existing) == context.run
                # What a run of format 1 created has no label. It will do, though undo leaves it alone.
                equivalent = context.resumed and agrees(existing, with_metadata(self.document, ownerReferences=None))
                if not (context.wrote or equivalent or self.if_absent):
                    raise Changed(f"{self.target.key} already exists")
                context.uid = ref_of(existing).uid
                return
            context.create(self.document)

        retry_on_conflict(self.target.key, attempt)

    def dry_run(self, cluster: Cluster) -> bool:
        # The owners may not exist yet. The server checks only that a reference has some UID, and that we may set it.
        owners = [{"uid": "dry-run"} | owner for owner in owners_of(self.document)]
        return bool(cluster.create(with_metadata(self.document, ownerReferences=owners), dry_run=True))

    def inverse(self, applied: Applied) -> Iterator[Step | Irreversible]:
        from console.engine.steps.delete import Delete  # Each is the other's inverse.

        present = applied.cluster.get(self.target.key)
        if present is None or is_deleting(present):
            return
        if self.target.key.kind == kinds.NAMESPACE:
            yield Irreversible("{} is kept, because olmconsole never deletes a namespace.", self.target.key)
        elif ref_of(present).uid == applied.uid or (not applied.uid and creating_run(present) == applied.run):
            yield Delete(present, if_present=True, why="The run created this object.").with_dependents(applied.view)
        else:
            yield Irreversible("{} is kept, because there is no sign that this run created it.", self.target.key)

    def drift(self, cluster: Cluster) -> str:
        taken = not self.if_absent and not self.unless and cluster.get(self.target.key)
        return f"{self.target.key} already exists" if taken else ""

    def permissions(self) -> Iterable[Access]:
        return accesses(self.target.key, "get", "create")

    def describe(self) -> str:
        return f"Create {self.target.key}" + (" if it does not exist" if self.if_absent or self.unless else "")

    def diff(self) -> list[str]:
        return diff_lines({}, self.document)

    def kubectl(self) -> str:
        creation = shell.create(self.document)
        return shell.only_if(Gone(self.target).kubectl(), creation) if self.if_absent else creation
